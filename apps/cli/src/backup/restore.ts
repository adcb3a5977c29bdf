import { copyFileSync, createReadStream, existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import { type Key, openBackup, refuseUnfitBackup, restoreBackup } from '#libs/custody';
import { servingUrl } from '#libs/foundation';
import { givenDatabaseUrl, isReplica } from '../installation.js';
import { type DataFolder, openDataFolder, pathOf, saveSecrets, storedSecrets } from '../start/data-folder.js';
import { MIGRATIONS } from '../start/migrations.js';
import { startPostgres } from '../start/postgres.js';
import type { Service } from '../start/service.js';
import { interruption } from './interruption.js';
import { keyForRestore } from './restore-key.js';
import { backupsIn, isFolder } from './shelf.js';
import { contentsOf, gapsOf } from './words.js';

export interface RestoreOptions {
  data?: string;
  keyFile?: string;
  catchUp?: boolean;
}

export async function restore(source: string, { data: chosen, keyFile, catchUp }: RestoreOptions): Promise<void> {
  const dataFolder = pathOf(chosen);
  const hadSecrets = storedSecrets(dataFolder) !== undefined;
  if (!hadSecrets && isReplica())
    throw new Error("A restore needs DATABASE_URL, the login that owns Workmate's database.");
  const givenUrl = givenDatabaseUrl();
  const input = bytesOf(source);
  const signal = interruption();
  signal.addEventListener('abort', () => input.destroy(new Error('It was interrupted. Nothing was restored.')));
  const services: Service[] = [];
  try {
    const backup = await openBackup(input);
    const masterKey = keyForRestore(backup.manifest, dataFolder, keyFile);
    refuseUnfitBackup(backup.manifest, masterKey, MIGRATIONS);

    // A key that lives in a variable is the operator's to keep. With DATABASE_URL too, there is no secret to store.
    const isInVariable = Boolean(process.env.WORKMATE_MASTER_KEY);
    const { data, databaseUrl } =
      givenUrl && isInVariable && !hadSecrets
        ? { data: undefined, databaseUrl: givenUrl }
        : await openAsStartDoes(chosen, services);
    const restored = await restoreBackup({ databaseUrl, dataFolder, masterKey, migrations: MIGRATIONS }, backup, {
      loginToCreate: process.env.WORKMATE_APP_DATABASE_URL ? undefined : servingUrl(databaseUrl, masterKey),
      catchesUp: catchUp ?? false,
      beforeCommit: () => data && !isInVariable && storeKey(data, masterKey, hadSecrets),
    });
    const lines = [
      `Restored the backup of ${backup.manifest.madeAt} into ${dataFolder}: ${contentsOf(restored)}.`,
      ...gapsOf(restored),
      ...restored.skippedTables.map((name) => `Left out: the table "${name}", which is not Workmate's.`),
      ...restored.keptRuntimes.map((name) => `Kept as it was here: runtimes/${name}`),
      isInVariable
        ? 'Start Workmate with the same WORKMATE_MASTER_KEY, and check it with "workmate doctor".'
        : `The master key is in ${dataFolder}/secrets.json. Start Workmate, and check it with "workmate doctor".`,
    ];
    console.log(lines.join('\n'));
  } finally {
    input.destroy();
    for (const service of services) await service.stop();
  }
}

async function openAsStartDoes(
  chosen: string | undefined,
  services: Service[],
): Promise<{ data: DataFolder; databaseUrl: string }> {
  const data = await openDataFolder(chosen);
  return { data, databaseUrl: givenDatabaseUrl() ?? (await startPostgres(data, (service) => services.push(service))) };
}

function bytesOf(source: string): Readable {
  if (source === '-') {
    if (process.stdin.isTTY) throw new Error('Name a file, or pipe the backup in.');
    return process.stdin;
  }
  const file = isFolder(source) ? backupsIn(source)[0] : source;
  if (!file) throw new Error(`The folder ${source} has no backup with a dated name. Name the file itself.`);
  if (!existsSync(file)) throw new Error(`There is no file ${file}.`);
  if (file !== source) console.error(`The newest backup is ${file}`);
  return createReadStream(file);
}

/** The key that it replaces may be the only one to other backups. */
function storeKey({ path, secrets }: DataFolder, masterKey: Key, keepsOld: boolean): void {
  const text = masterKey.toString('base64');
  if (secrets.masterKey === text && !secrets.nextMasterKey) return;
  if (keepsOld) {
    const copy = join(path, `secrets.before-${Date.now()}.json`);
    copyFileSync(join(path, 'secrets.json'), copy);
    console.error(`secrets.json had another master key, which is now in ${copy}`);
  }
  saveSecrets(path, { ...secrets, masterKey: text, nextMasterKey: undefined });
}
