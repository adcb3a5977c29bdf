import { chmodSync } from 'node:fs';
import { createServer } from 'node:net';
import { dirname } from 'node:path';
import { quiet, RunnerOptions } from '#libs/runner-protocol';
import { Runner } from './runner.js';

const options = RunnerOptions.parse(JSON.parse(process.argv[2] ?? ''));
const runner = new Runner(options, () => process.exit(0));

// Conversations in one container share /tmp.
process.umask(0o077);

if (options.socket) {
  chmodSync(options.root, 0o711);
  // The engine gives the folder its mode only at the container's first start.
  chmodSync(dirname(options.socket), 0o700);
  createServer((socket) => runner.serve(quiet(socket), socket)).listen(options.socket);
} else {
  runner.serve(process.stdin, process.stdout).once('close', () => void runner.stop());
}
process.on('SIGTERM', () => void runner.stop());
