import type pg from 'pg';
import { column, connectedApps, withConnection } from '../database.js';
import { counted } from '../counted.js';
import { fingerprintOf, type Key, tryMasterKey } from '../master-key.js';
import { failure, fine, listed, type Result, skipped, warning } from './checkup.js';

const OLDEST_VERSION = 15;
/** What one more API or worker can take: its pool, the queue's, and those that listen. */
const CONNECTIONS_PER_REPLICA = 17;

export async function checkServer(db: pg.Client): Promise<Result[]> {
  const setting = async (name: string): Promise<string> =>
    (await column(db, 'select current_setting($1)', [name])).join();
  const [version, encoding] = [await setting('server_version'), await setting('server_encoding')];
  const isStandby = (await db.query('select where pg_is_in_recovery()')).rowCount === 1;
  const results: Result[] = [];
  if (parseInt(version) < OLDEST_VERSION)
    results.push(failure(`PostgreSQL ${version} is too old.`, `Upgrade it to ${OLDEST_VERSION} or newer.`));
  if (isStandby) results.push(failure('The server is a read-only standby.', 'Name the primary in the URL.'));
  if (encoding !== 'UTF8')
    results.push(warning(`Its encoding is ${encoding}.`, 'Back it up, and restore into a database made with UTF8.'));
  if ((await setting('fsync')) === 'off')
    results.push(warning('fsync is off, so a power cut can ruin the database.', 'Turn it on in postgresql.conf.'));
  return results.length > 0 ? results : [fine(`PostgreSQL ${version.split(' ')[0]} answers.`)];
}

/** Under the apps' own login, whose rights are the subject. */
export function checkRoles(appUrl: string): Promise<Result[]> {
  return withConnection(appUrl, async (db) => {
    const [login] = await column(db, 'select session_user');
    const [bypassing] = await column(
      db,
      `select rolname from pg_roles where pg_has_role(oid, 'member')
         and (rolsuper or rolbypassrls or rolname = 'workmate_lookup' or oid in (select relowner from pg_class where relrowsecurity))`,
    );
    const ownRole = 'Set WORKMATE_APP_DATABASE_URL to a login whose only role is workmate_app, or unset it.';
    if (bypassing) return [failure(`The apps' login can bypass row-level security, as "${bypassing}".`, ownRole)];
    if ((await db.query(`select where pg_has_role('workmate_app', 'usage')`)).rowCount === 0)
      return [failure(`The apps' login "${login}" lacks the role workmate_app.`, ownRole)];
    const open = await column(
      db,
      `select relname from pg_class c where relnamespace = 'public'::regnamespace and relkind = 'r'
         and has_any_column_privilege(c.oid, 'select') and not (relrowsecurity and relforcerowsecurity)
         and (relname = 'tenant' or exists (select from pg_attribute where attrelid = c.oid and attname = 'tenant_id'))`,
    );
    if (open.length === 0) return [fine(`The apps sign in as ${login}, which row-level security holds.`)];
    const remedy = 'As the owner: alter table NAME enable row level security, force row level security';
    return [failure(listed('Row-level security is not forced on', open), remedy)];
  });
}

export async function checkConnections(db: pg.Client): Promise<Result[]> {
  const { rows } = await db.query<{ used: number; most: number }>(
    `select (select count(*)::int from pg_stat_activity where datname is not null and usename is not null) as used,
       current_setting('max_connections')::int - current_setting('superuser_reserved_connections')::int
         - coalesce(current_setting('reserved_connections', true), '0')::int as most`,
  );
  return rows.map(({ used, most }) => {
    const message = `${used} of ${most} are in use.`;
    return most - used >= CONNECTIONS_PER_REPLICA
      ? fine(message)
      : warning(message, `Raise max_connections: each API and worker can take ${CONNECTIONS_PER_REPLICA}.`);
  });
}

export async function checkMasterKey(db: pg.Client, masterKey: Key): Promise<Result[]> {
  const { opened, closed } = await tryMasterKey(db, masterKey);
  const key = `The key with the fingerprint ${fingerprintOf(masterKey)}`;
  if (opened + closed.length === 0) return [skipped(`${key} has nothing to open yet.`)];
  if (closed.length === 0) return [fine(`${key} opens all that is sealed under it (${counted(opened, 'key')}).`)];
  const remedy =
    opened === 0
      ? 'Give the key that this database was written with, in secrets.json or WORKMATE_MASTER_KEY.'
      : 'These were sealed under another key, or are damaged. Check that all replicas have the same key.';
  return [failure(listed(`${key} does not open the key of`, closed), remedy)];
}

export async function checkProcesses(db: pg.Client): Promise<Result[]> {
  const apps = await connectedApps(db);
  if (apps.length === 2) return [fine('An API and a worker are connected.')];
  if (apps.length === 0) return [warning('Workmate is not running.', 'Start it, if it is meant to run.')];
  const missing = apps.includes('api') ? 'No worker is connected, so no turn runs.' : 'No API is connected.';
  return [failure(missing, 'Start one, or look in its log for why it does not start.')];
}
