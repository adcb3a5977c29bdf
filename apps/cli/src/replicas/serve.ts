import { setTimeout as sleep } from 'node:timers/promises';
import { CodedError, missingMigrations, readConfig } from '#libs/foundation';
import { MIGRATIONS } from '../start/migrations.js';
import { databaseUrlIn, servingUrlFor } from './database-urls.js';

/** Runs an app in this process, once the database is of this version. It is not given the login that could make it so. */
export async function serve(app: 'api' | 'worker'): Promise<void> {
  process.env.WORKMATE_APP_DATABASE_URL ??= servingUrlFor(databaseUrlIn('WORKMATE_DATABASE_ADDRESS'));
  // As a container's first process, it would otherwise ignore the signal.
  const leave = (): never => process.exit(0);
  process.once('SIGTERM', leave);
  await untilMigrated(readConfig(process.env).databaseUrl);
  process.off('SIGTERM', leave);
  await import(new URL(`../../../${app}/src/main.js`, import.meta.url).href);
}

async function untilMigrated(url: string): Promise<void> {
  for (let said = ''; ; await sleep(1000)) {
    const obstacle = await missingMigrations(url, MIGRATIONS).then(
      (missing) => missing[0] && `it lacks ${missing[0]}`,
      (error: Error) => (error instanceof CodedError ? Promise.reject(error) : error.message || error.name),
    );
    if (!obstacle) return;
    if (obstacle !== said) console.error(`Waiting for the database, and for "workmate migrate": ${obstacle}`);
    said = obstacle;
  }
}
