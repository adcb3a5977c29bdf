import type { Config } from '#libs/foundation';
import type { RunnerOptions } from '#libs/runner-protocol';
import { INSIDE, type Place } from '../driver.js';

/** For the runner, and a bridge for each worker. */
export const OVERHEAD_MB = 256;

/** To give each conversation a uid, and to end its processes. */
export const RUNNER_CAPABILITIES = ['SETUID', 'SETGID', 'CHOWN', 'KILL'];

/** The runner and the memory of a tenant's container, wherever it runs. */
export function containerPlan(config: Config, { concurrentTurns }: Place): { runner: RunnerOptions; memoryMb: number } {
  const { idleMs, turnMemoryMb } = config.sandbox;
  return {
    // An idle agent needs far less than a turn may use, and is the first to go when memory runs short.
    runner: { root: INSIDE.desks, walls: 'uid', idleMs, maxAgents: 2 * concurrentTurns },
    memoryMb: concurrentTurns * turnMemoryMb + OVERHEAD_MB,
  };
}
