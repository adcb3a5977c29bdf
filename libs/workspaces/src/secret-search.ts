import type { Readable } from 'node:stream';
import type { Mask } from '#libs/masking';
import { type Git, readablePath } from './git.js';

const NEWLINE = 0x0a;

export interface Find {
  object: string;
  type: string;
  size: number;
  /** As it was listed. */
  path: string;
}

/** The objects that hold a secret. `listed` has a line for each: its id, and perhaps a space and its path. None is held in memory. */
export async function* objectsWithSecrets(
  git: Git,
  mask: Mask,
  listed: string | Readable,
): AsyncGenerator<Find, void, void> {
  const format = '--batch=%(objectname) %(objecttype) %(objectsize) %(rest)';
  let header = '';
  let current: { find: Find; left: number; search: (chunk: Buffer) => boolean; isFound: boolean } | undefined;
  for await (let chunk of git.stream(['cat-file', format, '--buffer'], { input: listed }) as AsyncIterable<Buffer>) {
    while (chunk.length > 0) {
      if (!current) {
        const end = chunk.indexOf(NEWLINE);
        header += chunk.toString('latin1', 0, end < 0 ? undefined : end);
        if (end < 0) break;
        const [, object = '', type = '', size, path = ''] = /^(\w+) (\w+) (\d+) (.*)$/s.exec(header) ?? [];
        if (!size) throw new Error('An object that was to be searched is missing.');
        const find = { object, type, size: Number(size), path: readablePath(path) };
        // A newline follows the object's bytes.
        current = { find, left: find.size + 1, search: mask.searcher(), isFound: false };
        [header, chunk] = ['', chunk.subarray(end + 1)];
      }
      const part = chunk.subarray(0, current.left);
      current.isFound ||= current.search(part);
      chunk = chunk.subarray(part.length);
      if ((current.left -= part.length) > 0) continue;
      if (current.isFound) yield current.find;
      current = undefined;
    }
  }
}

/** Looks at all that leads to `tip` and not to `known`: files, their names and commit messages. A later removal does not help. */
export async function firstSecretIn(git: Git, mask: Mask, tip: string, known?: string): Promise<Find | undefined> {
  const listed = git.stream(['rev-list', '--objects', tip, ...(known ? [`^${known}`] : [])]);
  for await (const find of objectsWithSecrets(git, mask, listed)) return find;
  // A list that broke off looks like a short one to its reader.
  if (listed.errored) throw listed.errored;
  return undefined;
}
