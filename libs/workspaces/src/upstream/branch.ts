import { Refusal } from '#libs/foundation';
import type { ConversationRepository } from '../conversation-repository.js';
import type { Remote } from '../remote.js';
import type { Authorship } from '../repository.js';
import { fetchCommit, upstreamCommitOf } from './following.js';

export interface Offer {
  /** All the conversation's work, as one commit on `main`. */
  draft: string;
  branch: string;
  /** What `pushBranch` resolved with last time, for this branch. */
  proposed: string | undefined;
  authorship: Authorship;
}

export interface Pushed {
  /** The work on the upstream's commit alone, without what others have added to the branch. */
  proposed: string;
  /** False where the branch had all of it already. */
  hasMoved: boolean;
  /** With the upstream as it is now. */
  conflicts: string[];
}

const conflict = (message: string): Refusal => new Refusal('conflict', 'branch_conflicts', message);

/** Adds one commit to a conversation's branch upstream. What was added to `main` here stays out, and reviewers' commits stay in. */
export async function pushBranch(repository: ConversationRepository, remote: Remote, offer: Offer): Promise<Pushed> {
  const { git } = repository;
  const treeOf = (commit: string): Promise<string> => git.line(['rev-parse', `${commit}^{tree}`]);
  const base = await repository.parentOf(offer.draft);
  const upstream = await upstreamCommitOf(repository, base);
  const own = await repository.transplant(base, offer.draft, upstream);
  if (own.conflicts.length > 0)
    throw conflict(
      `These files are Workmate's own, and not the repository's. Put them back: ${own.conflicts.join(', ')}`,
    );
  const proposed = await repository.commit(own.tree, upstream, offer.authorship);

  let head: string | undefined = proposed;
  const tip = (await remote.tipOf(git, offer.branch))?.commit;
  if (tip) {
    await fetchCommit(repository, remote, { commit: tip, known: upstream });
    const { tree, conflicts } = await repository.transplant(offer.proposed ?? upstream, proposed, tip);
    if (conflicts.length > 0)
      throw conflict(
        `Someone else has changed the same lines on the branch, so nothing was pushed: ${conflicts.join(', ')}`,
      );
    const parents = (await repository.commonAncestor(upstream, tip)) === upstream ? [tip] : [tip, upstream];
    head = tree === (await treeOf(tip)) ? undefined : await repository.commit(tree, parents, offer.authorship);
  } else if (own.tree === (await treeOf(upstream)))
    throw new Refusal('conflict', 'no_changes', 'No file differs from the repository, so there is nothing to propose.');

  if (head) await remote.push(git, head, offer.branch);
  const newest = await upstreamCommitOf(repository, await repository.workspace.main());
  const { conflicts } = await repository.transplant(upstream, proposed, newest);
  return { proposed, hasMoved: head !== undefined, conflicts };
}
