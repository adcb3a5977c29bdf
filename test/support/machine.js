// What tests, benchmarks and fault runs need of the machine. Plain JavaScript, as jest loads it without a transform.
import { execFileSync } from 'node:child_process';
import { createReadStream, existsSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import Docker from 'dockerode';
import { fromRoot } from '../../bin/launcher/checkout.js';
import {
  BUBBLEWRAP,
  ensureProgram,
  GIT,
  isRoot,
  postgresql,
  RIPGREP,
  stateFolder,
} from '../../bin/launcher/programs.js';

export const ENGINE_HOME = join(stateFolder(), 'test-docker');
const BASE_IMAGE = 'workmate-test-base-2';

export const DOCKER_NOT_RUN =
  'The Docker suite was NOT run: no engine answers, and only root can start one for the tests.';

const script = (name, ...args) => execFileSync(fromRoot(`test/docker/${name}`), args, { stdio: ['ignore', 2, 2] });

/** Sets WORKMATE_TEST_SANDBOXES to the kinds that can be tested here. Resolves with a function that stops what it started. */
export async function prepareMachine() {
  for (const program of [GIT, RIPGREP, BUBBLEWRAP, postgresql()]) ensureProgram(program);
  const startsEngine = isRoot && !process.env.DOCKER_HOST;
  const release = () => startsEngine && script('engine.sh', 'down', ENGINE_HOME);
  if (startsEngine) {
    await startEngine().catch((error) => {
      release();
      throw error;
    });
  }
  const hasDocker = await new Docker({ timeout: 3000 }).ping().then(Boolean, () => false);
  process.env.WORKMATE_TEST_SANDBOXES = hasDocker ? 'docker,bubblewrap' : 'bubblewrap';
  return release;
}

async function startEngine() {
  script('engine.sh', 'up', ENGINE_HOME);
  process.env.DOCKER_HOST = `unix://${ENGINE_HOME}/docker.sock`;
  process.env.WORKMATE_SANDBOX_BASE_IMAGE = BASE_IMAGE;
  const docker = new Docker();
  if ((await docker.listImages({ filters: { reference: [BASE_IMAGE] } })).length === 0) {
    const tar = join(ENGINE_HOME, 'base-2.tar');
    console.error('Making a base image for the tests; the first time this takes a few minutes');
    if (!existsSync(tar)) script('base-rootfs.sh', tar);
    await text(
      await docker.importImage(createReadStream(tar), {
        repo: BASE_IMAGE,
        changes: 'ENV PATH=/usr/local/bin:/usr/bin:/bin',
      }),
    );
  }
  await docker.pruneVolumes();
}
