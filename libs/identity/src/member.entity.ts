import { Column, Entity, PrimaryColumn } from 'typeorm';
import { z } from 'zod';

export const Role = z.enum(['owner', 'admin', 'maintainer', 'billing', 'auditor', 'member', 'guest']);
export type Role = z.infer<typeof Role>;

export const MemberStatus = z.enum(['invited', 'active', 'removed']);

@Entity('member')
export class Member {
  @PrimaryColumn('uuid') id!: string;
  @Column('text', { nullable: true }) email!: string | null;
  @Column('text') name!: string;
  @Column('text') role!: Role;
  @Column('text') status!: z.infer<typeof MemberStatus>;
  /** A right of its own, which no role includes. */
  @Column('boolean') readsDirectChats!: boolean;
}

/** Of `member m`. */
export const MEMBER_COLUMNS = 'm.id, m.email, m.name, m.role, m.status, m.reads_direct_chats as "readsDirectChats"';
