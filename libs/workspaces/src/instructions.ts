import { text } from 'node:stream/consumers';
import { rawPath, readablePath } from './git.js';
import { APPROVED_PATHS, checkedPath } from './paths.js';
import type { Authorship, Change } from './repository.js';
import type { WorkspaceRepository } from './workspace-repository.js';

// A workspace's instructions are its `AGENTS.md`, `skills/` and `tools/`.

export interface InstructionFile {
  path: string;
  size: number;
}

export const isInstruction = (path: string): boolean => APPROVED_PATHS.includes(path.split('/')[0] ?? '');

/** Links are left out. */
export async function instructionFiles({ git }: WorkspaceRepository, commit: string): Promise<InstructionFile[]> {
  const entries = await git.fields(['ls-tree', '-r', '-z', '--long', commit, '--', ...APPROVED_PATHS]);
  return entries
    .filter((entry) => entry.startsWith('100'))
    .map((entry) => ({
      path: readablePath(entry.slice(entry.indexOf('\t') + 1)),
      size: Number(entry.split(/\s+/)[3]),
    }));
}

export async function textOf(
  repository: WorkspaceRepository,
  commit: string,
  path: string,
): Promise<string | undefined> {
  const file = await repository.readFile(commit, path);
  return file && text(file.bytes);
}

/** A commit on `base` that no branch has. Null removes a file, and a script can be run. */
export async function draftInstructions(
  repository: WorkspaceRepository,
  base: string,
  files: ReadonlyMap<string, string | null>,
  authorship: Authorship,
): Promise<string> {
  const changes: Change[] = [];
  for (const [path, content] of files) {
    const object = await repository.git.line(['hash-object', '-w', '--stdin'], { input: content ?? '' });
    const mode = content === null ? '000000' : content.startsWith('#!') ? '100755' : '100644';
    changes.push({ rawPath: rawPath(checkedPath(path)), mode, object });
  }
  return repository.commit(await repository.treeWith(base, changes), base, authorship);
}

/**
 * Makes the instructions on `main` those of another commit, and touches nothing else. With `expected`, only while they are
 * still those of that commit.
 */
export async function adoptInstructions(
  repository: WorkspaceRepository,
  from: string,
  authorship: Authorship,
  expected?: string,
): Promise<'adopted' | 'same' | 'overtaken'> {
  for (;;) {
    const main = await repository.main();
    const changes = (await repository.changes(main, from)).filter((change) => isInstruction(change.rawPath));
    if (changes.length === 0) return 'same';
    if (expected && (await repository.approvedDigest(main)) !== (await repository.approvedDigest(expected)))
      return 'overtaken';
    const commit = await repository.commit(await repository.treeWith(main, changes), main, authorship);
    if (await repository.moveMain(main, commit)) return 'adopted';
  }
}
