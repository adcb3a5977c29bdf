import { v7 as newId } from 'uuid';
import { currentTraceparent, storableText } from '#libs/foundation';
import type { TenantTx } from '#libs/tenancy';
import type { Card } from '#libs/turn-view';
import type { Layout, OutgoingFile, Problem, Target } from '../channels/port.js';
import type { Conversation } from '../conversation.js';
import type { Language } from '../language.js';

/**
 * An `apology` says that something else could not be posted. Nothing is said of one that fails.
 * A text with a `fileName` goes as that file, and one with a `cardId` only where the card is refused.
 */
export type Parcel =
  | { kind: 'text' | 'apology'; text: string; fileName?: string; cardId?: string }
  | { kind: 'file'; attachmentId: string };

export interface Occasion {
  turnId?: string | null | undefined;
  replyTo?: string | null | undefined;
  language: Language;
}

/** What is left to post. `step` counts the messages that were posted or given up, and makes each one's key. */
export type Progress = { step: number } & (
  { layout: Layout } | { file: OutgoingFile; upload?: string } | { isCard: true }
);

/** A delivery that one sender has claimed. */
export interface Delivery extends Occasion, Target {
  id: string;
  replyTo: string | null;
  channelId: string;
  platform: string;
  conversationId: string;
  kind: Parcel['kind'];
  text: string | null;
  file: { id: string; name: string; imageType: string | null } | null;
  fileName: string | null;
  /** As it stood at the claim. */
  card: { id: string; content: Card; version: number } | null;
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
  traceParent: string | null;
}

/** Queues a message for a conversation's platform, if it has one. The built-in channel's callers fetch their answers. */
export async function addDelivery(
  tx: TenantTx,
  { id, channelId, chat }: Pick<Conversation, 'id' | 'channelId' | 'chat'>,
  { turnId, replyTo, language }: Occasion,
  parcel: Parcel,
): Promise<void> {
  if (!channelId) return;
  const what =
    parcel.kind === 'file'
      ? [null, parcel.attachmentId, null, null]
      : [storableText(parcel.text), null, parcel.fileName, parcel.cardId];
  await tx.rows(
    `insert into delivery (id, channel_id, chat, conversation_id, turn_id, reply_to, language, kind, text, attachment_id,
       file_name, card_id, trace_parent)
     values ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13)`,
    [newId(), channelId, chat, id, turnId, replyTo, language, parcel.kind, ...what, currentTraceparent()],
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
       (select json_build_object('id', id, 'name', name, 'imageType', image_type) from attachment where id = attachment_id) as file,
       (select json_build_object('id', id, 'content', content, 'version', version) from card where id = card_id) as card,
       file_name as "fileName", trace_parent as "traceParent", (select platform from channel where id = d.channel_id)`,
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

/** Undefined for a message that the bot has not posted. */
export async function findPost(
  tx: TenantTx,
  channelId: string,
  { chat, id }: { chat?: string | undefined; id: string },
): Promise<{ conversationId: string; turnId: string | null } | undefined> {
  const select =
    'select conversation_id as "conversationId", turn_id as "turnId" from delivery where channel_id = $1 and $2 = any(platform_ids)';
  const [post] = await tx.rows<{ conversationId: string; turnId: string | null }>(
    chat ? `${select} and chat = $3 limit 1` : `${select} limit 1`,
    [channelId, id, ...(chat ? [chat] : [])],
  );
  return post;
}
