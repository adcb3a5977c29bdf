import { execFileSync } from 'node:child_process';
import { cpSync, rmSync, statfsSync } from 'node:fs';
import { join } from 'node:path';

/** Moves a folder onto a file system of its own, which can be filled with no harm to the machine. Needs root. */
export function ownDisk(folder: string) {
  // A running engine does not see the mount, so what sandboxes are given has to stay underneath it too.
  cpSync(folder, `${folder}.before`, { recursive: true });
  execFileSync('mount', ['-t', 'tmpfs', '-o', 'size=2g,mode=755', 'tmpfs', folder]);
  cpSync(`${folder}.before`, folder, { recursive: true });
  const filler = join(folder, 'filler');
  return {
    async whileFull(work: () => Promise<unknown>) {
      const { bavail, bsize } = statfsSync(folder);
      try {
        // Others write meanwhile, so the last megabytes are taken piece by piece.
        const most = `fallocate -l ${Math.max(bavail * bsize - 2 ** 26, 1)} "$0"`;
        execFileSync('sh', ['-c', `${most}; ! cat /dev/zero >>"$0" 2>/dev/null`, filler]);
        await work();
      } finally {
        rmSync(filler, { force: true });
      }
    },
    unmount: () => execFileSync('umount', ['--lazy', folder]),
  };
}
