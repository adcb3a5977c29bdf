import { execFile } from 'node:child_process';
import { existsSync, lstatSync, readlinkSync, realpathSync } from 'node:fs';
import { mkdir, rmdir } from 'node:fs/promises';
import { delimiter, dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { z } from 'zod';
import { CodedError, type Config, packageFile } from '#libs/foundation';
import { emptyFolder, type RunnerOptions } from '#libs/runner-protocol';
import { listingOf, measureCommand, readSizes } from '../desk-sizes.js';
import {
  HOST_KIT,
  hostRuntimesFolder,
  INSIDE,
  type Place,
  type Programs,
  RUNNER_FILES,
  type Sandbox,
  type SandboxDriver,
  USUAL_FOLDERS,
} from '../driver.js';
import { desksFolder, startChildRunner } from './child-runner.js';
import { npmMounts } from './npm-mounts.js';

const isRoot = process.getuid?.() === 0;
const PATH_INSIDE = `${INSIDE.kit}/bin:/usr/local/bin:/usr/bin:/bin`;
const HARMLESS_IN_ETC = ['alternatives', 'fonts', 'ld.so.cache', 'localtime', 'ssl/certs', 'ssl/openssl.cnf'];

/** As root, the runner keeps the four capabilities that it has under Docker, and the agent gets a uid of its own. */
const IDENTITY = isRoot
  ? ['SETUID', 'SETGID', 'CHOWN', 'KILL'].flatMap((capability) => ['--cap-add', `CAP_${capability}`])
  : ['--unshare-user', '--disable-userns'];

/** One sandbox for each conversation, made of the host's own /usr. Only the worker that started it can reach it. */
export class BubblewrapDriver implements SandboxDriver {
  private readonly walls: string[];

  constructor(
    private readonly config: Config,
    programs: Programs,
  ) {
    const dataFolder = realpathSync(config.dataFolder);
    const { toolboxFolder } = config.sandbox;
    const path = toolboxFolder ? `${toolboxFolder}/bin:${PATH_INSIDE}` : PATH_INSIDE;
    this.walls = [
      ...'--unshare-ipc --unshare-pid --unshare-net --unshare-uts --unshare-cgroup-try --hostname sandbox'.split(' '),
      ...'--die-with-parent --new-session --chdir / --cap-drop ALL --setenv PATH'.split(' '),
      path,
      ...IDENTITY,
      ...['/usr', '/bin', '/sbin', '/lib', '/lib64'].flatMap(systemFolder),
      ...['/usr/src', ...(dataFolder.startsWith('/usr/') ? [dataFolder] : [])]
        .filter(existsSync)
        .flatMap((folder) => ['--tmpfs', folder]),
      ...`--proc /proc --dev /dev --perms 1777 --size ${64 * 2 ** 20} --tmpfs /tmp`.split(' '),
      ...HARMLESS_IN_ETC.filter((name) => existsSync(`/etc/${name}`)).flatMap((name) => readOnly(`/etc/${name}`)),
      ...readOnly(packageFile('deploy/images/hosts'), '/etc/hosts'),
      ...readOnly(RUNNER_FILES['runner.mjs'], `${INSIDE.kit}/runner.mjs`),
      ...readOnly(HOST_KIT, USUAL_FOLDERS.kitFolder),
      '--ro-bind-try',
      hostRuntimesFolder(config),
      INSIDE.runtimes,
      ...Object.entries({ node: process.execPath, git: onPath('git'), rg: onPath('rg'), ...programs }).flatMap(
        ([name, file]) => program(name, file),
      ),
      ...npmMounts(),
      ...(toolboxFolder ? readOnly(toolboxFolder) : []),
    ];
  }

  keyOf({ conversationId }: Place): string {
    return conversationId;
  }

  async open(place: Place): Promise<Sandbox> {
    const desk = this.folderOf(place);
    const inside = join(INSIDE.desks, place.conversationId);
    for (const name of ['approved', 'home', 'checkout']) await mkdir(join(desk, name), { recursive: true });
    const mounts = isRoot
      ? ['--dir', INSIDE.desks, '--bind', desk, inside]
      : [
          ...readOnly(desk, inside),
          ...['home', 'checkout'].flatMap((name) => ['--bind', join(desk, name), join(inside, name)]),
        ];
    const runner: RunnerOptions = {
      root: INSIDE.desks,
      walls: isRoot ? 'uid' : 'namespace',
      idleMs: this.config.sandbox.idleMs,
      maxAgents: 1,
    };
    const command = ['--remount-ro', '/', '--', 'node', `${INSIDE.kit}/runner.mjs`, JSON.stringify(runner)];
    // Bubblewrap's own environment can be read inside, so it is found here and given none.
    const sandbox = startChildRunner(onPath('bwrap'), [...this.walls, ...mounts, ...command], PATH_INSIDE);
    return isRoot ? sandbox : { ...sandbox, approvedFolder: join(desk, 'approved') };
  }

  async discard(place: Place): Promise<void> {
    const folder = this.folderOf(place);
    if (!existsSync(folder)) return;
    await emptyFolder(folder);
    await rmdir(folder);
  }

  /** In a sandbox of its own, which can read what an agent has closed, and sees nothing else of the data folder. */
  async measure(tenantId: string): Promise<Map<string, number>> {
    const folder = desksFolder(this.config, { tenantId });
    if (!existsSync(folder)) return new Map();
    const reader = ['--cap-add', 'CAP_DAC_READ_SEARCH', '--ro-bind', folder, INSIDE.desks];
    const command = [onPath('bwrap'), ...this.walls, ...reader, '--', ...measureCommand(INSIDE.desks)];
    return readSizes(await listingOf(command, PATH_INSIDE), INSIDE.desks);
  }

  /** Runs the programs that a sandbox needs, inside one. */
  async check(): Promise<void> {
    const command = ['--', 'sh', '-c', 'node --version && git --version && rg --version && tar --version'];
    await promisify(execFile)(onPath('bwrap'), [...this.walls, ...command]).catch((error: unknown) => {
      throw explainFailure(
        z.object({ stderr: z.string() }).safeParse(error).data?.stderr.trim() ?? String(error),
        onPath('bwrap'),
      );
    });
  }

  private folderOf(place: Place): string {
    const desks = desksFolder(this.config, place);
    return place.scratchId ? join(desks, '../scratch', place.scratchId) : join(desks, place.conversationId);
  }
}

function explainFailure(said: string, bwrap: string): CodedError {
  if (!/namespace|uid map|RTM_NEWADDR|Operation not permitted|Permission denied/i.test(said)) {
    return new CodedError('sandbox_unavailable', `Bubblewrap could not run a sandbox: ${said}`);
  }
  return new CodedError(
    'namespaces_forbidden',
    [
      `This system does not let bubblewrap make namespaces (${said}).`,
      'On Ubuntu, allow it for this one program:',
      `  echo 'abi <abi/4.0>, profile workmate-bwrap "${bwrap}" flags=(unconfined) { userns, }' | sudo tee /etc/apparmor.d/workmate-bwrap && sudo systemctl reload apparmor`,
      'On other systems:',
      '  sudo sysctl -w user.max_user_namespaces=15000',
      'Or install Docker, which Workmate then uses instead.',
    ].join('\n'),
  );
}

/** The folders above a mount are made first, or bubblewrap would close them to the agent's uid. */
function readOnly(source: string, target = source): string[] {
  return ['--dir', dirname(target), '--ro-bind', source, target];
}

function systemFolder(path: string): string[] {
  if (!existsSync(path)) return [];
  return lstatSync(path).isSymbolicLink() ? ['--symlink', readlinkSync(path), path] : readOnly(path);
}

/** A conda program needs its environment's libraries, but not its settings. Any other comes alone, as its folder may be someone's home. */
function program(name: string, file: string): string[] {
  const real = realpathSync(file);
  const prefix = dirname(dirname(real));
  const target = `${INSIDE.kit}/bin/${name}`;
  const link = ['--dir', dirname(target), '--symlink', real, target];
  if (!existsSync(join(prefix, 'conda-meta'))) return readOnly(real, target);
  const needed = ['bin', 'lib', 'libexec', 'share', 'ssl'].map((folder) => join(prefix, folder)).filter(existsSync);
  return [...needed.flatMap((folder) => readOnly(folder)), ...link];
}

function onPath(command: string): string {
  const found = (process.env.PATH ?? '')
    .split(delimiter)
    .map((folder) => join(folder, command))
    .find(existsSync);
  if (!found) throw new CodedError('sandbox_unavailable', `The bubblewrap sandbox needs "${command}" on the PATH.`);
  return found;
}
