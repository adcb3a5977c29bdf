import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { NPM_FLAGS, succeeds } from './programs.js';

/** @param {string} path */
export function fromRoot(path) {
  return fileURLToPath(new URL(`../../${path}`, import.meta.url));
}

export function ensureDependencies() {
  whenChanged(['package-lock.json'], 'node_modules/.installed', () => {
    console.error('Installing packages');
    run('npm', ['ci', '--include=dev', ...NPM_FLAGS]);
  });
}

export function ensureBuilt() {
  const isInstalledPackage = !existsSync(fromRoot('tsconfig.build.json'));
  if (isInstalledPackage) return;
  ensureDependencies();
  build();
}

/** What has changed, with the packages that are installed. */
export function build() {
  const files = ['apps', 'libs']
    .flatMap((top) => readdirSync(fromRoot(top), { recursive: true, encoding: 'utf8' }).map((path) => join(top, path)))
    .filter((path) => /\.(tsx?|css|html|svg)$/.test(path) && !path.endsWith('.spec.ts'))
    .sort();
  const isConsoles = (/** @type {string} */ path) => path.startsWith('apps/admin/');
  const sources = files.filter((path) => !isConsoles(path));
  whenChanged([...sources, 'package-lock.json', 'tsconfig.json', 'tsconfig.build.json'], 'dist/.built', () => {
    console.error('Building');
    rmSync(fromRoot('dist'), { recursive: true, force: true });
    run(fromRoot('node_modules/.bin/tsc'), ['-p', 'tsconfig.build.json']);
    // Sandboxes get no node_modules, so each of the runner's programs is one file.
    run(fromRoot('node_modules/.bin/esbuild'), [
      'runner=dist/apps/runner/src/main.js',
      'bridge=dist/apps/runner/src/bridge.js',
      ...'--bundle --platform=node --format=esm --outdir=dist/sandbox --out-extension:.js=.mjs --log-level=warning'.split(
        ' ',
      ),
    ]);
    run(process.execPath, ['dist/apps/cli/src/runtimes/pack-kit.js']);
  });
  whenChanged([...files.filter(isConsoles), 'package-lock.json'], 'dist/console/.built', () => {
    console.error('Building the console');
    run(fromRoot('node_modules/.bin/vite'), ['build', 'apps/admin', '--logLevel', 'warn']);
  });
}

/**
 * @param {string[]} inputs
 * @param {string} stamp the file that remembers which inputs `make` last succeeded with
 * @param {() => void} make
 */
function whenChanged(inputs, stamp, make) {
  const hash = createHash('sha256');
  for (const input of inputs) hash.update(input).update(readFileSync(fromRoot(input)));
  const digest = hash.digest('hex');
  if (existsSync(fromRoot(stamp)) && readFileSync(fromRoot(stamp), 'utf8') === digest) return;
  make();
  writeFileSync(fromRoot(stamp), digest);
}

/**
 * @param {string} command
 * @param {string[]} args
 */
function run(command, args) {
  if (!succeeds(command, args, fromRoot('.'))) throw new Error(`"${command} ${args[0]}" failed; its output is above.`);
}
