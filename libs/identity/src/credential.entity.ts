import { Column, Entity, PrimaryColumn } from 'typeorm';

/** A secret that a member holds. Only its hash is kept: a slow one for a password, and a fast one for the others, which are random. */
@Entity('credential')
export class Credential {
  @PrimaryColumn('uuid') id!: string;
  @Column('uuid') memberId!: string;
  /** A `setup_token` is the operator's, for setting a company up until its owner arrives. */
  @Column('text') kind!: 'token' | 'setup_token' | 'invitation' | 'sign_in' | 'sign_in_link' | 'link_code' | 'password';
  /** For a password, the e-mail address that it goes with. */
  @Column('text') name!: string;
  @Column('text') hash!: string;
  @Column('timestamptz', { nullable: true }) expiresAt!: Date | null;
  @Column('timestamptz') createdAt!: Date;
}
