import pg from 'pg';
import { CodedError } from '#libs/foundation';

// For what works on a whole installation, outside the apps.

/** The lock that `migrate` holds. */
export const MIGRATIONS_LOCK = `hashtext('workmate migrations')`;

/** The server's own time limits would end long work, and its own formats need not be another server's. */
export const LONG_WORK_SETTINGS = `set statement_timeout = 0; set lock_timeout = 0; set idle_in_transaction_session_timeout = 0;
  set idle_session_timeout = 0; set datestyle = 'ISO, YMD'; set intervalstyle = postgres; set timezone = 'UTC';
  set extra_float_digits = 3; set client_encoding = 'UTF8';
  select set_config(name, '0', false) from pg_settings where name = 'transaction_timeout'`;

export async function connect(url: string): Promise<pg.Client> {
  const client = new pg.Client({ connectionString: url, connectionTimeoutMillis: 10_000 });
  // A connection that breaks fails its queries too.
  await client
    .on('error', () => undefined)
    .connect()
    .catch(async (cause: NodeJS.ErrnoException) => {
      await client.end();
      const message = `Could not sign in to the database: ${cause.message || cause.code}`;
      throw new CodedError('database_unreachable', message, { cause });
    });
  return client;
}

export async function withConnection<Result>(url: string, work: (db: pg.Client) => Promise<Result>): Promise<Result> {
  const db = await connect(url);
  try {
    return await work(db);
  } finally {
    await db.end();
  }
}

/** The first column of each row. */
export async function column(db: pg.Client, sql: string, values: unknown[] = []): Promise<string[]> {
  return (await db.query<[string]>({ text: sql, values, rowMode: 'array' })).rows.map(([first]) => first);
}

export async function hasTable(db: pg.Client, name: string): Promise<boolean> {
  return (await db.query('select where to_regclass($1) is not null', [name])).rowCount === 1;
}

export async function appliedMigrations(db: pg.Client): Promise<string[]> {
  return (await hasTable(db, 'migration')) ? column(db, 'select name from migration order by timestamp') : [];
}

export function tenantIds(db: pg.Client): Promise<string[]> {
  return column(db, 'select tenant_ids(null, null)');
}

/**
 * Row-level security holds for the owner too, so this opens a tenant's rows. It does not close the others': the owner
 * has the look-ups' policies as well, and each query has to name its tenant.
 */
export async function enterTenant(db: pg.Client, tenantId: string): Promise<void> {
  await db.query(`select set_config('app.tenant_id', $1, false)`, [tenantId]);
}

export async function connectedApps(db: pg.Client): Promise<('api' | 'worker')[]> {
  // Inside a transaction the view would show what it showed first.
  await db.query('select pg_stat_clear_snapshot()');
  const names = await column(db, 'select application_name from pg_stat_activity where datname = current_database()');
  return (['api', 'worker'] as const).filter((app) => names.includes(`workmate-${app}`));
}
