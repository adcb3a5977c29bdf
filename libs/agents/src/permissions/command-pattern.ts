import { posix } from 'node:path';
import type { Command } from './request.js';
import { INTERPRETERS, isRisky, LAUNCHERS, oneOf, SHELLS } from './risks.js';
import { PLAIN_WORD, simpleCommands } from './shell.js';
import type { Workspace } from './workspace.js';

const WITHOUT_SUBCOMMAND = oneOf(`
  ls cat head tail wc grep rg find pwd echo diff sort uniq cut stat du tree file date jq which mkdir touch
  pytest jest vitest tsc eslint prettier
`);
const DESTRUCTIVE = oneOf(`
  rm rmdir unlink shred truncate dd mv cp ln install tee patch unzip chmod chown chgrp kill pkill killall mkfs.*
  curl wget nc socat docker podman kubectl
`);
// Their next argument would choose the code to run, or the thing to destroy.
const OPEN_ENDED = oneOf(`
  run run-script exec x eval shell i in install add create init update upgrade dlx tool workspaces?
  rm remove uninstall del delete destroy drop purge prune clean reset apply publish unpublish api
`);
const GIT_SUBCOMMANDS = oneOf('status diff log show blame grep ls-files rev-parse add commit');
const SCRIPT_RUNNERS = oneOf('npm pnpm yarn');

/** The leading words that a grant may cover whatever follows them, or null if it must be for this very command. */
export function leadingWords({ script, folders }: Command, workspace: Workspace): string | null {
  const [words, ...others] = simpleCommands(script) ?? [];
  if (!words || others.length > 0 || isRisky(words)) return null;
  if (!folders.every((folder) => workspace.holds(words, folder))) return null;
  const values = words.map(({ value }) => value);
  const length = lengthOfPattern(values);
  const leading = values.slice(0, length);
  const isWhole = length > 0 && leading.length === length && !leading.at(-1)?.startsWith('-');
  return isWhole && leading.every((word) => PLAIN_WORD.test(word)) ? leading.join(' ') : null;
}

function lengthOfPattern([name = '', next = '']: string[]): number {
  const program = posix.basename(name);
  if (SHELLS.test(program) || DESTRUCTIVE.test(program)) return 0;
  if (WITHOUT_SUBCOMMAND.test(program)) return 1;
  if (program === 'git') return GIT_SUBCOMMANDS.test(next) ? 2 : 0;
  if (INTERPRETERS.test(program)) return next === '-m' ? 3 : 2;
  if (SCRIPT_RUNNERS.test(program) && next === 'run') return 3;
  // A program that is not known here may be one that runs its arguments.
  const refused = [OPEN_ENDED, SHELLS, INTERPRETERS, LAUNCHERS, DESTRUCTIVE];
  return refused.some((names) => names.test(posix.basename(next))) ? 0 : 2;
}
