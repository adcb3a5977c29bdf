import { v7 as newId } from 'uuid';
import { CHANGES, currentTraceparent, storableJson } from '#libs/foundation';
import type { TenantTx } from '#libs/tenancy';

/** So that one tenant's slow model cannot take all of a worker's places. */
const PER_TENANT = 8;
/** A chore that keeps failing must not keep its conversation from being answered. */
const LAST_HOLDING_ATTEMPT = 3;

/** Work that follows from a conversation's turns. A conversation does one of each kind at a time, and an erasure alone. */
export interface Chore {
  id: string;
  conversationId: string;
  /** A review may run beside a turn, and the others only between two. */
  kind: 'erasure' | 'renewal' | 'review';
  turnId: string | null;
  details: unknown;
  /** Also its fencing number. */
  attempts: number;
  traceParent: string | null;
}

/** SQL over `turn`. */
export const WAITS_FOR_A_CHORE = `exists (select from chore
  where chore.conversation_id = turn.conversation_id and holds_turns and due_at <= now() and chore.attempts <= ${LAST_HOLDING_ATTEMPT}
    and (kind = 'erasure' or (details->'number')::int = (select number from session where id = turn.session_id)))`;

/** Notified when one of the turn's chores is done. */
export const choresTopic = (turnId: string): string => `chores ${turnId}`;

/** One claim of a turn or a chore at a time for each tenant, or two workers could both take the same free place. */
export function lockClaims(tx: TenantTx): Promise<unknown> {
  return tx.rows(`select pg_advisory_xact_lock(hashtextextended('turns of ' || $1, 0))`, [tx.tenantId]);
}

export async function addChore(
  tx: TenantTx,
  {
    conversationId,
    kind,
    turnId,
    details = {},
  }: Pick<Chore, 'conversationId' | 'kind' | 'turnId'> & { details?: object },
  afterMs = 0,
): Promise<void> {
  await tx.rows(
    `insert into chore (id, conversation_id, kind, turn_id, details, holds_turns, due_at, trace_parent)
     values ($1, $2, $3, $4, $5, $3 <> 'review', now() + $6 * interval '1 millisecond', $7)`,
    [newId(), conversationId, kind, turnId, storableJson(details), afterMs, currentTraceparent()],
  );
}

/** One that has begun is left to settle its calls. */
export async function cancelRenewal(tx: TenantTx, conversationId: string): Promise<void> {
  await tx.rows(`delete from chore where conversation_id = $1 and kind = 'renewal' and lease_until is null`, [
    conversationId,
  ]);
}

/** Those that a turn waits for are outside the limits. A conversation's reviews keep their order, or a correction could come before its fact. */
export async function claimChores(tx: TenantTx, leaseMs: number, limit: number): Promise<Chore[]> {
  const [, chores] = await Promise.all([
    lockClaims(tx),
    tx.rows<Chore>(
      `with heads as materialized (
         select distinct on (conversation_id, kind) id,
           holds_turns and exists (select from turn where conversation_id = k.conversation_id and ended_at is null) as is_awaited
         from chore k
         where due_at <= now() and not exists (
             select from chore where conversation_id = k.conversation_id and (
               (lease_until > now() and k.kind in (kind, 'erasure')) or (kind = 'erasure' and k.kind <> 'erasure' and due_at <= now())
               or (kind = 'review' and k.kind = 'review' and id < k.id)))
           and (kind = 'review' or not exists (select from turn where conversation_id = k.conversation_id and status in ('running', 'waiting')))
         order by conversation_id, kind, id
       ), next as materialized (
         select id from heads where is_awaited union (select id from heads order by id
           limit greatest(0, least($2, ${PER_TENANT} - (select count(*) from chore where lease_until > now()))))
       )
       update chore set lease_until = now() + $1 * interval '1 millisecond', attempts = attempts + 1
       where id = any(array(select id from next))
       returning id, conversation_id as "conversationId", kind, turn_id as "turnId", details, attempts,
         trace_parent as "traceParent"`,
      [leaseMs, limit],
    ),
  ]);
  return chores;
}

/** False if it has passed to another worker, or is no longer wanted. */
export async function keepChore(tx: TenantTx, { id, attempts }: Chore, leaseMs: number): Promise<boolean> {
  const sql = `update chore set lease_until = now() + $3 * interval '1 millisecond'
    where id = $1 and attempts = $2 and lease_until is not null returning 1`;
  return (await tx.rows(sql, [id, attempts, leaseMs])).length > 0;
}

export async function finishChore(tx: TenantTx, { id, turnId }: Chore): Promise<void> {
  await tx.rows(`delete from chore where id = $1 returning pg_notify('${CHANGES}', $2)`, [
    id,
    choresTopic(turnId ?? ''),
  ]);
}

export async function postponeChore(tx: TenantTx, { id, attempts }: Chore, afterMs: number): Promise<void> {
  await tx.rows(
    `update chore set lease_until = null, due_at = now() + $3 * interval '1 millisecond' where id = $1 and attempts = $2`,
    [id, attempts, afterMs],
  );
}

export async function isUnderReview(tx: TenantTx, conversationId: string, turnId: string): Promise<boolean> {
  const sql = `select from chore where conversation_id = $1 and turn_id = $2 and kind = 'review'`;
  return (await tx.rows(sql, [conversationId, turnId])).length > 0;
}
