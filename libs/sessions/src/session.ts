import { v7 as newId } from 'uuid';
import { storableJson } from '#libs/foundation';
import type { TenantTx } from '#libs/tenancy';
import type { Told } from './recollection.js';
import type { Handover } from './renewal/handover.js';
import type { Size } from './renewal/limits.js';
import type { Past } from './seed.js';

/** What an agent has in its context. A conversation has one current session; earlier ones are kept. */
export interface Session extends Size {
  id: string;
  /** What people call it. It stays the same when Workmate has to replace the session. */
  number: number;
  /** The runtime's own id for it. */
  agentSessionId: string | null;
  /** A digest of what it was opened with. When that changes, the session has to be replaced. */
  premise: string | null;
  /** A turn has run to its end in it, so the agent is known to hold the opening. */
  hasAnswered: boolean;
  /** Its last request was stopped, which the agent cannot tell from a crash. */
  wasStopped: boolean;
  memory: Told;
}

export type CloseReason = 'bot_changed' | 'resume_failed' | 'unusable';

const COLUMNS = `id, number, agent_session_id as "agentSessionId", premise, has_answered as "hasAnswered",
  was_stopped as "wasStopped", memory, opening_tokens as "openingTokens", context_tokens as "contextTokens"`;

/** `number` is SQL over $2. */
async function openSession(tx: TenantTx, conversationId: string, number: string, value: unknown): Promise<Session> {
  const [session] = await tx.rows<Session>(
    `select ${COLUMNS} from session where conversation_id = $1 and closed_because is null and number = ${number}`,
    [conversationId, value],
  );
  if (session) return session;
  await tx.rows(
    `insert into session (id, conversation_id, number, was_stopped) values ($3, $1, ${number},
       coalesce((select was_stopped from session where conversation_id = $1 and number = ${number} order by id desc limit 1), false))
     on conflict do nothing`,
    [conversationId, value, newId()],
  );
  return openSession(tx, conversationId, number, value);
}

/** The one that people last chose, which new triggers go to. */
export function currentSession(tx: TenantTx, conversationId: string): Promise<Session> {
  const chosen = `coalesce(
    (select number from session where conversation_id = $1 and chosen_at is not null order by chosen_at desc limit 1), $2)`;
  return openSession(tx, conversationId, chosen, 1);
}

/** That session or, if it has been closed, the one that takes its place. */
export function successorOf(tx: TenantTx, conversationId: string, sessionId: string): Promise<Session> {
  return openSession(tx, conversationId, '(select number from session where id = $2)', sessionId);
}

/** Needs the conversation's lock. Resolves with the new session's number. */
export async function startSession(tx: TenantTx, conversationId: string): Promise<number> {
  await tx.rows(
    `insert into session (id, conversation_id, number, chosen_at)
     select $1, $2, coalesce(max(number), 0) + 1, clock_timestamp() from session where conversation_id = $2`,
    [newId(), conversationId],
  );
  return (await currentSession(tx, conversationId)).number;
}

/** False if there is no session with that number. */
export async function chooseSession(tx: TenantTx, conversationId: string, number: number): Promise<boolean> {
  const chosen = await tx.rows(
    'update session set chosen_at = clock_timestamp() where conversation_id = $1 and number = $2 returning 1',
    [conversationId, number],
  );
  return chosen.length > 0;
}

export async function closeSession(tx: TenantTx, id: string, ending: CloseReason | Handover): Promise<void> {
  await tx.rows(
    'update session set closed_because = $2, handover = $3, closed_at = clock_timestamp() where id = $1 and closed_because is null',
    typeof ending === 'string' ? [id, ending, null] : [id, ending.how, storableJson(ending)],
  );
}

/** The newest that a session with this number has left. */
export async function lastHandover(tx: TenantTx, conversationId: string, number: number): Promise<Past['handover']> {
  const [last] = await tx.rows<{ handover: Handover; isStale: boolean }>(
    `select handover, exists (select from session where conversation_id = $1 and number = $2 and id > s.id and has_answered) as "isStale"
     from session s where conversation_id = $1 and number = $2 and handover is not null order by closed_at desc limit 1`,
    [conversationId, number],
  );
  return last && { ...last.handover, isStale: last.isStale };
}

/** Ends all of a conversation's sessions, and takes away what those since then have left. */
export async function eraseSessions(tx: TenantTx, conversationId: string, since: Date): Promise<void> {
  await Promise.all([
    tx.rows('update session set handover = null where conversation_id = $1 and closed_at >= $2', [
      conversationId,
      since,
    ]),
    tx.rows(
      `update session set closed_because = 'erased', closed_at = now() where conversation_id = $1 and closed_because is null`,
      [conversationId],
    ),
    tx.rows('delete from note where conversation_id = $1', [conversationId]),
  ]);
}

export async function bindSession(
  tx: TenantTx,
  id: string,
  agentSessionId: string,
  premise: string,
  memory: Told,
): Promise<void> {
  const sql = 'update session set agent_session_id = $2, premise = $3, memory = $4 where id = $1';
  await tx.rows(sql, [id, agentSessionId, premise, JSON.stringify(memory)]);
}

export async function noteSize(tx: TenantTx, id: string, { openingTokens, contextTokens }: Size): Promise<void> {
  await tx.rows('update session set opening_tokens = $2, context_tokens = $3 where id = $1', [
    id,
    openingTokens,
    contextTokens,
  ]);
}

/** `memory` is what its agent has been told by now, where that is known. */
export async function markAnswered(tx: TenantTx, id: string, memory: Told | undefined): Promise<void> {
  const sql =
    'update session set has_answered = true, was_stopped = false, memory = coalesce($2, memory) where id = $1';
  await tx.rows(sql, [id, memory && JSON.stringify(memory)]);
}

/** Entries that its agent may have heard of. It is told of each again, be that a change or its end. */
export async function noteMayKnow(tx: TenantTx, id: string, numbers: number[]): Promise<void> {
  const unsure = JSON.stringify(Object.fromEntries(numbers.map((number) => [number, 0])));
  if (numbers.length > 0) await tx.rows('update session set memory = $2 || memory where id = $1', [id, unsure]);
}

export async function markStopped(tx: TenantTx, id: string): Promise<void> {
  await tx.rows('update session set was_stopped = true where id = $1', [id]);
}
