import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { createReadStream, existsSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import Docker from 'dockerode';
import { fromRoot } from '#launcher/checkout.js';
import { findConda } from '#launcher/programs.js';
import { toolboxFolder } from '../../apps/cli/src/start/toolbox.js';
import { ENGINE_HOME } from './machine.js';

/** Resolves with its Python. */
export function ensureToolbox() {
  const [folder, conda] = [toolboxFolder(), findConda()];
  if (!conda) throw new Error('The toolbox needs micromamba.');
  mkdirSync(folder, { recursive: true });
  execFileSync('sh', [fromRoot('deploy/toolbox/conda.sh'), conda, folder], { stdio: ['ignore', 2, 2] });
  return join(folder, 'bin/python3');
}

/** A base image that has what the toolbox's and the browser's scripts fetch, as the tests' engine has no network. */
export async function ensureStockedBase() {
  if (!existsSync(join(ENGINE_HOME, 'base-2.tar')))
    return process.env.WORKMATE_SANDBOX_BASE_IMAGE ?? 'node:24-bookworm-slim';
  const scripts = ['debian.sh', 'browser.sh'].map((name) => fromRoot(`deploy/toolbox/${name}`));
  const digest = createHash('sha256')
    .update(scripts.map((file) => readFileSync(file, 'utf8')).join())
    .digest('hex');
  const name = `workmate-test-stocked-${digest.slice(0, 8)}`;
  const docker = new Docker();
  if ((await docker.listImages({ filters: { reference: [name] } })).length > 0) return name;
  const tar = join(ENGINE_HOME, `${name}.tar`);
  console.error('Adding the toolbox and the browser to a base image; the first time this takes some minutes');
  if (!existsSync(tar))
    execFileSync(fromRoot('test/docker/layer.sh'), [join(ENGINE_HOME, 'base-2.tar'), tar, ...scripts], {
      stdio: ['ignore', 2, 2],
    });
  await text(
    await docker.importImage(createReadStream(tar), { repo: name, changes: 'ENV PATH=/usr/local/bin:/usr/bin:/bin' }),
  );
  return name;
}

/** Writes the files of `test/office/samples.py` into `folder`, and returns a way to read each. */
export function makeSamples(python: string, folder: string) {
  execFileSync(python, ['-B', fromRoot('test/office/samples.py'), folder], { stdio: ['ignore', 2, 2] });
  return (name: string) => readFileSync(join(folder, name));
}
