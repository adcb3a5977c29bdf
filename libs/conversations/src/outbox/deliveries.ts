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
       possibly_doubled as "possiblyDoubled", queued_at as "queuedAt",
       case when c.kind = 'group' then d.text end as text, case when c.kind = 'group' then coalesce(a.name, d.file_name) end as "fileName"
     from delivery d join conversation c on c.id = d.conversation_id left join attachment a on a.id = d.attachment_id
     where c.bot_id = $1 and ${condition}`,
    values,
  );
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
