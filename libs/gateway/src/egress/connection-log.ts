import { v7 as newId } from 'uuid';
import { z } from 'zod';
import { type Page, pageOf, type PageRequest } from '#libs/foundation';
import type { TenantTx } from '#libs/tenancy';
import type { Destination } from './hosts.js';

const KEPT_DAYS = 90;
/** Twice what a turn can add, so pruning keeps up. */
const PRUNED_AT_ONCE = 10_000;

export const Permit = z.enum(['listed', 'approved', 'granted']);
export type Permit = z.infer<typeof Permit>;

export const Objection = z.enum([
  'unlisted',
  'denied',
  'unanswered',
  'too_many_hosts',
  'read_only',
  'private_address',
  'not_granted',
  'policy',
  'bad_request',
]);
export type Objection = z.infer<typeof Objection>;

/** `failed` was allowed, but the server could not be reached or broke off. */
export const Outcome = z.enum(['allowed', 'refused', 'failed']);

export interface NewConnection extends Destination {
  /** The slug of the integration that it is a call to. */
  integration?: string;
}

export interface Ending {
  outcome: z.infer<typeof Outcome>;
  reason: Permit | Objection;
  sent: number;
  received: number;
}

export interface ConnectionRecord extends Destination, Ending {
  id: string;
  bot: string;
  turnId: string;
  integration: string | null;
  startedAt: Date;
  endedAt: Date | null;
}

export interface ConnectionFilter {
  botId?: string | undefined;
  turnId?: string | undefined;
  outcome?: Ending['outcome'] | undefined;
  host?: string | undefined;
}

/** Resolves with its id. One that is refused has ended already. */
export async function addConnection(
  tx: TenantTx,
  by: { botId: string; turnId: string },
  { host, port, integration }: NewConnection,
  outcome: 'allowed' | 'refused',
  reason: Ending['reason'],
): Promise<string> {
  const id = newId();
  await tx.rows(
    `insert into connection (id, bot_id, turn_id, host, port, integration, outcome, reason, ended_at)
     values ($1, $2, $3, $4, $5, $6, $7, $8, case when $7 = 'refused' then now() end)`,
    [id, by.botId, by.turnId, host, port, integration, outcome, reason],
  );
  return id;
}

export async function endConnection(tx: TenantTx, id: string, ending: Ending): Promise<void> {
  await tx.rows(
    'update connection set outcome = $2, reason = $3, sent = $4, received = $5, ended_at = now() where id = $1',
    [id, ending.outcome, ending.reason, ending.sent, ending.received],
  );
}

export async function pruneConnections(tx: TenantTx): Promise<void> {
  await tx.rows(
    `delete from connection where id in (
       select id from connection where started_at < now() - $1 * interval '1 day' limit $2 for update skip locked)`,
    [KEPT_DAYS, PRUNED_AT_ONCE],
  );
}

/** Newest first. */
export async function readConnections(
  tx: TenantTx,
  { botId, turnId, outcome, host }: ConnectionFilter,
  { after, limit }: PageRequest,
): Promise<Page<ConnectionRecord>> {
  const rows = await tx.rows<ConnectionRecord>(
    `select id, (select slug from bot where id = bot_id) as bot, turn_id as "turnId", host, port, integration, outcome,
       reason, sent::float8, received::float8, started_at as "startedAt", ended_at as "endedAt"
     from connection
     where ($1::uuid is null or bot_id = $1) and ($2::uuid is null or turn_id = $2) and ($3::text is null or outcome = $3)
       and ($4::text is null or strpos(host, $4) > 0) and ($5::uuid is null or id < $5)
     order by id desc limit $6`,
    [botId, turnId, outcome, host, after, limit + 1],
  );
  return pageOf(rows, limit);
}
