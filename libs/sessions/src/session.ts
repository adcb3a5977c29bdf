import { v7 as newId } from 'uuid';
import type { TenantTx } from '#libs/tenancy';

/** What an agent has in its context. A conversation has one current session; earlier ones are kept. */
export interface Session {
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
}

export type CloseReason = 'bot_changed' | 'resume_failed' | 'unusable';

const COLUMNS =
  'id, number, agent_session_id as "agentSessionId", premise, has_answered as "hasAnswered", was_stopped as "wasStopped"';

/** `number` is SQL over $2. */
async function openSession(tx: TenantTx, conversationId: string, number: string, value: unknown): Promise<Session> {
  const [session] = await tx.rows<Session>(
    `select ${COLUMNS} from session where conversation_id = $1 and closed_because is null and number = ${number}`,
    [conversationId, value],
  );
  if (session) return session;
  await tx.rows(`insert into session (id, conversation_id, number) values ($3, $1, ${number}) on conflict do nothing`, [
    conversationId,
    value,
    newId(),
  ]);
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

export async function closeSession(tx: TenantTx, id: string, reason: CloseReason): Promise<void> {
  await tx.rows('update session set closed_because = $2 where id = $1', [id, reason]);
}

export async function bindSession(tx: TenantTx, id: string, agentSessionId: string, premise: string): Promise<void> {
  await tx.rows('update session set agent_session_id = $2, premise = $3 where id = $1', [id, agentSessionId, premise]);
}

export async function markAnswered(tx: TenantTx, id: string): Promise<void> {
  await tx.rows('update session set has_answered = true, was_stopped = false where id = $1', [id]);
}

export async function markStopped(tx: TenantTx, id: string): Promise<void> {
  await tx.rows('update session set was_stopped = true where id = $1', [id]);
}
