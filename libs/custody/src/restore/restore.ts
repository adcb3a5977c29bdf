import type pg from 'pg';
import { DataSource, type QueryRunner } from 'typeorm';
import { CodedError, migrate, type Migration, missingMigrations, parseJson } from '#libs/foundation';
import type { Site } from '../backup/backup.js';
import { FILES, type Manifest, SUMMARY, Summary, TABLES } from '../backup/format.js';
import { appliedMigrations, enterTenant, LONG_WORK_SETTINGS, MIGRATIONS_LOCK, withConnection } from '../database.js';
import { fingerprintOf, type Key } from '../master-key.js';
import { damaged, type Entry, type OpenBackup } from './archive-reader.js';
import { refuseUsedDatabase, unmigrate } from './empty-database.js';
import { Loading } from './loading.js';
import { settle } from './settling.js';
import { refuseUsedFolder, Staging } from './staging.js';

export interface RestoreOptions {
  /** The apps' login, unless the operator has made one. */
  loginToCreate: string | undefined;
  /** Channels fetch and answer what was said since the backup. */
  catchesUp: boolean;
  /** Has to put the master key where the next start finds it. */
  beforeCommit: () => void;
}

export interface Restored extends Summary {
  skippedTables: string[];
  keptRuntimes: string[];
}

/** What can be said against a backup from its manifest alone. */
export function refuseUnfitBackup(manifest: Manifest, masterKey: Key, migrations: Migration[]): void {
  const unknown = manifest.migrations.find((name) => !migrations.some((known) => known.name === name));
  if (unknown)
    throw new CodedError(
      'backup_too_new',
      `The backup was made by a newer Workmate (${unknown}). Restore it with that version or a later one.`,
    );
  if (fingerprintOf(masterKey) !== manifest.keyFingerprint)
    throw new CodedError(
      'wrong_master_key',
      `The backup needs the master key with the fingerprint ${manifest.keyFingerprint}, and this one has ${fingerprintOf(masterKey)}. ` +
        'Give the key that was in use when it was made. Nothing was restored.',
    );
}

/** Into an empty installation, and in one transaction: the backup's own schema, its rows, and then this version's migrations. */
export async function restoreBackup(site: Site, backup: OpenBackup, options: RestoreOptions): Promise<Restored> {
  const { databaseUrl, dataFolder, migrations } = site;
  refuseUnfitBackup(backup.manifest, site.masterKey, migrations);
  const applied = await withConnection(databaseUrl, async (db) => {
    await db.query(`select pg_advisory_lock(${MIGRATIONS_LOCK})`);
    const names = await appliedMigrations(db);
    if (names.length > 0) await missingMigrations(databaseUrl, migrations);
    await refuseUsedDatabase(db);
    await refuseUsedFolder(dataFolder);
    // The queue holds only wake-ups, and parts of it may belong to the login of another master key.
    await db.query('drop schema if exists bullmq cascade');
    return names;
  });
  const own = migrations.filter(({ name }) => backup.manifest.migrations.includes(name));
  const present = migrations.filter((each) => own.includes(each) || applied.includes(each.name));
  await migrate(databaseUrl, present, options.loginToCreate);

  const source = await new DataSource({ type: 'postgres', url: databaseUrl, installExtensions: false }).initialize();
  const runner = source.createQueryRunner();
  try {
    const db = (await runner.connect()) as pg.Client;
    await db.query(LONG_WORK_SETTINGS);
    await db.query(`select pg_advisory_lock(${MIGRATIONS_LOCK})`);
    await db.query('begin');
    return await fill(db, runner, site, backup, options);
  } finally {
    await source.destroy();
  }
}

async function fill(
  db: pg.Client,
  runner: QueryRunner,
  { dataFolder, migrations }: Site,
  { manifest, entries }: OpenBackup,
  { catchesUp, beforeCommit }: RestoreOptions,
): Promise<Restored> {
  // Again, as the lock was not held in between.
  await db.query('lock table tenant');
  await refuseUsedDatabase(db);
  const isOwn = ({ name }: Migration): boolean => manifest.migrations.includes(name);
  if ((await appliedMigrations(db)).some((name) => !manifest.migrations.includes(name))) {
    await unmigrate(db);
    await apply(db, runner, migrations.filter(isOwn));
  }
  const staging = new Staging(dataFolder);
  try {
    await staging.begin();
    const loading = await Loading.begin(db, manifest);
    const summary = await unpack(entries, loading, staging);
    await loading.finish();
    await apply(
      db,
      runner,
      migrations.filter((each) => !isOwn(each)),
    );
    await settle(db, manifest, summary, catchesUp);

    beforeCommit();
    const keptRuntimes = await staging.moveIn();
    await db.query('commit');
    return { ...summary, skippedTables: [...loading.skipped], keptRuntimes };
  } finally {
    await staging.remove();
  }
}

async function unpack(entries: AsyncIterable<Entry>, loading: Loading, staging: Staging): Promise<Summary> {
  let summary: Summary | undefined;
  for await (const entry of entries) {
    const { name } = entry;
    if (name.startsWith(FILES)) await staging.add(name.slice(FILES.length), entry);
    else if (name.startsWith(TABLES)) {
      const rows = await entry.checked();
      await loading.add(decodeURIComponent(name.split('/')[1] ?? ''), rows);
    } else if (name === SUMMARY) summary = Summary.parse(parseJson((await entry.checked()).toString()));
    else throw damaged(`it has the entry ${JSON.stringify(name)}`);
  }
  if (!summary) throw damaged('its summary is missing');
  return summary;
}

/** As `migrate` does, but inside the open transaction. Each finds what it would find in one of its own. */
async function apply(db: pg.Client, runner: QueryRunner, migrations: Migration[]): Promise<void> {
  const numberOf = ({ name }: Migration): number => Number(name.slice(-13));
  for (const Each of migrations.toSorted((a, b) => numberOf(a) - numberOf(b))) {
    await new Each().up(runner);
    await db.query('set constraints all immediate; set constraints all deferred');
    await enterTenant(db, '');
    await db.query('insert into migration (timestamp, name) values ($1, $2)', [numberOf(Each), Each.name]);
  }
}
