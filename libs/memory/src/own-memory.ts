import { Injectable } from '@nestjs/common';
import { authorKeyOf } from '#libs/conversations';
import { notFound, Refusal } from '#libs/foundation';
import type { Actor } from '#libs/identity';
import { TenantDb, type TenantTx } from '#libs/tenancy';
import type { Entry } from './entry.js';
import { eraseEntry, ErasurePort } from './erasing.js';
import { lockLedger, selectEntries, write } from './ledger.js';

/** An entry's text goes by its newest source, so one that others have changed since may hold what is not for them. */
const THEIRS = `(owner = $1 or (is_live and sources->-1->>'authorKey' = $1))`;

/** Gives one member another's scope, and the credit for their words. */
export async function passOnMemory(tx: TenantTx, from: string, to: string): Promise<void> {
  const [fromKey, toKey] = [authorKeyOf(from), authorKeyOf(to)];
  const renamed = `sources = (
      select jsonb_agg(case when source->>'authorKey' = $1 then source || jsonb_build_object('authorKey', $2::text) else source end order by place)
      from jsonb_array_elements(sources) with ordinality as each (source, place)
    ) where sources @> jsonb_build_array(jsonb_build_object('authorKey', $1::text))`;
  await lockLedger(tx);
  for (const sql of [
    'update entry set owner = $2 where owner = $1',
    `update entry set ${renamed}`,
    `update entry_change set ${renamed}`,
  ])
    await tx.rows(sql, [fromKey, toKey]);
}

/** What all bots remember about one member: their own scope, and what rests on their words elsewhere. */
@Injectable()
export class OwnMemory {
  constructor(
    private readonly db: TenantDb,
    private readonly erasures: ErasurePort,
  ) {}

  async list({ tenantId, member }: Actor): Promise<Entry[]> {
    const key = authorKeyOf(member.id);
    const entries = await this.db.run(tenantId, (tx) => selectEntries(tx, THEIRS, [key]));
    return entries.map((entry) => ({ ...entry, sources: entry.sources.filter(({ authorKey }) => authorKey === key) }));
  }

  /** As recalling the message would. What is pinned beyond their own scope is for those in charge. */
  withdraw(actor: Actor, id: string): Promise<void> {
    return this.on(actor, id, async (tx, entry) => {
      if (entry.isPinned && entry.scope !== 'person')
        throw new Refusal('forbidden', 'entry_pinned', 'This entry is pinned. Ask a maintainer of the bot to drop it.');
      const change = { ...entry, entry, action: 'drop', isLive: false, reason: 'Withdrawn by its author' } as const;
      if (entry.isLive) await write(tx, change, { madeBy: 'hand', memberId: actor.member.id });
    });
  }

  /** Resolves with the erasure's id. It takes logs with it, so beyond their own direct chats it is an admin's act. */
  erase(actor: Actor, id: string): Promise<string> {
    return this.on(actor, id, async (tx, entry) => {
      if (entry.scope !== 'person') actor.require('update', 'Company', {});
      return this.erasures.begin(tx, actor.member.id, await eraseEntry(tx, entry));
    });
  }

  private on<Result>(
    { tenantId, member }: Actor,
    id: string,
    act: (tx: TenantTx, entry: Entry) => Promise<Result>,
  ): Promise<Result> {
    return this.db.run(tenantId, async (tx) => {
      const [, [entry]] = await Promise.all([
        lockLedger(tx),
        selectEntries(tx, `${THEIRS} and id = $2`, [authorKeyOf(member.id), id]),
      ]);
      if (!entry) throw notFound('entry');
      return act(tx, entry);
    });
  }
}
