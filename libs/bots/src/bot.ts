import type { Tier } from '#libs/agents';
import { notFound } from '#libs/foundation';
import type { Actor } from '#libs/identity';
import type { TenantTx } from '#libs/tenancy';

/** What a revision fixes. */
export interface BotSettings {
  name: string;
  role: string;
  model: string;
  utilityModel: string | null;
  runtime: string;
  /** Whether its agent stays between turns. Without it, as its runtime has it. */
  resident?: boolean;
  tier: Tier;
  /** What runs unasked under the tier `allowlist`. Without it, the default list does. */
  safeCommands?: string[];
  /** False where the bot is to learn nothing by itself. */
  remembers?: boolean;
  /** It can create, change and retire colleagues, for a member who could do that themselves. */
  isChief?: boolean;
  /** When a session is renewed, in place of the defaults. */
  compaction?: { share?: number; tokens?: number; pauseMinutes?: number };
  workspace: string;
}

/** Who may use a bot is no part of a revision: going back to an old one must not let anyone back in. */
export interface BotAccess {
  openToAll: boolean;
  memberIds: string[];
  maintainerIds: string[];
  /** It takes no more work. All that it has done stays readable. */
  isRetired: boolean;
}

/** A bot at one of its revisions. */
export interface Bot extends BotAccess {
  id: string;
  slug: string;
  revision: number;
  workspaceId: string;
  settings: BotSettings;
}

/** `condition` and `revision` are SQL over `b` (the bot) and `r` (its revision). */
export function selectBots(
  tx: TenantTx,
  condition: string,
  parameters: unknown[],
  revision = 'b.revision',
): Promise<Bot[]> {
  return tx.rows<Bot>(
    `select b.id, b.slug, r.revision, b.open_to_all as "openToAll", b.member_ids as "memberIds",
       b.maintainer_ids as "maintainerIds", b.is_retired as "isRetired", r.workspace_id as "workspaceId", r.settings
     from bot b join bot_revision r on r.bot_id = b.id and r.revision = ${revision}
     where ${condition} order by b.id`,
    parameters,
  );
}

export async function botById(tx: TenantTx, id: string, revision?: number): Promise<Bot> {
  const [bot] = await selectBots(tx, 'b.id = $1', [id, revision ?? null], 'coalesce($2, b.revision)');
  if (!bot) throw notFound('bot');
  return bot;
}

/** Its workspace's `main` when the revision was replaced. Undefined for the current one, and where that was not noted. */
export async function lastCommitOf(
  tx: TenantTx,
  { id, revision }: Pick<Bot, 'id' | 'revision'>,
): Promise<string | undefined> {
  const sql = 'select earlier_commit as commit from bot_revision where bot_id = $1 and revision = $2';
  return (await tx.rows<{ commit: string | null }>(sql, [id, revision + 1]))[0]?.commit ?? undefined;
}

export function allBots(tx: TenantTx): Promise<Bot[]> {
  return selectBots(tx, 'true', []);
}

/** To someone who may not see it, a bot does not exist. */
export async function findBot(
  tx: TenantTx,
  actor: Actor,
  slug: string,
  action: 'read' | 'use' | 'update' | 'administer',
): Promise<Bot> {
  const [bot] = await selectBots(tx, 'b.slug = $1', [slug]);
  if (!bot || !actor.can('read', 'Bot', bot)) throw notFound('bot');
  actor.require(action, 'Bot', bot);
  return bot;
}

/** Gives one member another's places on the lists of who may use a bot. */
export async function passOnBots(tx: TenantTx, from: string, to: string): Promise<void> {
  await tx.rows(
    `update bot set member_ids = array(select distinct unnest(array_replace(member_ids, $1, $2))),
       maintainer_ids = array(select distinct unnest(array_replace(maintainer_ids, $1, $2)))
     where $1::uuid = any(member_ids || maintainer_ids)`,
    [from, to],
  );
}

/** Whether everyone who may use `other` may use `bot` too. */
export function isOpenToUsersOf(bot: BotAccess, other: BotAccess): boolean {
  const users = ({ memberIds, maintainerIds }: BotAccess): Set<string> => new Set([...memberIds, ...maintainerIds]);
  return bot.openToAll || (!other.openToAll && users(other).isSubsetOf(users(bot)));
}
