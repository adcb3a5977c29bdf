import { readablePath } from './git.js';
import type { Repository } from './repository.js';

const LONGEST_DIFF = 2 ** 20;
const CUT = '\n[Cut here: the diff is longer than 1 MB.]';

/** The counts are null for a file that is not text. */
export interface FileChange {
  path: string;
  added: number | null;
  removed: number | null;
}

/** A first commit has no parent, and one that was pushed can have several. */
const ownChange = (commit: string): string[] => ['--root', '--diff-merges=first-parent', '--no-commit-id', commit];

export async function fileChangesOf({ git }: Repository, commit: string): Promise<FileChange[]> {
  const fields = await git.fields(['diff-tree', '-r', '-z', '--no-renames', '--numstat', ...ownChange(commit)]);
  return fields.map((field) => {
    const [added, removed, ...path] = field.split('\t');
    const count = (lines: string | undefined): number | null => (lines === '-' ? null : Number(lines));
    return { path: readablePath(path.join('\t')), added: count(added), removed: count(removed) };
  });
}

/** `everyFile` also shows what git takes for binary, as one NUL would otherwise hide a file from its reviewer. */
export function diffOf(repository: Repository, commit: string, everyFile = false): Promise<string> {
  return patchOf(repository, [...(everyFile ? ['--text'] : []), ...ownChange(commit)]);
}

export function diffBetween(repository: Repository, from: string, to: string): Promise<string> {
  return patchOf(repository, [`${from}^{tree}`, `${to}^{tree}`]);
}

export async function pathsBetween(repository: Repository, from: string, to: string): Promise<string[]> {
  return (await repository.changes(`${from}^{tree}`, `${to}^{tree}`)).map(({ rawPath }) => readablePath(rawPath));
}

async function patchOf({ git }: Repository, what: string[]): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  const patch = git.stream(['diff-tree', '-r', '-p', '--no-renames', ...what]);
  for await (const chunk of patch as AsyncIterable<Buffer>) {
    chunks.push(chunk);
    if ((size += chunk.length) > LONGEST_DIFF) return Buffer.concat(chunks, LONGEST_DIFF).toString() + CUT;
  }
  return Buffer.concat(chunks).toString().replace(/\n$/, '');
}
