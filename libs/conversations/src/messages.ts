import { v7 as newId } from 'uuid';
import { z } from 'zod';
import { type Page, pageOf, type PageRequest, Refusal, storableJson, storableText } from '#libs/foundation';
import type { TenantTx } from '#libs/tenancy';
import { type Attachment, ATTACHMENT_COLUMNS } from './attachments.js';
import type { Content } from './channels/port.js';

export const MAX_MESSAGE_CHARACTERS = 100_000;

/**
 * People's messages are `trigger` or `observe`. A turn's outcome is the bot's `reply`, or Workmate's `notice`.
 * A `command` is what Workmate deals with itself, in an `answer`; no agent sees either.
 */
export const MessageKind = z.enum(['trigger', 'observe', 'reply', 'notice', 'command', 'answer']);

export interface Message {
  id: string;
  kind: z.infer<typeof MessageKind>;
  /** `root` and `parent` were copied into a thread from its room. The other two tell of a message that a turn has had. */
  mark: 'root' | 'parent' | 'edited' | 'recalled' | null;
  authorKey: string;
  authorName: string;
  /** Whether a bot wrote it, here or elsewhere. */
  isBots: boolean;
  text: string;
  extras: Omit<Content, 'text'>;
  /** Its files, once a turn has needed them. */
  attachments: Attachment[];
  /** The turn that the message was given to, or that it is the outcome of. */
  turnId: string | null;
  sentAt: Date;
}

export interface NewMessage extends Pick<Message, 'kind' | 'authorKey' | 'authorName' | 'sentAt'> {
  conversationId: string;
  content: Content;
  mark?: Message['mark'];
  turnId?: string | undefined;
  memberId?: string | undefined;
  /** Makes a message that is sent again the same message. */
  senderKey?: string | undefined;
  /** Without it, the message is kept for good. */
  keepDays?: number | undefined;
}

/** Of `message m`. */
export const MESSAGE_COLUMNS = `id, kind, mark, author_key as "authorKey", author_name as "authorName", text, extras,
  starts_with(author_key, '["bot"') as "isBots", turn_id as "turnId", sent_at as "sentAt",
  array(select to_json(a) from (select ${ATTACHMENT_COLUMNS} from attachment where message_id = m.id order by id) a) as attachments`;

/** With what it quotes or forwards. */
export function wholeText({ text, extras }: Pick<Message, 'text' | 'extras'>): string {
  const enclosed = (extras.enclosures ?? []).map((each) => `(${each.kind}, from ${each.author}) ${each.text}`);
  return [text, ...enclosed].join('\n');
}

/** An emoji outside the basic plane is one character. */
export function isTooLong(text: string): boolean {
  return text.length > MAX_MESSAGE_CHARACTERS && Array.from(text).length > MAX_MESSAGE_CHARACTERS;
}

export function refuseLongText(text: string): void {
  if (!isTooLong(text)) return;
  throw new Refusal(
    'too_large',
    'message_too_long',
    'A message can have 100,000 characters. Put a longer text into the workspace as a file.',
  );
}

/**
 * Gives the message's id at once; the transaction waits for the rest. A trigger that comes late may have been fetched as
 * part of its thread already, and then takes that message's place.
 */
export function addMessage(tx: TenantTx, message: NewMessage): string {
  const { conversationId, kind, mark, senderKey, memberId, authorKey, authorName, turnId, sentAt, keepDays } = message;
  const { text, ...extras } = message.content;
  const id = newId();
  const stored = tx.rows(
    `insert into message (id, conversation_id, kind, mark, sender_key, member_id, author_key, author_name, text, extras,
       turn_id, sent_at, expires_at)
     values ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, now() + $13 * interval '1 day')
     on conflict (tenant_id, sender_key, conversation_id) do update
       set kind = 'trigger', mark = null, turn_id = $11, expires_at = null where $3 = 'trigger' and message.kind = 'observe'`,
    [
      id,
      conversationId,
      kind,
      mark,
      senderKey,
      memberId,
      authorKey,
      storableText(authorName),
      storableText(text),
      storableJson(extras),
      turnId,
      sentAt,
      keepDays,
    ],
  );
  tx.withCommit(stored);
  return id;
}

export async function findSentBefore(
  tx: TenantTx,
  conversationId: string,
  senderKey: string,
): Promise<Message | undefined> {
  const sql = `select ${MESSAGE_COLUMNS} from message m where conversation_id = $1 and sender_key = $2`;
  return (await tx.rows<Message>(sql, [conversationId, senderKey]))[0];
}

export async function hasAsked(tx: TenantTx, conversationId: string, authorKey: string): Promise<boolean> {
  const sql = `select from message where conversation_id = $1 and kind = 'trigger' and author_key = $2 limit 1`;
  return (await tx.rows(sql, [conversationId, authorKey])).length > 0;
}

/** In the conversation, or in one of its threads. */
export async function hasAskedSince(
  tx: TenantTx,
  conversationId: string,
  authorKey: string,
  time: Date,
): Promise<boolean> {
  const sql = `select from message join conversation c on c.id = conversation_id
    where (c.id = $1 or c.parent_id = $1) and message.kind = 'trigger' and author_key = $2 and sent_at > $3 limit 1`;
  return (await tx.rows(sql, [conversationId, authorKey, time])).length > 0;
}

/** The newest requests and outcomes of these turns, and a quarter as many of the messages that they observed. Oldest first. */
export async function messagesOfTurns(
  tx: TenantTx,
  conversationId: string,
  turnIds: string[],
  limit: number,
): Promise<Message[]> {
  return tx.rows<Message>(
    `select ${MESSAGE_COLUMNS} from (
       (select * from message where conversation_id = $1 and turn_id = any($2) and kind <> 'observe' order by position desc limit $3)
       union all
       (select * from message where conversation_id = $1 and turn_id = any($2) and kind = 'observe' order by position desc limit $3 / 4)
     ) m order by array_position($2, turn_id), kind <> 'observe', kind <> 'trigger', sent_at, position`,
    [conversationId, turnIds, limit],
  );
}

export async function listMessages(
  tx: TenantTx,
  conversationId: string,
  { after, limit }: PageRequest,
): Promise<Page<Message>> {
  const rows = await tx.rows<Message>(
    `select ${MESSAGE_COLUMNS} from message m
     where conversation_id = $1 and position > coalesce((select position from message where id = $2), 0)
     order by position limit $3`,
    [conversationId, after ?? null, limit + 1],
  );
  return pageOf(rows, limit);
}
