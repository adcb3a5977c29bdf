import { v7 as newId } from 'uuid';
import { z } from 'zod';
import type { Bot } from '#libs/bots';
import { MAX_MESSAGE_CHARACTERS } from '#libs/conversations';
import { currentSession } from '#libs/sessions';
import type { TenantTx } from '#libs/tenancy';
import type { HoldReason, Work } from '#libs/workspaces';

export const TurnStatus = z.enum(['queued', 'running', 'waiting', 'done', 'silent', 'failed', 'cancelled']);
export type TurnStatus = z.infer<typeof TurnStatus>;

/** All that is needed to finish a turn without its agent. */
export interface Ending {
  result: { answer: string } | { error: { code: string; message: string } };
  /** The commit that is meant for `main`. */
  work?: Work;
  holds: (Work & { reason: HoldReason })[];
  /** A read-only bot changed files. */
  discardedChanges?: boolean;
  /** The next turn should not go on in this session. */
  spoiledSession?: boolean;
}

export interface Outcome {
  /** The agent's answer, followed by the notes. */
  reply?: string;
  error?: { code: string; message: string };
  commit?: string;
  files?: string[];
  /** Workmate's own words on what became of the files. */
  notes: string[];
}

export interface Turn {
  id: string;
  conversationId: string;
  requesterId: string;
  botId: string;
  revision: number;
  sessionId: string;
  baseCommit: string | null;
  status: TurnStatus;
  fence: number;
  attempts: number;
  /** A model response has held a tool call, so the turn may have had effects. */
  hasActed: boolean;
  hasContinued: boolean;
  ending: Ending | null;
  outcome: Outcome | null;
}

export const TURN_COLUMNS = `id, conversation_id as "conversationId", requester_id as "requesterId", bot_id as "botId", revision,
  session_id as "sessionId", base_commit as "baseCommit", status, fence, attempts, has_acted as "hasActed",
  has_continued as "hasContinued", ending, outcome`;

export async function findTurn(tx: TenantTx, id: string): Promise<Turn | undefined> {
  return (await tx.rows<Turn>(`select ${TURN_COLUMNS} from turn where id = $1`, [id]))[0];
}

export async function openTurnIds(tx: TenantTx, conversationId: string): Promise<string[]> {
  const rows = await tx.rows<{ id: string }>('select id from turn where conversation_id = $1 and ended_at is null', [
    conversationId,
  ]);
  return rows.map(({ id }) => id);
}

interface Trigger {
  conversationId: string;
  requesterId: string;
  authorKey: string;
  length: number;
}

/** A person's triggers join the turn that is already waiting for them, as long as together they would fit in one message. */
export async function turnFor(
  tx: TenantTx,
  bot: Bot,
  { conversationId, requesterId, authorKey, length }: Trigger,
): Promise<string> {
  const [joined] = await tx.rows<{ id: string }>(
    `update turn set request_length = request_length + $3
     where status = 'queued' and request_length + $3 <= $4 and id = (
       select id from turn where conversation_id = $1 and author_key = $2 and ended_at is null order by position desc limit 1
     ) returning id`,
    [conversationId, authorKey, length, MAX_MESSAGE_CHARACTERS],
  );
  if (joined) return joined.id;
  const id = newId();
  await tx.rows(
    `insert into turn (id, conversation_id, requester_id, author_key, request_length, bot_id, revision, session_id)
     values ($1, $2, $3, $4, $5, $6, $7, $8)`,
    [
      id,
      conversationId,
      requesterId,
      authorKey,
      length,
      bot.id,
      bot.revision,
      (await currentSession(tx, conversationId)).id,
    ],
  );
  return id;
}
