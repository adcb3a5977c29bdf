import { execFile } from 'node:child_process';
import { lstatSync } from 'node:fs';
import { chmod, mkdir, rename, rm, symlink, writeFile } from 'node:fs/promises';
import { dirname, join, normalize } from 'node:path';
import { promisify } from 'node:util';
import { CodedError } from '#libs/foundation';
import { namesIn } from '#libs/workspaces';
import { damaged, type Entry } from './archive-reader.js';

/** Agents run as other users, and have to reach the runtimes. */
const MODES = { tenants: 0o700, runtimes: 0o755 };

export async function refuseUsedFolder(dataFolder: string): Promise<void> {
  const folder = join(dataFolder, 'tenants');
  if ((await namesIn(folder)).some((name) => name !== 'lost+found'))
    throw new CodedError(
      'folder_not_empty',
      `${folder} is not empty, and a restore replaces nothing. Choose another folder with --data, or move that one away.`,
    );
}

/** Where a backup's files wait, on the data folder's own disk, until all of the backup is known to be sound. */
export class Staging {
  private readonly folder: string;
  private readonly links = new Map<string, string>();

  constructor(private readonly dataFolder: string) {
    this.folder = join(dataFolder, 'restoring');
  }

  async begin(): Promise<void> {
    await this.remove();
    await mkdir(this.folder, { recursive: true, mode: 0o700 });
  }

  async add(path: string, { type, mode, linkname, bytes }: Entry): Promise<void> {
    const isAllowed = type === 'symlink' ? /^runtimes\/./ : /^(tenants|runtimes)\/./;
    if (normalize(path) !== path || !isAllowed.test(path)) throw damaged(`it has the path ${JSON.stringify(path)}`);
    const target = join(this.folder, path);
    await mkdir(type === 'directory' ? target : dirname(target), { recursive: true, mode: 0o700 });
    if (type === 'file') await writeFile(target, bytes, { mode: 0o600 });
    else await Array.fromAsync(bytes);
    // Links are made last, so that nothing is written through one.
    if (type === 'symlink') this.links.set(target, linkname ?? '');
    else await chmod(target, (mode & 0o777) | (type === 'directory' ? 0o700 : 0o400));
  }

  /** On the disk when this resolves, with the runtimes that the data folder had already, and keeps. */
  async moveIn(): Promise<string[]> {
    for (const [path, target] of this.links) await symlink(target, path);
    await this.flush();
    const [kept, moved]: [string[], string[]] = [[], []];
    try {
      for (const [top, mode] of Object.entries(MODES)) {
        for (const name of await namesIn(join(this.folder, top))) {
          const target = join(this.dataFolder, top, name);
          await mkdir(dirname(target), { recursive: true, mode });
          if (top === 'runtimes' && lstatSync(target, { throwIfNoEntry: false })) kept.push(name);
          else await rename(join(this.folder, top, name), target).then(() => moved.push(target));
        }
      }
      await this.flush();
      return kept;
    } catch (error) {
      for (const target of moved) await rm(target, { recursive: true, force: true });
      throw error;
    }
  }

  remove(): Promise<void> {
    return rm(this.folder, { recursive: true, force: true });
  }

  /** Once for the whole disk, as a backup has very many small files. */
  private async flush(): Promise<void> {
    await promisify(execFile)('sync', ['--file-system', this.folder]);
  }
}
