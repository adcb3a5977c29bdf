import { randomBytes } from 'node:crypto';
import { closeSync, createWriteStream, fsyncSync, openSync, renameSync, rmSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Writable } from 'node:stream';

/** The file gets its name only when it is whole and on the disk, and is closed to other users. `write` ends the stream. */
export async function intoFile<Result>(file: string, write: (output: Writable) => Promise<Result>): Promise<Result> {
  const part = `${file}.${randomBytes(4).toString('hex')}.part`;
  const output = createWriteStream('', { fd: openSync(part, 'wx', 0o600), flush: true });
  try {
    const result = await write(output);
    renameForGood(part, file);
    return result;
  } finally {
    output.destroy();
    rmSync(part, { force: true });
  }
}

/** A new name outlasts a power cut only once its folder has been synced. */
export function renameForGood(from: string, to: string): void {
  renameSync(from, to);
  const folder = openSync(dirname(to), 'r');
  fsyncSync(folder);
  closeSync(folder);
}
