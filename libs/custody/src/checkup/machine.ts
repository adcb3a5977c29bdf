import { access, constants, stat, statfs } from 'node:fs/promises';
import { join } from 'node:path';
import { bundledPrograms, Runtimes } from '#libs/agents';
import { CodedError, type Config } from '#libs/foundation';
import { dockerAnswers, prepareSandboxes } from '#libs/sandbox';
import { failure, fine, type Result, warning } from './checkup.js';

const MB = 2 ** 20;
/** One turn's work can be 100 MB, and is unpacked before it lands. */
const LEAST_FREE_MB = 256;
const LOW_FREE_MB = 1024;
const LOW_SHARE = 0.05;

export async function checkDataFolder({ dataFolder }: Config): Promise<Result[]> {
  const results: Result[] = [];
  for (const folder of [dataFolder, join(dataFolder, 'tenants')])
    await access(folder, constants.R_OK | constants.W_OK | constants.X_OK).catch(({ code }: NodeJS.ErrnoException) => {
      const remedy =
        'Run this as the user that Workmate runs as; that user has to own it, on a disk that is not read-only.';
      if (code !== 'ENOENT') results.push(failure(`${folder} cannot be written to (${code}).`, remedy));
    });
  const secrets = join(dataFolder, 'secrets.json');
  if (((await stat(secrets).catch(() => undefined))?.mode ?? 0) & 0o077)
    results.push(warning(`${secrets} is open to other users.`, `chmod 600 ${secrets}`));

  const { bavail, blocks, bsize, ffree, files } = await statfs(dataFolder);
  const freeMb = (bavail * bsize) / MB;
  const room = `${(freeMb / 1024).toFixed(1)} GB of ${((blocks * bsize) / MB / 1024).toFixed(1)} GB are free`;
  const makeRoom = 'Enlarge the disk, or make room; see docs/storage.md.';
  if (freeMb < LOW_FREE_MB || bavail < blocks * LOW_SHARE)
    results.push((freeMb < LEAST_FREE_MB ? failure : warning)(`Only ${room}.`, makeRoom));
  if (ffree < files * LOW_SHARE)
    results.push((ffree === 0 ? failure : warning)(`The disk has room for only ${ffree} more files.`, makeRoom));
  return results.length > 0 ? results : [fine(`It can be written to, and ${room}.`)];
}

export async function checkSandbox(config: Config): Promise<Result[]> {
  const { kind, image } = config.sandbox;
  const runtimes = new Runtimes(config).installed.map(({ name }) => name).join(', ');
  if (kind === 'none')
    return [warning('There is none: agents can read every secret of Workmate.', 'Start with Docker or bubblewrap.')];
  // With no image named, preparing would build one.
  if (kind !== 'docker' || image) await prepareSandboxes(config, bundledPrograms(), () => undefined);
  else if (!(await dockerAnswers()))
    throw new CodedError('sandbox_unavailable', 'No Docker engine answers. Start one, or set DOCKER_HOST.');
  return [fine(`${kind} answers. Runtimes: ${runtimes}.`)];
}
