import { v7 as newId } from 'uuid';
import type { Remote } from '../remote.js';
import { Quarantine } from '../quarantine.js';
import { ACT_TRAILER, type Repository } from '../repository.js';
import type { WorkspaceRepository } from '../workspace-repository.js';

// `main` is the upstream's branch with what was added here, such as skills. It takes in each new state by a merge whose
// last parent is that state, so it only moves forward, even where the upstream's history is rewritten.

/** The upstream's commit that a commit of `main` has taken in last. */
export async function upstreamCommitOf({ git }: Repository, commit: string): Promise<string> {
  const grep = `--grep=^${ACT_TRAILER}: upstream `;
  return (await git.line(['log', '-1', '--first-parent', '--format=%P', grep, commit])).slice(-40);
}

/** Where both have changed a file, the upstream's stands. */
export async function takeIn(repository: WorkspaceRepository, tip: string, branch: string): Promise<void> {
  const authorship = {
    author: 'Workmate',
    subject: `Follow ${branch} to ${tip.slice(0, 12)}`,
    act: `upstream ${newId()}`,
  };
  for (;;) {
    const main = await repository.main();
    const last = main === tip ? undefined : await upstreamCommitOf(repository, main);
    if (last === tip) return;
    const tree = await repository.treeWith(main, await repository.changes(last ?? tip, tip));
    if (await repository.moveMain(main, await repository.commit(tree, last ? [main, tip] : tip, authorship))) return;
  }
}

/** Brings a commit, and its history since `known`, into `repository`, unless `vet` throws. */
export async function fetchCommit(
  repository: Repository,
  remote: Remote,
  { commit, known }: { commit: string; known: string },
  vet?: (quarantine: Quarantine) => Promise<void>,
): Promise<void> {
  const quarantine = await Quarantine.in(repository);
  try {
    await remote.fetch(quarantine, commit);
    await vet?.(quarantine);
    // Loose, or each would leave a pack of its own.
    await repository.git.line(['unpack-objects', '-q'], { input: quarantine.pack(commit, [known]) });
  } finally {
    await quarantine.drop();
  }
}
