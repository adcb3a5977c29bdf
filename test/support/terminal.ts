import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { fromRoot } from '#launcher/checkout.js';
import { cleanEnv } from './installation.js';
import { until } from './waiting.js';

export const WORKMATE = [process.execPath, fromRoot('bin/workmate.js')];

export function run([command = '', ...args]: string[], env: NodeJS.ProcessEnv) {
  const child = spawn(command, args, { env: { ...cleanEnv(), ...env } });
  const seen = { out: '', err: '' };
  child.stdout.on('data', (bytes) => (seen.out += bytes));
  child.stderr.on('data', (bytes) => (seen.err += bytes));
  return { child, seen, ended: once(child, 'close').then(([code]) => ({ code, ...seen })) };
}

/** `script` gives the command a real terminal. */
export function runInTerminal(command: string[], env: NodeJS.ProcessEnv) {
  const session = run(['script', '-qec', `exec ${command.map((word) => `'${word}'`).join(' ')}`, '/dev/null'], {
    SHELL: '/bin/sh',
    ...env,
  });
  let read = 0;
  const answer = async (prompt: string, typed: string) => {
    read = await until(`"${prompt}"`, () => session.seen.out.indexOf(prompt, read) + 1).catch(() => {
      throw new Error(`No "${prompt}" in:\n${session.seen.out}`);
    });
    session.child.stdin.write(typed);
  };
  return { ...session, answer };
}
