import { spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { fromRoot } from '#launcher/checkout.js';
import { findConda, stateFolder } from '#launcher/programs.js';

/** For sandboxes that have no image. The number changes with what `conda.sh` fetches. */
export function toolboxFolder(): string {
  return join(stateFolder(), 'tools/toolbox-1');
}

export function isFetched(folder: string): boolean {
  return existsSync(join(folder, 'bin'));
}

/** In the background. Sandboxes have the folder mounted, so those that are running get it too. */
export function fetchToolbox(folder: string, stopping: AbortSignal): void {
  if (isFetched(folder)) return;
  const conda = findConda();
  if (!conda) {
    console.error('Bots have no Python toolbox, as fetching it needs micromamba. docs/toolbox.md has more.');
    return;
  }
  console.log(`Fetching the bots' Python toolbox into ${folder}. It takes a few minutes, and nothing waits for it.`);
  const child = spawn('sh', [fromRoot('deploy/toolbox/conda.sh'), conda, folder], {
    detached: true,
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  const said = text(child.stderr);
  stopping.addEventListener('abort', () => child.pid && child.exitCode === null && process.kill(-child.pid));
  child.once('close', (status) => {
    if (status === 0) console.log('The toolbox is ready.');
    else if (!stopping.aborted)
      void said.then((why) => console.error(`The toolbox could not be fetched. The next start tries again.\n${why}`));
  });
}
