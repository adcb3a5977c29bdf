import { Injectable } from '@nestjs/common';
import { v7 as newId } from 'uuid';
import { z } from 'zod';
import type { Sighting } from '#libs/conversations';
import { notFound } from '#libs/foundation';
import type { Actor } from '#libs/identity';
import { Clues, type Erased, ErasurePort } from '#libs/memory';
import { TenantDb, type TenantTx } from '#libs/tenancy';
import { TurnExtensions } from '../extension.js';
import { addChore } from './chore.js';

/** The clues are kept only until the conversation's traces are gone. */
export const ErasureDetails = z.object({ erasureId: z.uuid(), since: z.coerce.date(), clues: Clues });

export interface Erasure {
  id: string;
  conversations: number;
  conversationsLeft: number;
  createdAt: Date;
}

/** Those of a scope's audience in which anything has happened that could have shown it. */
function sightingsOf(tx: TenantTx, { scope, owner, since }: Erased['shown'][number]): Promise<Sighting[]> {
  return tx.rows<Sighting>(
    `select id as "conversationId", $3::timestamptz as since from conversation c
     where case $1 when 'team' then true when 'bot' then bot_id::text = $2 when 'room' then coalesce(parent_id, id)::text = $2
         else kind = 'direct' and exists (select from message where conversation_id = c.id and author_key = $2
           union all select from turn where conversation_id = c.id and author_key = $2) end
       and (exists (select from payload where conversation_id = c.id and created_at >= $3)
         or exists (select from turn where conversation_id = c.id and ended_at is null)
         or exists (select from chore where conversation_id = c.id and kind = 'review')
         or exists (select from message where conversation_id = c.id and kind in ('answer', 'command') and created_at >= $3))`,
    [scope, owner, since],
  );
}

/** Gives every conversation that has seen something the chore of forgetting it. */
@Injectable()
export class Erasures extends ErasurePort {
  constructor(
    private readonly db: TenantDb,
    private readonly extensions: TurnExtensions,
  ) {
    super();
  }

  async begin(tx: TenantTx, memberId: string, { clues, sightings, shown, person }: Erased): Promise<string> {
    if (person) for (const extension of this.extensions.all) await extension.erasePerson?.(tx, person);
    const earliest = <Item extends { since: Date }>(items: Item[], keyOf: (item: Item) => string): Item[] => [
      ...new Map(
        items.toSorted((a, b) => b.since.getTime() - a.since.getTime()).map((item) => [keyOf(item), item]),
      ).values(),
    ];
    const audiences = await Promise.all(earliest(shown, ({ owner }) => owner).map((scope) => sightingsOf(tx, scope)));
    const all = earliest([...sightings, ...audiences.flat()], ({ conversationId }) => conversationId);
    const erasureId = newId();
    await Promise.all([
      tx.rows('insert into erasure (id, member_id, conversations) values ($1, $2, $3)', [
        erasureId,
        memberId,
        all.length,
      ]),
      ...all.map(({ conversationId, since }) =>
        addChore(tx, { conversationId, kind: 'erasure', turnId: null, details: { erasureId, since, clues } }),
      ),
    ]);
    return erasureId;
  }

  /** For whoever asked for it, and for admins. */
  async get(actor: Actor, id: string): Promise<Erasure> {
    const [erasure] = await this.db.run(actor.tenantId, (tx) =>
      tx.rows<Erasure>(
        `select id, conversations, created_at as "createdAt",
           (select count(*)::int from chore where kind = 'erasure' and details->>'erasureId' = erasure.id::text) as "conversationsLeft"
         from erasure where id = $1 and (member_id = $2 or $3)`,
        [id, actor.member.id, actor.can('update', 'Company', {})],
      ),
    );
    if (!erasure) throw notFound('erasure');
    return erasure;
  }
}
