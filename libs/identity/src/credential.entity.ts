import { Column, Entity, PrimaryColumn } from 'typeorm';

/** A secret that a member holds. Only its hash is kept; it is random and long, so a fast hash is enough. */
@Entity('credential')
export class Credential {
  @PrimaryColumn('uuid') id!: string;
  @Column('uuid') memberId!: string;
  /** A `setup_token` is the operator's, for setting a company up until its owner arrives. */
  @Column('text') kind!: 'token' | 'setup_token' | 'invitation';
  @Column('text') name!: string;
  @Column('text') hash!: string;
  @Column('timestamptz', { nullable: true }) expiresAt!: Date | null;
  @Column('timestamptz') createdAt!: Date;
}
