import { hash } from 'node:crypto';
import type { Description } from '#libs/runtimes';
import type { TenantTx } from '#libs/tenancy';

export const RUNTIME_PREFIX = 'connector-';
/** The replica that holds a socket says so this often, and counts as gone after three times that. */
export const PRESENCE_MS = 5000;

export interface Connector {
  id: string;
  /** What a bot's `runtime` is set to. */
  runtime: string;
  botId: string;
  bot: string;
  /** It is its bot's runtime now. */
  isSeated: boolean;
  ownerId: string;
  ownerName: string;
  /** Null until its code has been used. */
  description: Description | null;
  codeExpiresAt: Date;
  isShared: boolean;
  socketId: string | null;
  relayAddress: string | null;
  isOnline: boolean;
  seenAt: Date | null;
}

export const hashOf = (secret: string): Buffer => hash('sha256', secret, 'buffer');

/** Notified when it has been removed, or has a new socket. */
export const connectorTopic = (id: string): string => `connector ${id}`;

/** One whose owner has left the company is gone with them. `condition` is constant SQL over `c`. */
export function selectConnectors(tx: TenantTx, condition: string, values: unknown[]): Promise<Connector[]> {
  const runtime = `'${RUNTIME_PREFIX}' || right(c.id::text, 12)`;
  return tx.rows<Connector>(
    `select c.id, ${runtime} as runtime, c.bot_id as "botId", b.slug as bot, r.settings->>'runtime' = ${runtime} as "isSeated",
       owner_id as "ownerId", m.name as "ownerName", description, code_expires_at as "codeExpiresAt", is_shared as "isShared",
       socket_id as "socketId", relay_address as "relayAddress", c.seen_at as "seenAt",
       socket_id is not null and c.seen_at > now() - interval '${3 * PRESENCE_MS} milliseconds' as "isOnline"
     from connector c join member m on m.id = owner_id and m.status <> 'removed' join bot b on b.id = c.bot_id
       join bot_revision r on r.bot_id = b.id and r.revision = b.revision
     where ${condition} order by c.id`,
    values,
  );
}
