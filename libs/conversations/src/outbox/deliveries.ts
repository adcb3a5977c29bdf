import { Injectable } from '@nestjs/common';
import { findBot } from '#libs/bots';
import { notFound, type Page, pageOf, type PageRequest, Refusal } from '#libs/foundation';
import type { Actor } from '#libs/identity';
import { TenantDb, type TenantTx } from '#libs/tenancy';
import { type Delivery, REQUEUE } from './delivery.js';
import { Outbox } from './outbox.js';

export interface DeliveryRecord extends Pick<
  Delivery,
  'id' | 'channelId' | 'chat' | 'room' | 'turnId' | 'kind' | 'status' | 'problem' | 'possiblyDoubled' | 'queuedAt'
> {
  bot: string;
  roomName: string | null;
  /** Null for a direct chat, which no admin reads. */
  text: string | null;
  fileName: string | null;
}

export interface DeliveryFilter extends PageRequest {
  status?: Delivery['status'] | undefined;
  possiblyDoubled?: boolean | undefined;
}

function select(tx: TenantTx, condition: string, values: unknown[]): Promise<DeliveryRecord[]> {
  return tx.rows<DeliveryRecord>(
    `select d.id, d.channel_id as "channelId", d.chat, c.kind as room, d.turn_id as "turnId", d.kind, status, d.problem,
       possibly_doubled as "possiblyDoubled", queued_at as "queuedAt", (select slug from bot where id = c.bot_id) as bot,
       (select name from conversation where id = coalesce(c.parent_id, c.id)) as "roomName",
       case when c.kind = 'group' then d.text end as text, case when c.kind = 'group' then coalesce(a.name, d.file_name) end as "fileName"
     from delivery d join conversation c on c.id = d.conversation_id left join attachment a on a.id = d.attachment_id
     where ($1::uuid is null or c.bot_id = $1) and ${condition}`,
    values,
  );
}

const GIVEN_UP = `status in ('failed', 'refused') and exists (select from channel where id = d.channel_id and removed_at is null)`;

/** Of the last seven days. */
export async function countGivenUp(tx: TenantTx, botIds: string[]): Promise<number> {
  const [row] = await tx.rows<{ count: number }>(
    `select count(*)::int from delivery d join conversation c on c.id = conversation_id
     where ${GIVEN_UP} and bot_id = any($1) and queued_at > now() - interval '7 days'`,
    [botIds],
  );
  return row?.count ?? 0;
}

/** What a bot has posted or tried to, for admins. */
@Injectable()
export class Deliveries {
  constructor(
    private readonly db: TenantDb,
    private readonly outbox: Outbox,
  ) {}

  list(
    actor: Actor,
    botSlug: string,
    { status, possiblyDoubled, after, limit }: DeliveryFilter,
  ): Promise<Page<DeliveryRecord>> {
    return this.db.run(actor.tenantId, async (tx) => {
      const bot = await findBot(tx, actor, botSlug, 'administer');
      const condition = `status = coalesce($2, status) and possibly_doubled = coalesce($3, possibly_doubled)
        and ($4::uuid is null or d.id > $4) order by d.id limit $5`;
      return pageOf(await select(tx, condition, [bot.id, status, possiblyDoubled, after, limit + 1]), limit);
    });
  }

  /** Of all bots, newest first. */
  givenUp({ tenantId }: Actor, { after, limit }: PageRequest): Promise<Page<DeliveryRecord>> {
    const condition = `${GIVEN_UP} and ($2::uuid is null or d.id < $2) order by d.id desc limit $3`;
    return this.db.run(tenantId, async (tx) => pageOf(await select(tx, condition, [null, after, limit + 1]), limit));
  }

  /** Begins with the best form again, unless part of the answer has been posted. */
  async retry(actor: Actor, botSlug: string, id: string): Promise<DeliveryRecord> {
    const delivery = await this.db.run(actor.tenantId, async (tx) => {
      const bot = await findBot(tx, actor, botSlug, 'administer');
      const [found] = await select(tx, 'd.id = $2 for no key update of d', [bot.id, id]);
      if (!found) throw notFound('delivery');
      if (found.status === 'sent') throw new Refusal('conflict', 'already_sent', 'This was posted already.');
      if (found.status === 'pending') return found;
      await tx.rows(
        `update delivery set ${REQUEUE}, queued_at = now(),
           progress = case when platform_ids <> '{}' or doubt_since is not null then progress end where id = $1`,
        [id],
      );
      return { ...found, status: 'pending' as const };
    });
    this.outbox.wake(actor.tenantId);
    return delivery;
  }
}
