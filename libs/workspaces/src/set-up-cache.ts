import { randomUUID } from 'node:crypto';
import { createWriteStream } from 'node:fs';
import { mkdir, open, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { LRUCache } from 'lru-cache';
import { sha256 } from '#libs/foundation';
import type { Repository } from './repository.js';
import { namesIn } from './stored-workspace.js';

export const LARGEST_SET_UP_BYTES = 500 * 2 ** 20;

/** The files that say what a project depends on. */
const MANIFEST =
  /[\t/](package(-lock)?\.json|pnpm-lock\.yaml|[\w.-]+\.lock|requirements[\w.-]*\.txt|pyproject\.toml|go\.(mod|sum)|Cargo\.toml|Gemfile|pom\.xml|\.npmrc)$/;

const manifestsAt = new LRUCache<string, string>({ max: 1000 });

/** Changes when the command has to be run again. */
export async function setUpKey({ git }: Repository, commit: string, ...recipe: (string | null)[]): Promise<string> {
  const manifests =
    manifestsAt.get(commit) ??
    sha256((await git.fields(['ls-tree', '-r', '-z', commit])).filter((entry) => MANIFEST.test(entry)).join('\0'));
  manifestsAt.set(commit, manifests);
  return sha256(JSON.stringify([manifests, ...recipe])).slice(0, 32);
}

/** What a workspace's set-up command made last, as an archive that the host never opens. */
export class SetUpCache {
  constructor(private readonly folder: string) {}

  async open(key: string): Promise<{ size: number; bytes: Readable } | undefined> {
    const file = await open(join(this.folder, key)).catch(() => undefined);
    return file && { size: (await file.stat()).size, bytes: file.createReadStream() };
  }

  /** `confirm` throws unless the bytes were whole and may be kept. */
  async store(key: string, bytes: Readable, confirm: (size: number) => Promise<void>): Promise<void> {
    await mkdir(this.folder, { recursive: true });
    const part = join(this.folder, randomUUID());
    let size = 0;
    async function* limited(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
      for await (const chunk of chunks) {
        if ((size += chunk.length) > LARGEST_SET_UP_BYTES) throw new Error('The archive is too large.');
        yield chunk;
      }
    }
    try {
      await pipeline(bytes, limited, createWriteStream(part, { flush: true }));
      await confirm(size);
      await rename(part, join(this.folder, key));
      for (const name of await namesIn(this.folder))
        if (name !== key) await rm(join(this.folder, name), { force: true });
    } finally {
      await rm(part, { force: true });
    }
  }
}
