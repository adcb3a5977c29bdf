import { randomUUID } from 'node:crypto';
import { mkdir, readdir, rename, rm, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { Repository } from './repository.js';

const PREFIX = 'incoming-';
const ABANDONED_MS = 3600_000;

/** A view of a repository in which new objects are kept apart, until they are admitted or dropped. */
export class Quarantine extends Repository {
  private constructor(
    folder: string,
    readonly objects: string,
  ) {
    super(folder, objects);
  }

  static async in({ git: { folder } }: Repository): Promise<Quarantine> {
    await removeAbandoned(folder);
    const objects = join(folder, PREFIX + randomUUID());
    await mkdir(objects);
    return new Quarantine(folder, objects);
  }

  async admit(): Promise<void> {
    const names = await readdir(this.objects, { recursive: true });
    for (const name of names.filter((each) => /^[0-9a-f]{2}\/[0-9a-f]{38}$/.test(each))) {
      const target = join(this.git.folder, 'objects', name);
      await mkdir(dirname(target), { recursive: true });
      await rename(join(this.objects, name), target);
    }
  }

  drop(): Promise<void> {
    return rm(this.objects, { recursive: true, force: true });
  }
}

/** A worker that dies leaves its own behind. */
async function removeAbandoned(folder: string): Promise<void> {
  for (const name of (await readdir(folder)).filter((each) => each.startsWith(PREFIX))) {
    const path = join(folder, name);
    const stats = await stat(path).catch(() => undefined);
    if (stats && Date.now() - stats.mtimeMs > ABANDONED_MS) await rm(path, { recursive: true, force: true });
  }
}
