import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import { quiet } from './session.js';

/** For a folder that no agent can write to. The folder itself stays, as it may be mounted. */
export async function emptyFolder(folder: string): Promise<void> {
  for (const name of await readdir(folder)) await rm(join(folder, name), { recursive: true, force: true });
}

export async function unpackApproved(folder: string, archive: Readable): Promise<void> {
  await emptyFolder(folder);
  const tar = spawn('tar', ['-xp', '--no-same-owner', '-f', '-', '-C', folder], {
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  archive.once('close', () => tar.stdin.end()).pipe(quiet(tar.stdin));
  if (archive.destroyed) tar.stdin.end();
  await once(tar, 'exit');
  if (tar.exitCode !== 0) throw new Error('The instructions and skills could not be unpacked.');
}
