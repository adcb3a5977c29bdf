import type pg from 'pg';
import { type Channel, healthOf } from '#libs/conversations';
import { GitError, StoredWorkspace } from '#libs/workspaces';
import { counted } from '../counted.js';
import { column, enterTenant, tenantIds } from '../database.js';
import { failure, fine, listed, type Result, warning } from './checkup.js';

// These name companies, bots and ids, and nothing that anyone has said.

/** Of each tenant that is not being deleted. `sql` gets its id as $1. */
async function ofEachTenant<Row extends object>(
  db: pg.Client,
  sql: string,
): Promise<(Row & { tenantId: string; company: string })[]> {
  const found: (Row & { tenantId: string; company: string })[] = [];
  for (const tenantId of await tenantIds(db)) {
    await enterTenant(db, tenantId);
    const { rows } = await db.query<Row>(sql, [tenantId]);
    if (rows.length === 0) continue;
    const living = 'select slug from tenant where id = $1 and not exists (select from deletion where id = $1)';
    for (const company of await column(db, living, [tenantId]))
      for (const row of rows) found.push({ ...row, tenantId, company });
  }
  return found;
}

export async function checkRepositories(db: pg.Client, dataFolder: string): Promise<Result[]> {
  const workspaces = await ofEachTenant<{ id: string; slug: string; holds: [string, string, string][] }>(
    db,
    `select id, slug, (select coalesce(json_agg(json_build_array(id, conversation_id, commit)), '[]') from hold
       where tenant_id = $1 and workspace_id = w.id and status = 'held') as holds
     from workspace w where tenant_id = $1 order by slug`,
  );
  const broken: string[] = [];
  const note =
    (what: string) =>
    (error: unknown): void => {
      if (!(error instanceof GitError)) throw error;
      broken.push(`${what}: ${error.stderr.trim().split('\n')[0]}`);
    };
  for (const { tenantId, company, id, slug, holds } of workspaces) {
    const stored = new StoredWorkspace(dataFolder, tenantId, id);
    await stored.repository.requireWhole('refs/heads/main').catch(note(`${company}/${slug}`));
    for (const [holdId, conversationId, commit] of holds)
      await stored
        .repositoryOf(conversationId)
        .requireWhole(commit)
        .catch(note(`${company}/${slug}, hold ${holdId}`));
  }
  const holds = workspaces.reduce((sum, each) => sum + each.holds.length, 0);
  if (broken.length === 0)
    return [fine(`${counted(workspaces.length, 'workspace')} and ${counted(holds, 'hold')} can be read.`)];
  const remedy = `Check that ${dataFolder} is this database's data folder, and that this user can read it. If files are lost, restore a backup.`;
  return [failure(listed('These cannot be read', broken), remedy)];
}

export async function checkTurns(db: pg.Client): Promise<Result[]> {
  const open = await ofEachTenant<{ id: string; isAbandoned: boolean; isUnclaimed: boolean; isLate: boolean }>(
    db,
    `select id, coalesce(lease_until < now() - interval '1 minute', false) as "isAbandoned",
       status = 'queued' and created_at < now() - interval '5 minutes'
         and not exists (select from turn where tenant_id = $1 and (status in ('running', 'waiting') or ended_at > now() - interval '1 minute'))
         and not exists (select from chore where tenant_id = $1 and lease_until > now()) as "isUnclaimed",
       status = 'queued' and created_at < now() - interval '30 minutes' as "isLate"
     from turn where tenant_id = $1 and ended_at is null and not exists (select from tenant where id = $1 and suspended)
     order by position`,
  );
  const { stuck, late } = Object.groupBy(open, (turn) =>
    turn.isAbandoned || turn.isUnclaimed ? 'stuck' : turn.isLate ? 'late' : 'moving',
  );
  const named = (turns: typeof open): string[] => turns.map(({ company, id }) => `${company}: ${id}`);
  const results: Result[] = [];
  if (stuck)
    results.push(
      failure(
        listed('No worker takes these up', named(stuck)),
        "Start a worker, or look for these ids in the workers' log.",
      ),
    );
  if (late)
    results.push(
      warning(
        listed('These have waited for over 30 minutes', named(late)),
        "Raise the company's concurrentTurns, or add a worker.",
      ),
    );
  return results.length > 0 ? results : [fine(`None is stuck; ${open.length} open.`)];
}

export async function checkDeliveries(db: pg.Client): Promise<Result[]> {
  const troubles = await ofEachTenant<{ bot: string; state: string; code: string | null; count: number }>(
    db,
    `select b.slug as bot, d.problem->>'code' as code, count(*)::int,
       case when d.status <> 'pending' then 'lost' when d.problem is null and not exists (
         select from delivery where tenant_id = $1 and channel_id = d.channel_id and chat = d.chat
           and held_until > now() - interval '1 minute') then 'stuck' else 'late' end as state
     from delivery d join channel c on (c.tenant_id, c.id) = ($1, d.channel_id) join bot b on (b.tenant_id, b.id) = ($1, c.bot_id)
     where d.tenant_id = $1 and c.removed_at is null and ((d.status = 'pending' and queued_at < now() - interval '5 minutes')
       or (d.status in ('failed', 'refused') and queued_at > now() - interval '1 day'))
     group by bot, code, state order by bot, code`,
  );
  const { stuck, late, lost } = Object.groupBy(troubles, ({ state }) => state);
  const named = (groups: typeof troubles): string[] =>
    groups.map(({ company, bot, count, code }) => `${company}/${bot}: ${count}${code ? ` (${code})` : ''}`);
  const results: Result[] = [];
  if (stuck)
    results.push(failure(listed('Nothing sends these replies', named(stuck)), 'Start a worker, or look in its log.'));
  if (late)
    results.push(
      warning(
        listed('These replies have waited for over 5 minutes', named(late)),
        'They are tried again for a day. Check that the platform can be reached from the workers.',
      ),
    );
  if (lost)
    results.push(
      warning(
        listed('These replies were given up in the last day', named(lost)),
        "The company's admins see why in the console, and can send them again.",
      ),
    );
  return results.length > 0 ? results : [fine('None is stuck, and none was given up in the last day.')];
}

/** As the API last found them; no platform is called. They are the companies' own to mend, so none is a failure. */
export async function checkChannels(db: pg.Client): Promise<Result[]> {
  const channels = await ofEachTenant<Channel & { bot: string }>(
    db,
    `select (select slug from bot where tenant_id = $1 and id = bot_id) as bot, platform, transport, problems,
       is_connected and exists (select from replica where replica.id = holder and alive_until > now()) as "isConnected",
       connection_problem as "connectionProblem"
     from channel where tenant_id = $1 and removed_at is null order by bot`,
  );
  const unwell = channels.flatMap((channel) => {
    const { status, problems } = healthOf(channel);
    const why = problems.length > 0 ? ` (${problems.map(({ code }) => code).join(', ')})` : '';
    return status === 'ok' ? [] : [`${channel.company}/${channel.bot} on ${channel.platform}: ${status}${why}`];
  });
  if (unwell.length === 0) return [fine(`None has a problem; ${channels.length} in all.`)];
  const remedy = "Tell the company's admins: the bot's page in the console says what to change on the platform.";
  return [warning(listed('These are not healthy', unwell), remedy)];
}
