import { statSync } from 'node:fs';
import { join } from 'node:path';
import { keyOf } from './key-text.js';
import { databaseUrlIn } from './replicas/database-urls.js';
import { type DataFolder, pathOf, storedSecrets, tryLock } from './start/data-folder.js';
import { postgresVersionIn, runningPostgres, startPostgres } from './start/postgres.js';
import type { Service } from './start/service.js';

export function givenDatabaseUrl(): string | undefined {
  return process.env.DATABASE_URL?.trim() ? databaseUrlIn('DATABASE_URL') : undefined;
}

/** A replica is told where the database is, and is not given its owner's login. */
export function isReplica(): boolean {
  const { WORKMATE_DATABASE_ADDRESS, WORKMATE_APP_DATABASE_URL } = process.env;
  return Boolean(WORKMATE_DATABASE_ADDRESS ?? WORKMATE_APP_DATABASE_URL) && !givenDatabaseUrl();
}

/** One that exists, running or not, found by its data folder and the variables. Looking at it makes nothing. */
export class Installation {
  readonly path: string;
  readonly secrets: DataFolder['secrets'] | undefined;
  private readonly services: Service[] = [];

  constructor(chosen: string | undefined) {
    this.path = pathOf(chosen);
    if (!statSync(this.path, { throwIfNoEntry: false })?.isDirectory())
      throw new Error(`There is no folder ${this.path}. Name the one that Workmate runs on with --data.`);
    this.secrets = storedSecrets(this.path);
  }

  get masterKey(): Buffer<ArrayBuffer> {
    const file = join(this.path, 'secrets.json');
    if (this.secrets?.nextMasterKey)
      throw new Error('A rotation of the master key was cut short. Run "workmate rotate-key" again to finish it.');
    if (process.env.WORKMATE_MASTER_KEY) return keyOf(process.env.WORKMATE_MASTER_KEY, 'WORKMATE_MASTER_KEY');
    if (this.secrets) return keyOf(this.secrets.masterKey, `The key in ${file}`);
    throw new Error(
      `There is no ${file}. Name the folder that Workmate runs on with --data, or set WORKMATE_MASTER_KEY.`,
    );
  }

  /** Undefined if it uses none. */
  get privatePostgresVersion(): string | undefined {
    return givenDatabaseUrl() ? undefined : postgresVersionIn(this.path);
  }

  /** The URL of the owner's login. A private server that is stopped is started, until `close`. */
  async openDatabase(): Promise<string> {
    const { path, secrets } = this;
    const given = givenDatabaseUrl();
    if (given) return given;
    if (!this.privatePostgresVersion)
      throw new Error(`${path} has no private database. Set DATABASE_URL to the login that owns Workmate's database.`);
    if (!secrets) throw new Error(`${path}/secrets.json is missing, and holds the private database's passwords.`);
    return (await tryLock(path))
      ? startPostgres({ path, secrets }, (service) => this.services.push(service))
      : runningPostgres({ path, secrets });
  }

  async close(): Promise<void> {
    for (const service of this.services) await service.stop();
  }
}
