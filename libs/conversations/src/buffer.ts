import { v7 as newId } from 'uuid';
import { storableJson, storableText } from '#libs/foundation';
import type { TenantTx } from '#libs/tenancy';
import type { Content } from './channels/port.js';
import type { Conversation } from './conversation.js';
import { type Message, MESSAGE_COLUMNS } from './messages.js';

/** Gives a turn what was said in the room and no turn has had yet. */
export async function giveObserved(tx: TenantTx, conversationId: string, turnId: string): Promise<void> {
  await tx.rows(`update message set turn_id = $2 where conversation_id = $1 and turn_id is null and kind = 'observe'`, [
    conversationId,
    turnId,
  ]);
}

/** For a turn that ended before its agent was told anything. */
export async function takeBackObserved(tx: TenantTx, conversationId: string, turnId: string): Promise<void> {
  await tx.rows(`update message set turn_id = null where conversation_id = $1 and turn_id = $2 and kind = 'observe'`, [
    conversationId,
    turnId,
  ]);
}

export async function countUnread(tx: TenantTx, conversationId: string): Promise<number> {
  const sql = `select count(*)::int from message where conversation_id = $1 and turn_id is null and kind = 'observe'`;
  return (await tx.rows<{ count: number }>(sql, [conversationId]))[0]?.count ?? 0;
}

/** All its triggers, a thread's root, and the newest `observedLimit` of the other observed messages, a thread's own first. Oldest first. */
export function messagesOfTurn(
  tx: TenantTx,
  conversationId: string,
  turnId: string,
  observedLimit: number,
): Promise<Message[]> {
  return tx.rows<Message>(
    `select ${MESSAGE_COLUMNS} from (
       select *, row_number() over (partition by kind, mark is not distinct from 'root' 
         order by mark is not distinct from 'parent', sent_at desc, position desc) as rank
       from message where conversation_id = $1 and turn_id = $2
     ) m where kind = 'trigger' or mark = 'root' or (kind = 'observe' and rank <= $3) order by sent_at, position`,
    [conversationId, turnId, observedLimit],
  );
}

/**
 * Copies a thread's root, and the newest talk of its room, into the thread as observed messages. The room keeps its own,
 * so the two go on apart. Doing it again adds only what is new.
 */
export async function borrowFromRoom(
  tx: TenantTx,
  thread: Conversation,
  { rootKey, limit, keepDays }: { rootKey: string; limit: number; keepDays: number },
): Promise<void> {
  const originals = await tx.rows<{ id: string }>(
    `(select id from message where conversation_id = $1 and kind in ('observe', 'trigger', 'reply') and mark is null
      order by position desc limit $3)
     union select id from message where conversation_id = $1 and sender_key = $2`,
    [thread.parentId, rootKey, limit],
  );
  await tx.rows(
    `insert into message (id, conversation_id, kind, mark, sender_key, member_id, author_key, author_name, text, extras,
       sent_at, created_at, expires_at)
     select copy_id, $1, 'observe', case when sender_key = $2 then 'root' else 'parent' end, coalesce(sender_key, id::text),
       member_id, author_key, author_name, text, extras, sent_at, created_at, created_at + $3 * interval '1 day'
     from unnest($4::uuid[], $5::uuid[]) as copies (id, copy_id) join message using (id)
     where created_at + $3 * interval '1 day' > now() order by position
     on conflict (tenant_id, sender_key, conversation_id) do nothing`,
    [thread.id, rootKey, keepDays, originals.map(({ id }) => id), originals.map(() => newId())],
  );
}

export async function replaceContent(
  tx: TenantTx,
  id: string,
  { text, ...extras }: Content,
  editedAt?: Date,
): Promise<void> {
  await tx.rows(
    'update message set text = $2, extras = $3, edited_at = coalesce($4, edited_at), is_indexed = false where id = $1',
    [id, storableText(text), storableJson(extras), editedAt],
  );
}

interface Copy extends Pick<
  Message,
  'id' | 'kind' | 'mark' | 'text' | 'authorKey' | 'authorName' | 'turnId' | 'sentAt'
> {
  conversationId: string;
  memberId: string | null;
  editedAt: Date | null;
}

/** A message stands in its own conversation and in each thread that borrowed it. Notes of its edits have keys that end in "!". */
export function copiesOf(tx: TenantTx, senderKey: string): Promise<Copy[]> {
  return tx.rows<Copy>(
    `select id, kind, mark, text, conversation_id as "conversationId", member_id as "memberId",
       author_key as "authorKey", author_name as "authorName", turn_id as "turnId", sent_at as "sentAt", edited_at as "editedAt"
     from message where sender_key in ($1, $1 || '!') order by id for no key update`,
    [senderKey],
  );
}

export async function eraseMessages(tx: TenantTx, ids: string[]): Promise<void> {
  await tx.rows('delete from message where id = any($1)', [ids]);
}
