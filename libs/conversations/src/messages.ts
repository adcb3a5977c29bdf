import { v7 as newId } from 'uuid';
import { type Page, pageOf, type PageRequest, Refusal, storableText } from '#libs/foundation';
import type { TenantTx } from '#libs/tenancy';

export const MAX_MESSAGE_CHARACTERS = 100_000;

export interface Message {
  id: string;
  /** People's messages are `trigger` or `observe`. A turn's outcome is the bot's `reply`, or Workmate's `notice` of a failure. */
  kind: 'trigger' | 'observe' | 'reply' | 'notice';
  authorName: string;
  text: string;
  /** The turn that the message was given to, or that it is the outcome of. */
  turnId: string | null;
  sentAt: Date;
}

export interface NewMessage extends Omit<Message, 'id'> {
  conversationId: string;
  authorKey: string;
  memberId?: string;
  /** Makes a message that is sent again the same message. */
  senderKey?: string | undefined;
}

const COLUMNS = 'id, kind, author_name as "authorName", text, turn_id as "turnId", sent_at as "sentAt"';

/** An emoji outside the basic plane is one character. */
export function refuseLongText(text: string): void {
  if (text.length <= MAX_MESSAGE_CHARACTERS || Array.from(text).length <= MAX_MESSAGE_CHARACTERS) return;
  throw new Refusal(
    'too_large',
    'message_too_long',
    'A message can have 100,000 characters. Put a longer text into the workspace as a file.',
  );
}

export async function addMessage(tx: TenantTx, message: NewMessage): Promise<string> {
  const { conversationId, kind, senderKey, memberId, authorKey, authorName, text, turnId, sentAt } = message;
  const id = newId();
  await tx.rows(
    `insert into message (id, conversation_id, kind, sender_key, member_id, author_key, author_name, text, turn_id, sent_at)
     values ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)`,
    [
      id,
      conversationId,
      kind,
      senderKey ?? null,
      memberId ?? null,
      authorKey,
      authorName,
      storableText(text),
      turnId,
      sentAt,
    ],
  );
  return id;
}

export async function findSentBefore(
  tx: TenantTx,
  conversationId: string,
  senderKey: string,
): Promise<Message | undefined> {
  return (
    await tx.rows<Message>(`select ${COLUMNS} from message where conversation_id = $1 and sender_key = $2`, [
      conversationId,
      senderKey,
    ])
  )[0];
}

/** Gives a turn what was said in the room and no turn has had yet. */
export async function giveObserved(tx: TenantTx, conversationId: string, turnId: string): Promise<void> {
  await tx.rows('update message set turn_id = $2 where conversation_id = $1 and turn_id is null', [
    conversationId,
    turnId,
  ]);
}

/** All its triggers, and at most `observedLimit` of the newest observed messages. Oldest first. */
export function messagesOfTurn(tx: TenantTx, turnId: string, observedLimit: number): Promise<Message[]> {
  return tx.rows<Message>(
    `select ${COLUMNS} from (
       select *, row_number() over (partition by kind order by position desc) as rank from message where turn_id = $1
     ) m where kind = 'trigger' or (kind = 'observe' and rank <= $2) order by position`,
    [turnId, observedLimit],
  );
}

/** The newest messages that earlier turns have dealt with, outcomes included. Oldest first. */
export async function earlierMessages(
  tx: TenantTx,
  conversationId: string,
  openTurnIds: string[],
  limit: number,
): Promise<Message[]> {
  const newestFirst = await tx.rows<Message>(
    `select ${COLUMNS} from message where conversation_id = $1 and turn_id <> all($2) order by position desc limit $3`,
    [conversationId, openTurnIds, limit],
  );
  return newestFirst.reverse();
}

export async function listMessages(
  tx: TenantTx,
  conversationId: string,
  { after, limit }: PageRequest,
): Promise<Page<Message>> {
  const rows = await tx.rows<Message>(
    `select ${COLUMNS} from message
     where conversation_id = $1 and position > coalesce((select position from message where id = $2), 0)
     order by position limit $3`,
    [conversationId, after ?? null, limit + 1],
  );
  return pageOf(rows, limit);
}
