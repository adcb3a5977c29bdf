import { CHANGES } from '#libs/foundation';
import type { TenantTx } from '#libs/tenancy';
import type { OwnSettings } from '../room-settings.js';
import type { App, Credentials, Problem } from './port.js';

/** Notified when a channel needs a replica's attention. */
export const CHANNELS_TOPIC = 'channels';

/** A socket can be mute for this long before that is noticed, and clocks differ. */
export const GAP_MARGIN = `interval '3 minutes'`;

/** A bot's own app on a platform. */
export interface Channel extends Pick<Credentials, 'platform' | 'transport'> {
  id: string;
  botId: string;
  sealedCredentials: Buffer;
  app: App;
  /** For all its rooms, where they set nothing themselves. */
  settings: OwnSettings;
  /** As of the last check, and what calls have run into since. `isFatal` ones keep it from working at all. */
  problems: (Problem & { isFatal?: boolean })[];
  isConnected: boolean;
  connectionProblem: Problem | null;
  listensSince: Date;
  isCheckDue: boolean;
}

export interface Health {
  status: 'ok' | 'connecting' | 'impaired' | 'down';
  problems: Problem[];
}

export function selectChannels(tx: TenantTx, condition: string, values: unknown[]): Promise<Channel[]> {
  return tx.rows<Channel>(
    `select id, bot_id as "botId", platform, transport, sealed_credentials as "sealedCredentials", app, settings, problems,
       is_connected and exists (select from replica where replica.id = holder and alive_until > now()) as "isConnected",
       connection_problem as "connectionProblem", listens_since as "listensSince", check_due_at < now() as "isCheckDue"
     from channel where removed_at is null and ${condition}`,
    values,
  );
}

/** The SQL function `channels_in_health` has to say the same. */
export function healthOf({ transport, problems, isConnected, connectionProblem }: Channel): Health {
  const isFatal = problems.some((problem) => problem.isFatal);
  if (isFatal) return { status: 'down', problems };
  if (transport === 'webhook' || isConnected) return { status: problems.length > 0 ? 'impaired' : 'ok', problems };
  return connectionProblem
    ? { status: 'down', problems: [connectionProblem, ...problems] }
    : { status: 'connecting', problems };
}

export function credentialsContext(channelId: string): string {
  return `channel ${channelId}`;
}

/** Messages since then may have been missed, and will be fetched by the replica that holds the channel. */
export async function markGap(tx: TenantTx, channelId: string, since = new Date()): Promise<void> {
  await tx.rows(
    `update channel set gap_since = least(gap_since, least($2, now()) - ${GAP_MARGIN}), gap_noticed_at = clock_timestamp()
     where id = $1 returning pg_notify('${CHANGES}', '${CHANNELS_TOPIC}')`,
    [channelId, since],
  );
}

export async function addProblem(tx: TenantTx, channelId: string, problem: Channel['problems'][number]): Promise<void> {
  await tx.rows(
    `update channel set problems = problems || $2::jsonb, check_due_at = least(check_due_at, now() + interval '10 minutes')
     where id = $1 and not problems @> jsonb_build_array(jsonb_build_object('code', $3::text))`,
    [channelId, JSON.stringify([problem]), problem.code],
  );
}

/** Whether an author with these keys is the app of one of the company's bots. */
export async function isOwnApp(tx: TenantTx, keys: string[]): Promise<boolean> {
  const sql = `select from channel where removed_at is null
    and array[app->'ids'->>'user', app->'ids'->>'bot', app->'ids'->>'app'] && $1::text[] limit 1`;
  return (await tx.rows(sql, [keys.flatMap((key) => key.split(':'))])).length > 0;
}
