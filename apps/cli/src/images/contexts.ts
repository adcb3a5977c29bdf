import { cpSync, existsSync, mkdirSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { NPM_FLAGS, succeeds } from '#launcher/programs.js';
import { packageFile } from '#libs/foundation';
import { KNOWN_PROFILES, type KnownProfile, RECEIPT } from '#libs/runtimes';
import { TOOLBOX_FILES } from '#libs/sandbox';
import { installInto } from '../runtimes/install.js';

/** Docker's names, and npm's. */
export const ARCHITECTURES = { amd64: 'x64', arm64: 'arm64' } as const;
export type Architecture = keyof typeof ARCHITECTURES;

const SHIPPED = ['package.json', 'LICENSE', 'bin', 'dist', 'deploy/images', 'deploy/toolbox', 'templates'];

export function run(command: string, args: string[], cwd?: string): void {
  if (!succeeds(command, args, cwd)) throw new Error(`"${command} ${args[0]}" failed; its output is above.`);
}

/**
 * Lays out `server/` and `sandbox/` in `folder`. No package is compiled, so this machine's npm, with its mirror and its
 * cache, can fetch them for any architecture.
 */
export function layOutContexts(
  folder: string,
  architecture: Architecture,
  runtimes: string | undefined,
  builtIn: KnownProfile[],
): void {
  const [server, sandbox] = [join(folder, 'server'), join(folder, 'sandbox')];
  const cpu = ARCHITECTURES[architecture];
  for (const file of ['package.json', 'package-lock.json']) cpSync(packageFile(file), join(server, file));
  const target = ['--os=linux', '--libc=glibc', `--cpu=${cpu}`];
  run('npm', ['ci', '--omit=dev', ...NPM_FLAGS, ...target], server);
  for (const path of SHIPPED) cpSync(packageFile(path), join(server, 'workmate', path), { recursive: true });

  const packages = join(server, 'node_modules');
  mkdirSync(join(sandbox, 'bin'), { recursive: true });
  for (const { bundle: { binary } = {} } of KNOWN_PROFILES) {
    if (!binary) continue;
    const agent = join(packages, binary.packageFor(cpu), 'bin', binary.name);
    if (!existsSync(agent)) throw new Error(`npm could not fetch ${binary.packageFor(cpu)}.`);
    renameSync(agent, join(sandbox, 'bin', binary.name));
    // The server starts no agent itself.
    for (const name of readdirSync(packages))
      if (name.startsWith(`${binary.name}-`)) rmSync(join(packages, name), { recursive: true });
  }
  cpSync(packageFile('dist/sandbox'), sandbox, { recursive: true });
  for (const [name, file] of Object.entries(TOOLBOX_FILES)) cpSync(file, join(sandbox, name));

  for (const [name, context] of Object.entries({ server, sandbox })) {
    cpSync(packageFile(`deploy/images/${name}.Dockerfile`), join(context, 'Dockerfile'));
    mkdirSync(join(context, 'runtimes'));
    if (runtimes) cpSync(runtimes, join(context, 'runtimes'), { recursive: true, verbatimSymlinks: true });
  }
  for (const profile of builtIn) {
    installInto(join(sandbox, 'runtimes'), profile, target);
    // The server needs only to know that it is there.
    const receipt = join('runtimes', profile.name, RECEIPT);
    cpSync(join(sandbox, receipt), join(server, receipt));
  }
  // COPY keeps modes, and nothing in either image runs as the files' owner.
  run('chmod', ['-R', 'a+rX', server, sandbox]);
}
