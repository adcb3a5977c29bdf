import { setTimeout as sleep } from 'node:timers/promises';
import type { Installation } from '../support/installation.js';
import type { Office } from '../support/office.js';
import { until } from '../support/waiting.js';
import { chance } from './chance.js';
import type { ownDisk } from './disk.js';
import { type Running, sandboxesOf } from '../support/sandboxes.js';

export const LEASE_SECONDS = 3;
const pastTheLease = () => sleep(2000 * LEASE_SECONDS);

interface Scene {
  installation: Installation;
  offices: Office[];
  disk: ReturnType<typeof ownDisk> | undefined;
}

/** Each resolves when its trouble is over. */
export function mishapsOf({ installation, offices, disk }: Scene): Record<string, (round: number) => unknown> {
  const killInside = (victim: Parameters<Running['kill']>[0]) => async (round: number) => {
    let tries = 0;
    // Sandboxes come and go, so the one that was picked may have gone already.
    await until(
      `a ${victim} to kill`,
      async () => {
        const all = await sandboxesOf(installation);
        const picked = all[Math.floor(chance(`sandbox ${round} ${tries++}`) * all.length)];
        return picked?.kill(victim).then(
          () => true,
          () => false,
        );
      },
      120_000,
    );
  };
  async function whileWorkerIsPaused(work: () => Promise<unknown>) {
    const pid = installation.pidOf('worker');
    process.kill(pid, 'SIGSTOP');
    await work().finally(() => process.kill(pid, 'SIGCONT'));
  }
  return {
    worker: () => installation.kill('worker'),
    api: () => installation.kill('api'),
    sockets: () => offices.forEach(({ app }) => app.dropSockets()),
    runner: killInside('runner'),
    agent: killInside('agent'),
    sandbox: killInside('sandbox'),
    async postgres() {
      const { pid } = installation.postgres;
      process.kill(pid, 'SIGKILL');
      await untilDatabaseIsUp(installation, pid);
    },
    pause: () => whileWorkerIsPaused(pastTheLease),
    queue: () => whileWorkerIsPaused(() => sleep(1000).then(() => installation.sql('delete from bullmq.job'))),
    ...(disk && { disk: () => disk.whileFull(pastTheLease).then(() => untilDatabaseIsUp(installation)) }),
  };
}

function untilDatabaseIsUp(installation: Installation, notPid?: number) {
  const isUp = async () => installation.postgres.pid !== notPid && installation.sql('select 1');
  return until('PostgreSQL', () => isUp().catch(() => false));
}
