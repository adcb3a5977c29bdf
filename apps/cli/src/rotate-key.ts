import { randomBytes } from 'node:crypto';
import { rotateMasterKey } from '#libs/custody';
import { migrate } from '#libs/foundation';
import { keyOf } from './key-text.js';
import { type DataFolder, openUsedDataFolder, saveSecrets } from './start/data-folder.js';
import { MIGRATIONS } from './start/migrations.js';
import { startPostgres } from './start/postgres.js';
import type { Service } from './start/service.js';

/** A key that lives in a variable is the operator's to keep, so Workmate neither makes nor stores its successor. */
function nextKeyOf({ secrets }: DataFolder, isInVariable: boolean): string {
  const given = process.env.WORKMATE_NEW_MASTER_KEY?.trim();
  if (isInVariable && !given)
    throw new Error('The master key comes from WORKMATE_MASTER_KEY, so give the new one in WORKMATE_NEW_MASTER_KEY.');
  if (secrets.nextMasterKey && (isInVariable || (given && given !== secrets.nextMasterKey)))
    throw new Error('An earlier rotation is not finished. Run this with neither key in a variable first.');
  return given ?? secrets.nextMasterKey ?? randomBytes(32).toString('base64');
}

/** The new key is on the disk before the database needs it, and the old one until the database no longer does. */
export async function rotateKey({ data: chosen }: { data?: string }): Promise<void> {
  const isInVariable = Boolean(process.env.WORKMATE_MASTER_KEY);
  const data = await openUsedDataFolder(chosen);
  const next = nextKeyOf(data, isInVariable);
  const from = keyOf(
    data.settings.WORKMATE_MASTER_KEY,
    isInVariable ? 'WORKMATE_MASTER_KEY' : 'The key in secrets.json',
  );
  const to = keyOf(next, 'WORKMATE_NEW_MASTER_KEY');
  if (from.equals(to)) throw new Error('The new master key is the same as the current one.');

  const services: Service[] = [];
  try {
    const url = process.env.DATABASE_URL?.trim() || (await startPostgres(data, (service) => services.push(service)));
    // It also refuses a newer version's database, which may hold secrets that this one does not know of.
    await migrate(url, MIGRATIONS, undefined);
    const { tenants, providers } = await rotateMasterKey(url, { from, to }, () => {
      if (!isInVariable) saveSecrets(data.path, { ...data.secrets, nextMasterKey: next });
    });
    if (!isInVariable) saveSecrets(data.path, { ...data.secrets, masterKey: next, nextMasterKey: undefined });
    console.log(`The master key is rotated. Companies' keys: ${tenants}. Offered providers' keys: ${providers}.`);
    console.log(
      isInVariable
        ? 'Set WORKMATE_MASTER_KEY to the new key before you start Workmate.'
        : `The new key is in ${data.path}/secrets.json. Back it up.`,
    );
    console.log('Backups from before now open only with the old key.');
  } finally {
    for (const service of services) await service.stop();
  }
}
