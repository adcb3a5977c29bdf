import { fork } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { fromRoot } from '#launcher/checkout.js';
import type { Installation } from './installation.js';

/** With the settings of the one that runs. */
export function startSecond(app: 'api' | 'worker', installation: Installation) {
  const variables = readFileSync(`/proc/${installation.pidOf(app)}/environ`, 'utf8').split('\0');
  const env = Object.fromEntries(
    variables.filter((entry) => entry && !entry.startsWith('NODE_CHANNEL')).map((entry) => entry.split(/=(.*)/s, 2)),
  );
  return fork(fromRoot(`dist/apps/${app}/src/main.js`), {
    env: { ...env, WORKMATE_PORT: '0' },
    execArgv: [],
    stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
  });
}
