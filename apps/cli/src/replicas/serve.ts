import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { CodedError, missingMigrations, readConfig } from '#libs/foundation';
import { LEAN_NODE } from '../lean-node.js';
import { MIGRATIONS } from '../start/migrations.js';
import { databaseUrlIn, servingUrlFor } from './database-urls.js';

/** Becomes the app, under the same process id, once the database is of this version. It is not given the login that could make it so. */
export async function serve(app: 'api' | 'worker'): Promise<void> {
  process.env.WORKMATE_APP_DATABASE_URL ??= servingUrlFor(databaseUrlIn('WORKMATE_DATABASE_ADDRESS'));
  // As a container's first process, it would otherwise ignore the signal.
  const leave = (): never => process.exit(0);
  process.once('SIGTERM', leave);
  await untilMigrated(readConfig(process.env).databaseUrl);
  process.off('SIGTERM', leave);
  const main = fileURLToPath(new URL(`../../../${app}/src/main.js`, import.meta.url));
  const line = [process.execPath, ...process.execArgv, ...LEAN_NODE.flags, main];
  if (!process.execve) throw new Error('"workmate serve" needs Linux.');
  process.execve(process.execPath, line, { ...LEAN_NODE.env, ...process.env });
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
