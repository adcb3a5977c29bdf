import { v7 as newId } from 'uuid';
import { storableText } from '#libs/foundation';
import type { TenantTx } from '#libs/tenancy';
import type { Layout, OutgoingFile, Problem, Target } from '../channels/port.js';
import type { Conversation } from '../conversation.js';
import type { Language } from '../language.js';

/** An `apology` says that something else could not be posted. Nothing is said of one that fails. */
export type Parcel = { kind: 'text' | 'apology'; text: string } | { kind: 'file'; attachmentId: string };

export interface Occasion {
  turnId?: string | null | undefined;
  replyTo?: string | null | undefined;
  language: Language;
}

/** What is left to post. `step` counts the messages that were posted or given up, and makes each one's key. */
export type Progress = { step: number } & ({ layout: Layout } | { file: OutgoingFile; upload?: string });

/** A delivery that one sender has claimed. */
export interface Delivery extends Occasion, Target {
  id: string;
  replyTo: string | null;
  channelId: string;
  conversationId: string;
  kind: Parcel['kind'];
  text: string | null;
  file: { id: string; name: string; imageType: string | null } | null;
  progress: Progress | null;
  platformIds: string[];
  fence: number;
  failures: number;
  /** An attempt at the next message was made then or later, and how it went is not known. */
  doubtSince: Date | null;
  possiblyDoubled: boolean;
  problem: Problem | null;
  status: 'pending' | 'sent' | 'refused' | 'failed';
  queuedAt: Date;
}

/** Queues a message for a conversation's platform, if it has one. The built-in channel's callers fetch their answers. */
export async function addDelivery(
  tx: TenantTx,
  { id, channelId, chat }: Pick<Conversation, 'id' | 'channelId' | 'chat'>,
  { turnId, replyTo, language }: Occasion,
  parcel: Parcel,
): Promise<void> {
  if (!channelId) return;
  const [text, attachmentId] = parcel.kind === 'file' ? [null, parcel.attachmentId] : [storableText(parcel.text), null];
  await tx.rows(
    `insert into delivery (id, channel_id, chat, conversation_id, turn_id, reply_to, language, kind, text, attachment_id)
     values ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)`,
    [newId(), channelId, chat, id, turnId, replyTo, language, parcel.kind, text, attachmentId],
  );
}

/** Takes the first delivery of each chat that is free. It is in doubt from now on, so a sender that dies leaves it so. */
export function claimDeliveries(
  tx: TenantTx,
  leaseMs: number,
  limit: number,
  except: { deliveries: string[]; channels: string[] },
): Promise<Delivery[]> {
  return tx.rows<Delivery>(
    `with heads as materialized (
       select distinct on (channel_id, chat) id from delivery where status = 'pending' order by channel_id, chat, position
     ), free as materialized (
       select id, doubt_since from delivery d join heads using (id)
       where status = 'pending' and held_until <= now() and id <> all($3) and channel_id <> all($4) and not exists (
         select from delivery where channel_id = d.channel_id and chat = d.chat and held_until > now())
       order by position limit $2 for no key update of d skip locked
     )
     update delivery d set fence = fence + 1, held_until = now() + $1 * interval '1 millisecond',
       doubt_since = coalesce(d.doubt_since, now())
     from free, conversation c where d.id = free.id and c.id = d.conversation_id
     returning d.id, d.channel_id as "channelId", d.chat, c.thread, c.kind as room, conversation_id as "conversationId",
       turn_id as "turnId", reply_to as "replyTo", d.language, d.kind, text, progress, platform_ids as "platformIds", fence,
       failures, free.doubt_since as "doubtSince", possibly_doubled as "possiblyDoubled", problem, status, queued_at as "queuedAt",
       (select json_build_object('id', id, 'name', name, 'imageType', image_type) from attachment where id = attachment_id) as file`,
    [leaseMs, limit, except.deliveries, except.channels],
  );
}

export const REQUEUE = `status = 'pending', failures = 0, held_until = now()`;

/** Sends again what was queued in the last day and failed for one of these reasons, which are now gone. */
export async function requeueAfterRepair(tx: TenantTx, channelId: string, codes: string[]): Promise<void> {
  await tx.rows(
    `update delivery set ${REQUEUE} where channel_id = $1 and status = 'failed' and kind <> 'apology'
       and problem->>'code' = any($2) and queued_at > now() - interval '1 day'`,
    [channelId, codes],
  );
}

export async function wasPostedByBot(
  tx: TenantTx,
  channelId: string,
  chat: string,
  platformId: string,
): Promise<boolean> {
  const sql = 'select from delivery where channel_id = $1 and chat = $2 and $3 = any(platform_ids) limit 1';
  return (await tx.rows(sql, [channelId, chat, platformId])).length > 0;
}
