// `npm run test:cluster`: builds the images, starts a real cluster, and runs the suites in its node's network.
import { execFileSync } from 'node:child_process';
import { cpSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fromRoot } from '#launcher/checkout.js';
import { runToEnd } from '#launcher/launch.js';
import { isRoot, stateFolder } from '#launcher/programs.js';
import { ensureHelm, ensureSuite } from '../support/helm.js';
import { scratchFolder } from '../support/installation.js';
import { prepareMachine } from '../support/machine.js';
import { ensureRedis } from '../support/redis.js';
import { IMAGES, TAG } from './cluster.js';

const HOME = join(stateFolder(), 'test-cluster');
const SCRIPT = fromRoot('test/cluster/cluster.sh');
const run = (command: string, ...args: string[]) => execFileSync(command, args, { stdio: ['ignore', 2, 2] });

/** In place of PostgreSQL's own image, which is in a registry: the same programs and the same user. */
function buildPostgresql(folder: string, base: string) {
  ensureSuite('cluster-postgresql-18', ['postgresql=18']);
  const prefix = join(stateFolder(), 'tools/cluster-postgresql-18');
  cpSync(prefix, join(folder, 'programs'), { recursive: true, verbatimSymlinks: true, preserveTimestamps: true });
  const steps = [
    `FROM ${base}`,
    `COPY programs ${prefix}`,
    'RUN /usr/sbin/useradd -u 999 postgres',
    `ENV PATH=${prefix}/bin:$PATH`,
  ];
  writeFileSync(join(folder, 'Dockerfile'), steps.join('\n'));
  run('docker', 'build', '--quiet', '--tag', IMAGES.postgresql, folder);
}

function buildImages() {
  const [folder, base] = [scratchFolder(), process.env.WORKMATE_SANDBOX_BASE_IMAGE ?? 'node:24-bookworm-slim'];
  try {
    const runtimes = join(folder, 'runtimes');
    cpSync(fromRoot('test/stand-ins/light-agent'), join(runtimes, 'light'), { recursive: true });
    run('npm', 'run', '--silent', 'images', '--', '--tag', TAG, '--base', base, '--runtimes', runtimes, '--no-toolbox');
    buildPostgresql(join(folder, 'postgresql'), base);
    // For the upgrade, which needs other names.
    for (const image of [IMAGES.server, IMAGES.sandbox]) run('docker', 'tag', image, `${image}-next`);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

if (!isRoot) throw new Error('Only root can start the cluster.');
const releaseMachine = await prepareMachine();
try {
  ensureHelm();
  ensureSuite('kubernetes-1.34', [
    ...['server', 'node', 'client'].map((part) => `kubernetes-${part}=1.34`),
    'etcd',
    'coredns',
  ]);
  ensureSuite('docker-compose', ['docker-compose']);
  ensureRedis();
  buildImages();
  console.error('Starting the cluster');
  run(SCRIPT, 'up', HOME);
  const names = [...Object.values(IMAGES), `${IMAGES.server}-next`, `${IMAGES.sandbox}-next`];
  run('bash', '-c', 'set -o pipefail; docker save "${@:2}" | "$0" load "$1"', SCRIPT, HOME, ...names);
  Object.assign(process.env, { KUBECONFIG: join(HOME, 'kubeconfig'), KUBECACHEDIR: join(HOME, 'cache') });
  const suites = [process.execPath, '--import', 'tsx', 'test/cluster/suites.ts', ...process.argv.slice(2)];
  process.exitCode = await runToEnd(SCRIPT, ['on', HOME, ...suites]);
} finally {
  run(SCRIPT, 'down', HOME);
  releaseMachine();
}
