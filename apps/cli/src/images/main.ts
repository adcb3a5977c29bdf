// `npm run images`. It needs the lockfile, and so a checkout.
import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { Command, InvalidArgumentError } from 'commander';
import { z } from 'zod';
import { succeeds } from '#launcher/programs.js';
import { packageFile } from '#libs/foundation';
import type { KnownProfile } from '#libs/runtimes';
import { profileNamed } from '../runtimes/install.js';
import { type Architecture, ARCHITECTURES, layOutContexts, run } from './contexts.js';

interface Options {
  registry: string;
  tag: string;
  platform: Architecture[];
  base: string;
  runtimes?: string;
  with: KnownProfile[];
  toolbox: boolean;
  browser?: boolean;
  push?: boolean;
}

const BROWSER_DOCKERFILE = packageFile('deploy/images/browser.Dockerfile');
const { version } = z
  .object({ version: z.string() })
  .parse(JSON.parse(readFileSync(packageFile('package.json'), 'utf8')));

function platforms(list: string): Architecture[] {
  const names = list.toLowerCase().match(/[^\s,;]+/g) ?? [];
  const parsed = z
    .array(z.enum(Object.keys(ARCHITECTURES) as Architecture[]))
    .min(1)
    .safeParse(names.map((name) => name.replace('linux/', '')));
  if (!parsed.success) throw new InvalidArgumentError('It can hold amd64 and arm64.');
  return [...new Set(parsed.data)];
}

function folder(path: string): string {
  const whole = resolve(process.env.INIT_CWD ?? '', path);
  if (!existsSync(whole)) throw new InvalidArgumentError(`There is no ${whole}.`);
  return whole;
}

function freeRuntimes(list: string): KnownProfile[] {
  const profiles = (list.match(/[^\s,;]+/g) ?? []).map(profileNamed);
  const unfree = profiles.find(({ isFree }) => !isFree);
  if (unfree)
    throw new InvalidArgumentError(
      `${unfree.title} is not freely licensed. If its terms allow, use "workmate runtimes install ${unfree.name} --into DIR" and --runtimes DIR.`,
    );
  return profiles.filter(({ bundle }) => !bundle);
}

/** A base with no way to Debian's packages still gets its image. */
function buildSandbox(args: string[], hasToolbox: boolean): void {
  if (hasToolbox && succeeds('docker', ['build', ...args])) return;
  run('docker', ['build', '--build-arg', 'TOOLBOX=false', ...args]);
  if (hasToolbox) console.error('WARNING: the sandbox image has no Python toolbox, as that could not be installed.');
}

function build(given: Options): void {
  const { registry, tag, platform: architectures, base, runtimes, with: builtIn, toolbox, browser, push } = given;
  if (!succeeds('docker', ['version', '--format', 'Docker {{.Server.Version}}']))
    throw new Error('Building needs the docker command and an engine that answers it.');
  const isList = architectures.length > 1;
  const nameOf = (image: string, architecture?: Architecture): string =>
    `${registry.replace(/\/$/, '')}/workmate-${image}:${tag}${isList && architecture ? `-${architecture}` : ''}`;
  for (const architecture of architectures) {
    const contexts = mkdtempSync(join(tmpdir(), 'workmate-images-'));
    try {
      layOutContexts(contexts, architecture, runtimes, builtIn);
      const target = (image: string): string[] => [
        '--platform',
        `linux/${architecture}`,
        '--tag',
        nameOf(image, architecture),
      ];
      const from = ['--build-arg', `BASE=${base.replace('{arch}', architecture)}`];
      run('docker', ['build', ...target('server'), ...from, join(contexts, 'server')]);
      buildSandbox([...target('sandbox'), ...from, join(contexts, 'sandbox')], toolbox);
      const layer = ['--build-arg', `SANDBOX=${nameOf('sandbox', architecture)}`, '--file', BROWSER_DOCKERFILE];
      if (browser) run('docker', ['build', ...target('sandbox-browser'), ...layer, packageFile('deploy/toolbox')]);
    } finally {
      rmSync(contexts, { recursive: true, force: true });
    }
  }
  for (const image of ['server', 'sandbox', ...(browser ? ['sandbox-browser'] : [])]) {
    const parts = architectures.map((architecture) => nameOf(image, architecture));
    if (push) for (const part of parts) run('docker', ['push', part]);
    if (push && isList) {
      // Docker allows plain HTTP to a registry on this machine, except for these two.
      const plain = /^(localhost|127\.0\.0\.1)\b/.test(registry) ? ['--insecure'] : [];
      run('docker', ['manifest', 'create', ...plain, '--amend', nameOf(image), ...parts]);
      run('docker', ['manifest', 'push', ...plain, '--purge', nameOf(image)]);
    }
    console.log(push ? `Pushed ${nameOf(image)}` : `Built ${parts.join(' and ')}`);
  }
}

const program = new Command('npm run images --')
  .description('build the images workmate-server and workmate-sandbox')
  .option('--registry <name>', 'what their names begin with', 'localhost')
  .option('--tag <tag>', 'their tag', version)
  .option('--platform <list>', 'amd64, arm64 or both', platforms, [process.arch === 'arm64' ? 'arm64' : 'amd64'])
  .option('--base <image>', 'Debian with Node 24; {arch} stands for the architecture', 'node:24-bookworm-slim')
  .option('--runtimes <dir>', 'your own runtimes, to be built in', folder)
  .option('--with <names>', 'freely licensed runtimes, to be built in', freeRuntimes, [])
  .option('--no-toolbox', 'leave Python and its libraries out of the sandbox')
  .option('--browser', 'also build workmate-sandbox-browser, with Chromium')
  .option('--push', 'push them, as one name for all platforms')
  .parse();
try {
  build(program.opts<Options>());
} catch (error) {
  program.error(`workmate: ${error instanceof Error ? error.message : String(error)}`);
}
