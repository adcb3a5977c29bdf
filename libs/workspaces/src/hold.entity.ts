import { Column, Entity, PrimaryColumn } from 'typeorm';
import { z } from 'zod';

export const HoldReason = z.enum(['conflict', 'stopped', 'protected', 'private']);
export type HoldReason = z.infer<typeof HoldReason>;

/** Work that did not land. Its commit stays in its conversation's own repository until someone releases it. */
@Entity('hold')
export class Hold {
  @PrimaryColumn('uuid') id!: string;
  @Column('uuid') workspaceId!: string;
  @Column('uuid') conversationId!: string;
  @Column('uuid') turnId!: string;
  @Column('uuid') requesterId!: string;
  @Column('text') reason!: HoldReason;
  @Column('text') commit!: string;
  @Column('jsonb') paths!: string[];
  /** It builds on its conversation's private work, so it never goes to `main` by itself. */
  @Column('boolean') isPrivate!: boolean;
  @Column('text') status!: 'held' | 'released' | 'discarded';
  @Column('uuid', { nullable: true }) decidedBy!: string | null;
}
