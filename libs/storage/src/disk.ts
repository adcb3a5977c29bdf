import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';

/** In whole blocks, as a disk fills. Only for folders that no agent can write to. */
export function bytesOnDisk(folder: string): Promise<number> {
  if (!existsSync(folder)) return Promise.resolve(0);
  return new Promise((resolve, reject) => {
    // It ends with a failure when a file vanishes on the way, and still gives the sum.
    execFile('du', ['-sk', folder], (cause, said) => {
      const kilobytes = /^\d+/.exec(said)?.[0];
      if (kilobytes) resolve(Number(kilobytes) * 1024);
      else reject(new Error('A folder could not be measured.', { cause }));
    });
  });
}
