import { runMigrations as migrateQueue } from 'bullmq';
import pg from 'pg';
import { DataSource, type MigrationInterface } from 'typeorm';
import { CodedError } from './errors.js';
import { deriveKey } from './hashing.js';

export type Migration = new () => MigrationInterface;

/**
 * The login that the apps use where the operator has not made one. Name and password both come from the master key,
 * so a start with another key cannot lock a running installation out.
 */
export function servingUrl(maintenanceUrl: string, masterKey: Buffer): string {
  const url = new URL(maintenanceUrl);
  if (url.pathname.length <= 1) url.pathname = url.username;
  [url.username, url.password] = ['', ''];
  url.searchParams.set(
    'user',
    `workmate_serving_${deriveKey(masterKey, `login for ${url.pathname}`).toString('hex', 0, 6)}`,
  );
  url.searchParams.set('password', deriveKey(masterKey, 'database password').toString('hex'));
  return url.href;
}

/** Brings roles and tables up to date, under a lock. Needs the database's owner, and no superuser. */
export async function migrate(
  maintenanceUrl: string,
  migrations: Migration[],
  loginToCreate: string | undefined,
): Promise<void> {
  const owner = new pg.Client({ connectionString: maintenanceUrl, connectionTimeoutMillis: 10_000 });
  await owner.connect().catch((cause: NodeJS.ErrnoException) => {
    throw new CodedError(
      'database_unreachable',
      `Could not sign in to the database of DATABASE_URL: ${cause.message || cause.code}`,
      { cause },
    );
  });
  try {
    await owner.query(`select pg_advisory_lock(hashtext('workmate migrations'))`);
    // Before anything is changed, as a version that has both more and fewer must not be touched.
    const { rowCount: isBegun } = await owner.query(`select where to_regclass('migration') is not null`);
    if (isBegun) await notYetApplied(owner, migrations);
    await ensureRoles(owner, loginToCreate).catch((cause: Error) => {
      throw new CodedError(
        'database_roles',
        `Could not set up Workmate's database roles: ${cause.message}. ` +
          'The login of DATABASE_URL needs CREATEROLE, and ADMIN on workmate_app and workmate_lookup if they exist. See docs/install.md.',
        { cause },
      );
    });
    // BullMQ makes a sequence for each queue as it runs.
    await owner.query(`create schema if not exists bullmq;
      grant usage, create on schema bullmq to workmate_app;
      alter default privileges in schema bullmq grant all on tables to workmate_app;
      alter default privileges in schema bullmq grant all on sequences to workmate_app`);
    await migrateQueue(owner);
    // Last, as replicas that are waiting start when they find the last migration.
    await migrateTables(maintenanceUrl, migrations);
    await owner.query('grant select on migration to workmate_app');
  } finally {
    await owner.end();
  }
}

async function ensureRoles(owner: pg.Client, loginUrl: string | undefined): Promise<void> {
  const lacks = async (role: string): Promise<boolean> =>
    (await owner.query('select from pg_roles where rolname = $1', [role])).rowCount === 0;
  for (const role of ['workmate_app', 'workmate_lookup'])
    if (await lacks(role)) await owner.query(`create role ${role} nologin`);
  const { rowCount: isMember } = await owner.query(`select where pg_has_role('workmate_lookup', 'usage')`);
  if (!isMember) await owner.query('grant workmate_lookup to current_user');
  if (!loginUrl) return;

  const { user = '', password = '' } = Object.fromEntries(new URL(loginUrl).searchParams);
  const [login, database] = [user, owner.database ?? ''].map(pg.escapeIdentifier);
  if (await lacks(user)) {
    // Another installation on this server has the role workmate_app too, and must not get in.
    await owner.query(`create role ${login} login password ${pg.escapeLiteral(password)} in role workmate_app;
      revoke connect on database ${database} from public`);
  }
  await owner.query(`grant connect on database ${database} to ${login}`);
}

async function migrateTables(url: string, migrations: Migration[]): Promise<void> {
  const source = new DataSource({
    type: 'postgres',
    url,
    migrations,
    migrationsTableName: 'migration',
    installExtensions: false,
  });
  await source.initialize();
  try {
    await source.runMigrations({ transaction: 'each' });
  } finally {
    await source.destroy();
  }
}

/** The names of those that the database lacks. Any of Workmate's logins can ask. */
export async function missingMigrations(url: string, migrations: Migration[]): Promise<string[]> {
  const client = new pg.Client({ connectionString: url, connectionTimeoutMillis: 10_000 });
  // The query fails with it too, and a replica that is waiting tries again.
  await client.on('error', () => undefined).connect();
  try {
    return await notYetApplied(client, migrations);
  } finally {
    await client.end();
  }
}

async function notYetApplied(client: pg.Client, migrations: Migration[]): Promise<string[]> {
  const { rows } = await client.query<{ name: string }>('select name from migration');
  const [known, applied] = [new Set(migrations.map(({ name }) => name)), new Set(rows.map(({ name }) => name))];
  const [unknown] = applied.difference(known);
  if (!unknown) return [...known.difference(applied)];
  throw new CodedError(
    'schema_too_new',
    `The database was migrated by a newer Workmate (${unknown}). Run that version or a later one.`,
  );
}
