import { execFileSync } from 'node:child_process';
import { chmodSync, cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { cloneInto } from './fresh-install.js';

/** Earlier lockfiles have empty entries for other platforms' builds, at which `npm ci` fails if the registry has them. */
function fillLockfile(checkout: string) {
  const file = join(checkout, 'package-lock.json');
  const lock = JSON.parse(readFileSync(file, 'utf8'));
  for (const path of Object.keys(lock.packages)) if (!lock.packages[path].version) delete lock.packages[path];
  writeFileSync(file, JSON.stringify(lock));
  execFileSync('npm', ['install', '--package-lock-only', '--ignore-scripts', '--no-audit'], { cwd: checkout });
}

/** Checks an earlier release out into an installation's folder, and returns the command that starts it. */
export function checkOutRelease(commit: string, folder: string) {
  const checkout = cloneInto(join(folder, 'release'));
  execFileSync('git', ['-C', checkout, 'checkout', '-q', commit]);
  fillLockfile(checkout);
  // A release refuses fields of a definition that came after it.
  cpSync(join(checkout, 'test/stand-ins/light-agent/runtime.json'), join(folder, 'data/runtimes/light/runtime.json'));
  chmodSync(folder, 0o755);
  return [process.execPath, join(checkout, 'bin/workmate.js'), 'start'];
}
