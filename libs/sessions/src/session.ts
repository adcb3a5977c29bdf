import { v7 as newId } from 'uuid';
import type { TenantTx } from '#libs/tenancy';

/** What an agent has in its context. A conversation has one current session; earlier ones are kept. */
export interface Session {
  id: string;
  /** The runtime's own id for it. */
  agentSessionId: string | null;
  /** A digest of what it was opened with. When that changes, the session has to be replaced. */
  premise: string | null;
  /** A turn has run to its end in it, so the agent is known to hold the opening. */
  hasAnswered: boolean;
}

export type CloseReason = 'bot_changed' | 'resume_failed' | 'unusable';

export async function currentSession(tx: TenantTx, conversationId: string): Promise<Session> {
  const [session] = await tx.rows<Session>(
    `select id, agent_session_id as "agentSessionId", premise, has_answered as "hasAnswered"
     from session where conversation_id = $1 and closed_because is null`,
    [conversationId],
  );
  if (session) return session;
  await tx.rows('insert into session (id, conversation_id) values ($1, $2) on conflict do nothing', [
    newId(),
    conversationId,
  ]);
  return currentSession(tx, conversationId);
}

export async function closeSession(tx: TenantTx, id: string, reason: CloseReason): Promise<void> {
  await tx.rows('update session set closed_because = $2 where id = $1', [id, reason]);
}

export async function bindSession(tx: TenantTx, id: string, agentSessionId: string, premise: string): Promise<void> {
  await tx.rows('update session set agent_session_id = $2, premise = $3 where id = $1', [id, agentSessionId, premise]);
}

export async function markAnswered(tx: TenantTx, id: string): Promise<void> {
  await tx.rows('update session set has_answered = true where id = $1', [id]);
}
