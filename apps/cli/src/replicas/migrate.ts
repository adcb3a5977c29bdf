import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import { CodedError, migrate } from '#libs/foundation';
import { MIGRATIONS } from '../start/migrations.js';
import { databaseUrlIn, servingUrlFor } from './database-urls.js';

const Options = z.object({ wait: z.coerce.number().min(0) });

export async function migrateDatabase(options: object): Promise<void> {
  const seconds = Options.safeParse(options).data?.wait;
  if (seconds === undefined) throw new Error('--wait must be a number of seconds.');
  const giveUpAt = Date.now() + seconds * 1000;
  const url = databaseUrlIn('DATABASE_URL');
  const loginToCreate = process.env.WORKMATE_APP_DATABASE_URL ? undefined : servingUrlFor(url);
  for (;;) {
    try {
      await migrate(url, MIGRATIONS, loginToCreate);
      return console.log('The database is up to date.');
    } catch (error) {
      if (!(error instanceof CodedError) || error.code !== 'database_unreachable' || Date.now() > giveUpAt) throw error;
      console.error(`${error.message}. Trying again.`);
      await sleep(2000);
    }
  }
}
