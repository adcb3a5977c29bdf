import { delimiter, dirname } from 'node:path';
import type { Config } from '#libs/foundation';
import type { RunnerOptions } from '#libs/runner-protocol';
import {
  hostRuntimesFolder,
  type Place,
  type Programs,
  RUNNER_FILES,
  type Sandbox,
  type SandboxDriver,
} from '../driver.js';
import { desksFolder, startChildRunner } from './child-runner.js';

/** `--sandbox none`: the agent runs with all the rights of the user who started Workmate. */
export class UnconfinedDriver implements SandboxDriver {
  readonly runtimesFolder: string;

  constructor(
    private readonly config: Config,
    private readonly programs: Programs,
  ) {
    this.runtimesFolder = hostRuntimesFolder(config);
  }

  keyOf({ conversationId }: Place): string {
    return conversationId;
  }

  open(place: Place): Promise<Sandbox> {
    const runner: RunnerOptions = {
      root: desksFolder(this.config, place),
      walls: 'none',
      idleMs: this.config.sandbox.idleMs,
      maxAgents: 1,
    };
    const path = [...Object.values(this.programs).map((file) => dirname(file)), process.env.PATH].join(delimiter);
    return Promise.resolve(
      startChildRunner(process.execPath, [RUNNER_FILES['runner.mjs'], JSON.stringify(runner)], path),
    );
  }
}
