import type pg from 'pg';
import { CodedError } from '#libs/foundation';
import { filledAmong, isOwn, ownTables } from '../backup/tables.js';
import { appliedMigrations, column, connectedApps, tenantIds } from '../database.js';

/** These have rows after a migration or a start that nobody has used. */
const FILLED_BY_ITSELF = ['attempt', 'installation', 'invoicing', 'operator_credential', 'replica'];

/** A database that is migrated counts as empty, as long as it holds nothing that anyone has made. */
export async function refuseUsedDatabase(db: pg.Client): Promise<void> {
  if ((await connectedApps(db)).length > 0)
    throw new CodedError(
      'still_running',
      'An API or a worker is connected to the database. Stop them all first. Nothing was restored.',
    );
  const tables = await ownTables(db);
  const isMigrated = (await appliedMigrations(db)).length > 0;
  const shared = tables.filter(({ name, tenantColumn }) => !tenantColumn && !FILLED_BY_ITSELF.includes(name));
  const [filled] = isMigrated ? await filledAmong(db, shared) : tables;
  const hasTenants = isMigrated && (await tenantIds(db)).length > 0;
  if (!filled && !hasTenants) return;
  const what = hasTenants ? 'companies' : `${isMigrated ? 'rows in ' : ''}the table "${filled?.name}"`;
  throw new CodedError(
    'database_not_empty',
    `The database has ${what}, and a restore replaces nothing. Give it a new database, or a new data folder.`,
  );
}

/** Takes back all migrations. The schema itself stays, as a managed database may not give it to this login. */
export async function unmigrate(db: pg.Client): Promise<void> {
  const relations = (kind: string, word: string): string =>
    `select format('drop ${word} if exists %s cascade', oid::regclass) from pg_class c
     where relkind = '${kind}' and relname not in ('migration', 'migration_id_seq') and ${isOwn('c.oid', 'relnamespace', 'relowner')}`;
  const listings = [
    `select format('drop routine if exists %s cascade', oid::regprocedure) from pg_proc p
     where ${isOwn('p.oid', 'pronamespace', 'proowner')}`,
    relations('r', 'table'),
    relations('v', 'view'),
    relations('S', 'sequence'),
    `select format('drop type if exists %s cascade', oid::regtype) from pg_type t
     where typtype in ('d', 'e') and ${isOwn('t.oid', 'typnamespace', 'typowner')}`,
  ];
  for (const listing of listings) for (const drop of await column(db, listing)) await db.query(drop);
  await db.query('delete from migration');
}
