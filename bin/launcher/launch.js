import { spawn } from 'node:child_process';
import { constants } from 'node:os';
import { dirname, join } from 'node:path';
import { ensureProgram, isAtLeast, isRoot, NODE, putFirstOnPath } from './programs.js';

/**
 * Runs `main` on a new enough Node, starting this script again under one if need be.
 * @param {() => Promise<void>} main
 */
export async function launch(main) {
  // As root, what is fetched and built is run by other users. Secrets get their own modes.
  if (isRoot) process.umask(0o022);
  try {
    if (isAtLeast(process.versions.node, NODE.minimum)) {
      putFirstOnPath(dirname(process.execPath));
      await main();
    } else {
      process.exitCode = await runToEnd(join(ensureProgram(NODE), 'node'), process.argv.slice(1));
    }
  } catch (error) {
    console.error(`workmate: ${error instanceof Error ? error.message : String(error)}`);
    process.exitCode = 1;
  }
}

/**
 * Runs a program in this one's place: it gets the terminal and the signals.
 * @param {string} program
 * @param {string[]} args
 * @returns {Promise<number>} its exit status, as a shell would give it
 */
export function runToEnd(program, args) {
  const child = spawn(program, args, { stdio: 'inherit' });
  for (const signal of /** @type {const} */ (['SIGINT', 'SIGTERM', 'SIGHUP']))
    process.on(signal, () => child.kill(signal));
  return new Promise((resolve, reject) => {
    child.on('error', reject);
    child.on('exit', (code, signal) => resolve(code ?? 128 + (signal ? constants.signals[signal] : 0)));
  });
}
