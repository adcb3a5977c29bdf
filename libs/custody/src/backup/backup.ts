import type { Writable } from 'node:stream';
import type pg from 'pg';
import { CodedError, type Migration, missingMigrations } from '#libs/foundation';
import {
  appliedMigrations,
  hasTable,
  LONG_WORK_SETTINGS,
  MIGRATIONS_LOCK,
  tenantIds,
  withConnection,
} from '../database.js';
import { fingerprintOf, type Key, tryMasterKey } from '../master-key.js';
import { ArchiveWriter } from './archive-writer.js';
import { FileCopier } from './files.js';
import { BACKUP, MANIFEST, type Manifest, SUMMARY, type Summary } from './format.js';
import { type Holdings, holdingsOf, readMarks } from './holdings.js';
import { ownTables, sequenceValues, writeTables } from './tables.js';

/** An installation, as its operator reaches it. */
export interface Site {
  /** Of the login that owns the tables. */
  databaseUrl: string;
  dataFolder: string;
  masterKey: Key;
  /** All that this version has. */
  migrations: Migration[];
}

/** Writes the database as it is at one moment, and the files that go with that. The apps need not stop, and wait for nothing. */
export function writeBackup(
  site: Site,
  output: Writable,
  { includesKey, signal }: { includesKey: boolean; signal: AbortSignal },
): Promise<Summary> {
  return withConnection(site.databaseUrl, (db) =>
    ArchiveWriter.write(output, signal, async (archive) => {
      await db.query(LONG_WORK_SETTINGS);
      const { holdings, rows } = await writeDatabase(db, archive, site, includesKey);
      const files = new FileCopier(archive, site.dataFolder);
      for (const each of holdings) await files.copyTenant(each);
      await files.copyRuntimes();

      const deletions = (await deletionsIn(db)).filter(({ id }) => holdings.some(({ tenantId }) => tenantId === id));
      const missingWorkspaces = files.tally.missingWorkspaces.filter(
        ({ tenantId }) => !deletions.some(({ id }) => id === tenantId),
      );
      if (missingWorkspaces.length > 0 && files.tally.workspaces === 0)
        throw new CodedError(
          'wrong_data_folder',
          `${site.dataFolder} holds none of this database's repositories. Name the folder that Workmate runs on with --data.`,
        );
      const summary: Summary = { tenants: holdings.length, rows, deletions, ...files.tally, missingWorkspaces };
      await archive.addChecked(SUMMARY, Buffer.from(JSON.stringify(summary)));
      return summary;
    }),
  );
}

async function writeDatabase(
  db: pg.Client,
  archive: ArchiveWriter,
  { databaseUrl, dataFolder, masterKey, migrations: known }: Site,
  includesKey: boolean,
): Promise<{ holdings: Holdings[]; rows: number }> {
  // Keeps a migration, and a rotation of the key, from running under the snapshot.
  await db.query(`select pg_advisory_lock_shared(${MIGRATIONS_LOCK})`);
  const migrations = await appliedMigrations(db);
  if (migrations.length === 0) throw new CodedError('not_migrated', 'The database holds no Workmate to back up.');
  await missingMigrations(databaseUrl, known);
  const tables = await ownTables(db);
  if (!tables.some(({ name }) => name === 'tenant'))
    throw new CodedError('not_the_owner', "The login of DATABASE_URL has to be the one that owns Workmate's tables.");
  const { opened, closed } = await tryMasterKey(db, masterKey);
  if (opened === 0 && closed.length > 0)
    throw new CodedError(
      'wrong_master_key',
      'The master key is not the one that this database was written with, so a restore could not tell the right one.',
    );

  const marks = await readMarks(dataFolder, await tenantIds(db));
  await db.query('begin isolation level repeatable read, read only');
  const ids = await tenantIds(db);
  const [began] = (await db.query<{ at: Date }>('select now() as at')).rows;
  const holdings: Holdings[] = [];
  for (const id of ids) holdings.push(await holdingsOf(db, dataFolder, id, marks));
  const manifest: Manifest = {
    ...BACKUP,
    madeAt: (began?.at ?? new Date()).toISOString(),
    keyFingerprint: fingerprintOf(masterKey),
    ...(includesKey && { masterKey: masterKey.toString('base64') }),
    migrations,
    tables: Object.fromEntries(tables.map(({ name, columns }) => [name, columns])),
    sequences: await sequenceValues(db),
  };
  await archive.addChecked(MANIFEST, Buffer.from(JSON.stringify(manifest)));
  // Invoices outlive their tenants.
  const owners = new Set([...ids, ...(await deletionsIn(db)).map(({ id }) => id)]);
  const rows = await writeTables(db, archive, tables, [...owners]);
  await db.query(`commit; select pg_advisory_unlock_shared(${MIGRATIONS_LOCK})`);
  return { holdings, rows };
}

/** The database may be an earlier version's, as before an upgrade. */
async function deletionsIn(db: pg.Client): Promise<Summary['deletions']> {
  if (!(await hasTable(db, 'deletion'))) return [];
  return (await db.query<Summary['deletions'][number]>('select id, requested_by as "requestedBy" from deletion')).rows;
}
