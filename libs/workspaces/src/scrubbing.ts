import { isUtf8 } from 'node:buffer';
import type { Mask } from '#libs/masking';
import { readablePath } from './git.js';
import type { Change, Repository } from './repository.js';
import { type Find, objectsWithSecrets } from './secret-search.js';

const LARGEST_MASKED_BYTES = 20 * 2 ** 20;
/** Each takes two processes. */
const MOST_MASKED = 200;
/** A removal and a submodule have no bytes. */
const HAS_BYTES = /^1[02]/;

export interface Scrubbed {
  tree: string;
  /** Text files that now have a mark where the secret was. */
  masked: string[];
  /** Files that stay as they were before, since their names or their bytes could not be masked. */
  leftOut: string[];
}

/** The files of `tree` without known secrets. Only what differs from `base` is looked at, and every other change stands. */
export async function scrub(repository: Repository, mask: Mask, base: string, tree: string): Promise<Scrubbed> {
  const changes = await repository.changes(base, `${tree}^{tree}`);
  const written = changes.filter(({ mode }) => HAS_BYTES.test(mode));
  const listed = [...new Set(written.map(({ object }) => `${object}\n`))].join('');
  const finds = listed ? await Array.fromAsync(objectsWithSecrets(repository.git, mask, listed)) : [];
  const replacements = new Map<string, string | undefined>();
  for (const [rank, find] of finds.entries())
    replacements.set(find.object, rank < MOST_MASKED ? await maskedCopy(repository, mask, find) : undefined);

  const scrubbed: Scrubbed = { tree, masked: [], leftOut: [] };
  const kept = changes.flatMap((change): Change[] => {
    const isBadlyNamed = mask.isIn(change.rawPath);
    if (Number(change.mode) === 0 || !(isBadlyNamed || replacements.has(change.object))) return [change];
    const object = isBadlyNamed ? undefined : replacements.get(change.object);
    scrubbed[object ? 'masked' : 'leftOut'].push(mask.text(readablePath(change.rawPath)));
    return object ? [{ ...change, object }] : [];
  });
  const isClean = scrubbed.masked.length + scrubbed.leftOut.length === 0;
  return isClean ? scrubbed : { ...scrubbed, tree: await repository.treeWith(base, kept) };
}

/** Undefined for what is no text, which a mark of another length would break. */
async function maskedCopy({ git }: Repository, mask: Mask, { object, size }: Find): Promise<string | undefined> {
  if (size > LARGEST_MASKED_BYTES) return undefined;
  const bytes = await git.bytes(['cat-file', 'blob', object]);
  if (bytes.includes(0) || !isUtf8(bytes)) return undefined;
  return git.line(['hash-object', '-w', '--stdin'], { input: mask.text(bytes.toString()) });
}
