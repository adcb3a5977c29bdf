import { Column, Entity, PrimaryColumn } from 'typeorm';

@Entity('tenant')
export class Tenant {
  @PrimaryColumn('uuid') id!: string;
  @Column('text') slug!: string;
  @Column('text') name!: string;
  /** The tenant's own key, encrypted under the master key. */
  @Column('bytea') sealedKey!: Buffer;
  /** Null takes the installation's default. */
  @Column('integer', { nullable: true }) concurrentTurns!: number | null;
  /** Null takes the installation's own. */
  @Column('text', { nullable: true }) sandboxImage!: string | null;
  /** Where its days begin and end. */
  @Column('text') timeZone!: string;
  /** Nobody gets in, and no turn starts. Nothing is removed. */
  @Column('boolean') suspended!: boolean;
}
