import type pg from 'pg';
import { CodedError, type Config, type Migration, missingMigrations } from '#libs/foundation';
import { counted } from '../counted.js';
import { connect, connectedApps, hasTable } from '../database.js';
import { type Checkup, failure, fine, type Result, skipped } from './checkup.js';
import { checkConnections, checkMasterKey, checkProcesses, checkRoles, checkServer } from './database.js';
import { checkDataFolder, checkSandbox } from './machine.js';
import { checkAddress, checkRedis } from './network.js';
import { checkChannels, checkDeliveries, checkRepositories, checkTurns } from './tenants.js';

/** A replica has no `ownerUrl`, and the apps' login can read all that is looked at. */
interface Logins {
  ownerUrl?: string;
  appUrl: string;
}

export interface Patient {
  config: Config;
  /** False where nothing says which kind the workers use. */
  knowsSandbox: boolean;
  migrations: Migration[];
  openDatabase(): Promise<Logins>;
}

const MIGRATE = 'Back it up, and then run "workmate start" or "workmate migrate".';
const SIGN_IN =
  'The apps\' login is made from the master key. Check that key, or WORKMATE_APP_DATABASE_URL, and run "workmate start" or "workmate migrate".';

/** It only reads. */
export async function checkInstallation(checkup: Checkup, patient: Patient): Promise<void> {
  const { config } = patient;
  await checkup.run('data-folder', () => checkDataFolder(config));
  await checkup.run(
    'sandbox',
    () =>
      patient.knowsSandbox ? checkSandbox(config) : [skipped('Name its kind with --sandbox or WORKMATE_SANDBOX.')],
    'No turn runs until that is mended; see docs/sandboxes.md.',
  );
  await checkup.run('redis', () => checkRedis(config));

  let isApiUp = true;
  let db: pg.Client | undefined;
  try {
    const logins = await patient.openDatabase();
    db = await connect(logins.ownerUrl ?? logins.appUrl);
    await db.query(`set default_transaction_read_only = on; set statement_timeout = '60s'`);
    isApiUp = (await connectedApps(db)).includes('api');
    await checkDatabase(checkup, db, logins, patient, isApiUp);
  } catch (error) {
    const remedy =
      'Check that PostgreSQL is running, and its URL and password. A replica signs in with its master key.';
    checkup.stop('database', failure((error as Error).message, remedy), 'channels');
  } finally {
    await db?.end();
  }
  await checkup.run('address', () => checkAddress(config, isApiUp));
}

async function checkDatabase(
  checkup: Checkup,
  db: pg.Client,
  { ownerUrl, appUrl }: Logins,
  { config, migrations }: Patient,
  isApiUp: boolean,
): Promise<void> {
  await checkup.run('database', () => checkServer(db));
  const schema = await checkSchema(db, ownerUrl ?? appUrl, migrations);
  if (schema.status === 'failure') return checkup.stop('schema', schema, 'channels');
  await checkup.run('schema', () => [schema]);
  await checkup.run('roles', () => checkRoles(appUrl), SIGN_IN);
  await checkup.run('connections', () => checkConnections(db));
  await checkup.run('master-key', () => checkMasterKey(db, config.masterKey));
  await checkup.run('processes', () => checkProcesses(db));
  await checkup.run('repositories', () => checkRepositories(db, config.dataFolder));
  await checkup.run('turns', () => checkTurns(db));
  await checkup.run('deliveries', () => checkDeliveries(db));
  await checkup.run('channels', () => (isApiUp ? checkChannels(db) : [skipped('No API is running to hold them.')]));
}

async function checkSchema(db: pg.Client, url: string, migrations: Migration[]): Promise<Result> {
  try {
    if (!(await hasTable(db, 'migration')))
      return failure(
        'The database has no tables of Workmate.',
        'Check its URL, or run "workmate start" or "workmate migrate".',
      );
    const missing = await missingMigrations(url, migrations);
    return missing.length === 0
      ? fine(`It is this version's, with ${counted(migrations.length, 'migration')}.`)
      : failure(`The database lacks ${counted(missing.length, 'migration')} of this version.`, MIGRATE);
  } catch (error) {
    const isTooNew = error instanceof CodedError;
    return failure((error as Error).message, isTooNew ? 'Or restore a backup from before the upgrade.' : MIGRATE);
  }
}
