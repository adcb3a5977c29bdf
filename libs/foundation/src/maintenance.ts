import { runMigrations as migrateQueue } from 'bullmq';
import pg from 'pg';
import { DataSource, type MigrationInterface } from 'typeorm';
import { CodedError } from './errors.js';
import { deriveKey } from './hashing.js';

export type Migration = new () => MigrationInterface;

/** The login that the apps use where the operator has not made one. Roles are shared by a server, so it is named after the database. */
export function servingUrl(maintenanceUrl: string, masterKey: Buffer): string {
  const url = new URL(maintenanceUrl);
  url.pathname = url.pathname.length > 1 ? url.pathname : url.username;
  url.username = `${url.pathname.slice(1, 55)}_serving`;
  url.password = deriveKey(masterKey, 'database login').toString('hex');
  url.searchParams.delete('user');
  url.searchParams.delete('password');
  return url.href;
}

/** Brings roles and tables up to date, under a lock. Needs the database's owner, and no superuser. */
export async function migrate(
  maintenanceUrl: string,
  migrations: Migration[],
  loginToCreate: string | undefined,
): Promise<void> {
  const owner = new pg.Client({ connectionString: maintenanceUrl, connectionTimeoutMillis: 10_000 });
  await owner.connect().catch((cause: Error) => {
    throw new CodedError(
      'database_unreachable',
      `Could not sign in to the database of DATABASE_URL: ${cause.message}`,
      { cause },
    );
  });
  try {
    await owner.query(`select pg_advisory_lock(hashtext('workmate migrations'))`);
    await ensureRoles(owner, loginToCreate).catch((cause: Error) => {
      throw new CodedError(
        'database_roles',
        `Could not set up Workmate's database roles: ${cause.message}. ` +
          'Give the login of DATABASE_URL the CREATEROLE attribute, or make the roles as docs/install.md shows.',
        { cause },
      );
    });
    await migrateTables(maintenanceUrl, migrations);
    // BullMQ makes a sequence for each queue as it runs.
    await owner.query(`create schema if not exists bullmq;
      grant usage, create on schema bullmq to workmate_app;
      alter default privileges in schema bullmq grant all on tables to workmate_app;
      alter default privileges in schema bullmq grant all on sequences to workmate_app`);
    await migrateQueue(owner);
  } finally {
    await owner.end();
  }
}

async function ensureRoles(owner: pg.Client, loginUrl: string | undefined): Promise<void> {
  const ensure = async (role: string, attributes: string): Promise<void> => {
    const { rowCount } = await owner.query('select from pg_roles where rolname = $1', [role]);
    if (rowCount === 0) await owner.query(`create role ${pg.escapeIdentifier(role)} ${attributes}`);
  };
  await ensure('workmate_app', 'nologin');
  await ensure('workmate_lookup', 'nologin');
  const { rowCount: isMember } = await owner.query(`select where pg_has_role('workmate_lookup', 'usage')`);
  if (!isMember) await owner.query('grant workmate_lookup to current_user');
  if (!loginUrl) return;

  const { username, password, pathname } = new URL(loginUrl);
  const login = pg.escapeIdentifier(decodeURIComponent(username));
  const database = pg.escapeIdentifier(decodeURIComponent(pathname.slice(1)));
  await ensure(decodeURIComponent(username), 'login in role workmate_app');
  // Another installation on this server has the role workmate_app too, and must not get in.
  await owner.query(`alter role ${login} password ${pg.escapeLiteral(password)};
    revoke connect on database ${database} from public;
    grant connect on database ${database} to ${login}`);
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
    const applied = await source.query<{ name: string }[]>('select name from migration');
    const unknown = applied.find(({ name }) => !migrations.some((migration) => migration.name === name));
    if (unknown) {
      throw new CodedError(
        'schema_too_new',
        `The database was migrated by a newer Workmate (${unknown.name}). Run that version or a later one.`,
      );
    }
  } finally {
    await source.destroy();
  }
}
