import { Inject, Injectable, Module } from '@nestjs/common';
import { quotasOf } from '#libs/billing';
import { CONFIG, type Config } from '#libs/foundation';
import type { TenantTx } from '#libs/tenancy';
import { MB, noRoom, type StorageUse } from './use.js';

const UNMEASURED = { repositories: 0, attachments: 0, sandboxes: 0, measuredAt: null, isClearing: false };

/** It leaves the row unlocked where a measurement is due soon enough, as for all but the first of a run of turns. */
const SCHEDULE = `
  with due as (select now() + $1 * interval '1 millisecond' as at),
    added as (insert into storage_use (due_at) select at from due where not exists (select from storage_use) on conflict do nothing)
  update storage_use set due_at = at from due where due_at is null or due_at > at`;

const ADD = `
  update storage_use set repositories = repositories + $1, attachments = attachments + $2
  where repositories + attachments + $1 + $2 <= $3
  returning 1`;

/** A tenant's disk use and its limit. Whatever may change the use asks for a measurement, and nothing else does. */
@Injectable()
export class Storage {
  constructor(@Inject(CONFIG) private readonly config: Config) {}

  async read(tx: TenantTx): Promise<StorageUse> {
    const [[row], { storageMb }] = await Promise.all([
      tx.rows<Omit<StorageUse, 'limit'>>(
        `select repositories::float8, attachments::float8, sandboxes::float8, measured_at as "measuredAt",
           clearing_asked_at is not null as "isClearing" from storage_use`,
      ),
      quotasOf(tx),
    ]);
    return { ...(row ?? UNMEASURED), limit: (storageMb ?? this.config.storage.limitMb) * MB };
  }

  /** For work that is about to write. It takes one round trip, which other statements can share. */
  async inUse(tx: TenantTx): Promise<StorageUse> {
    return (await Promise.all([this.read(tx), this.measureWithin(tx, this.config.storage.measureEveryMs)]))[0];
  }

  /** Counts bytes that are about to be stored, or refuses them. The next measurement corrects the count. */
  async take(tx: TenantTx, part: 'repositories' | 'attachments', bytes: number): Promise<void> {
    const { limit } = await this.inUse(tx);
    const [added] = await tx.rows(ADD, [...(part === 'repositories' ? [bytes, 0] : [0, bytes]), limit]);
    if (!added) throw noRoom(await this.read(tx), bytes);
  }

  async measureWithin(tx: TenantTx, ms: number): Promise<void> {
    await tx.rows(SCHEDULE, [ms]);
  }

  /** A worker then empties the sandboxes' idle desks, packs the repositories, and measures. */
  async askForClearing(tx: TenantTx): Promise<void> {
    await this.measureWithin(tx, 0);
    await tx.rows('update storage_use set clearing_asked_at = clock_timestamp()');
  }
}

@Module({ providers: [Storage], exports: [Storage] })
export class StorageModule {}
