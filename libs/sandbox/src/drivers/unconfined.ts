import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { delimiter, dirname, join } from 'node:path';
import type { Config } from '#libs/foundation';
import type { RunnerOptions } from '#libs/runner-protocol';
import { listingOf, measureCommand, readSizes } from '../desk-sizes.js';
import {
  type Folders,
  HOST_KIT,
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
  readonly isUnconfined = true;
  readonly folders: Folders;

  constructor(
    private readonly config: Config,
    private readonly programs: Programs,
  ) {
    this.folders = { kitFolder: HOST_KIT, runtimesFolder: hostRuntimesFolder(config) };
  }

  keyOf({ conversationId }: Place): string {
    return conversationId;
  }

  async measure(tenantId: string): Promise<Map<string, number>> {
    const folder = desksFolder(this.config, { tenantId });
    return existsSync(folder)
      ? readSizes(await listingOf(measureCommand(folder), process.env.PATH), folder)
      : new Map();
  }

  discard(place: Place): Promise<void> {
    return rm(this.rootOf(place), { recursive: true, force: true });
  }

  open(place: Place): Promise<Sandbox> {
    const runner: RunnerOptions = {
      root: this.rootOf(place),
      walls: 'none',
      idleMs: this.config.sandbox.idleMs,
      maxAgents: 1,
    };
    const { toolboxFolder } = this.config.sandbox;
    const own = Object.values(this.programs).map((file) => dirname(file));
    const path = [...(toolboxFolder ? [`${toolboxFolder}/bin`] : []), ...own, process.env.PATH].join(delimiter);
    return Promise.resolve(
      startChildRunner(process.execPath, [RUNNER_FILES['runner.mjs'], JSON.stringify(runner)], path),
    );
  }

  private rootOf(place: Place): string {
    const desks = desksFolder(this.config, place);
    return place.scratchId ? join(desks, '../scratch', place.scratchId) : desks;
  }
}
