import { chmodSync } from 'node:fs';
import { createServer } from 'node:net';
import { dirname } from 'node:path';
import { keyedServer, LINK_KEY_VARIABLE, quiet, RunnerOptions } from '#libs/runner-protocol';
import { Runner } from './runner.js';

const options = RunnerOptions.parse(JSON.parse(process.argv[2] ?? ''));
const runner = new Runner(options, () => process.exit(0));

// Conversations in one container share /tmp.
process.umask(0o077);

if (options.walls === 'uid' && (options.socket ?? options.port)) chmodSync(options.root, 0o711);
if (options.port) {
  const key = Buffer.from(process.env[LINK_KEY_VARIABLE] ?? '', 'hex');
  if (key.length < 32) throw new Error(`${LINK_KEY_VARIABLE} must hold 32 bytes in hex.`);
  keyedServer(key, (socket) => runner.serve(socket, socket)).listen(options.port);
} else if (options.socket) {
  // The engine gives the folder its mode only at the container's first start.
  chmodSync(dirname(options.socket), 0o700);
  createServer((socket) => runner.serve(quiet(socket), socket)).listen(options.socket);
} else {
  runner.serve(process.stdin, process.stdout).once('close', () => void runner.stop());
}
process.on('SIGTERM', () => void runner.stop());
