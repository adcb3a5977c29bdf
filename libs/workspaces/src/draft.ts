import { v7 as newId } from 'uuid';
import type { TenantTx } from '#libs/tenancy';
import type { ConversationRepository, Work } from './conversation-repository.js';
import { readablePath } from './git.js';
import type { Hold } from './hold.entity.js';

// A conversation's draft is all its private work that has not been saved: one hold, with one commit on top of `main`.

export type Draft = Pick<Hold, 'id' | 'commit'>;

/** Locks it, so that a turn does not start from a draft which is being saved. */
export async function findDraft(tx: TenantTx, conversationId: string, workspaceId: string): Promise<Draft | undefined> {
  const sql = `select id, commit from hold
    where conversation_id = $1 and workspace_id = $2 and reason = 'private' and status = 'held' for no key update`;
  return (await tx.rows<Draft>(sql, [conversationId, workspaceId]))[0];
}

/** Resolves with its id. A draft in which nothing differs from `main` any more is discarded. */
export async function storeDraft(
  tx: TenantTx,
  {
    workspaceId,
    conversationId,
    turnId,
    requesterId,
  }: Pick<Hold, 'workspaceId' | 'conversationId' | 'turnId' | 'requesterId'>,
  { commit, paths }: Work,
): Promise<string> {
  const id = (await findDraft(tx, conversationId, workspaceId))?.id ?? newId();
  await tx.rows(
    `insert into hold (id, workspace_id, conversation_id, turn_id, requester_id, reason, commit, paths, status, is_private)
     values ($1, $2, $3, $4, $5, 'private', $6, $7, $8, true)
     on conflict (tenant_id, id) do update set turn_id = $4, requester_id = $5, commit = $6, paths = $7, status = $8`,
    [
      id,
      workspaceId,
      conversationId,
      turnId,
      requesterId,
      commit,
      JSON.stringify(paths),
      paths.length > 0 ? 'held' : 'discarded',
    ],
  );
  return id;
}

/**
 * What a turn starts from: `main` with the draft on top. Where the two conflict, the draft's files stand for the turn, and
 * the draft itself stays on its old base, so that saving it still meets the conflict.
 */
export async function startFromDraft(
  tx: TenantTx,
  repository: ConversationRepository,
  draft: Draft,
  main: string,
): Promise<{ draft: Draft; startCommit: string }> {
  const base = await repository.parentOf(draft.commit);
  if (base === main) return { draft, startCommit: draft.commit };
  const { tree, conflicts } = await repository.merge(main, draft.commit);
  if (conflicts.length > 0) {
    const overlaid = await repository.treeWith(main, await repository.changes(base, draft.commit));
    return { draft, startCommit: await repository.recommit(draft.commit, overlaid, main) };
  }
  const commit = await repository.recommit(draft.commit, tree, main);
  await tx.rows('update hold set commit = $2 where id = $1', [draft.id, commit]);
  return { draft: { ...draft, commit }, startCommit: commit };
}

/** The draft with the files as a turn has left them. `work` is that turn's commit. */
export async function extendDraft(
  repository: ConversationRepository,
  draft: Draft | undefined,
  work: Work,
): Promise<Work> {
  if (!draft) return work;
  const tree = await repository.treeWith(draft.commit, await repository.changes(`${work.commit}^`, work.commit));
  return draftOf(repository, work.commit, tree, await repository.parentOf(draft.commit));
}

/** The draft with what `commit` did added or taken back, wherever that commit began. */
export async function amendDraft(
  repository: ConversationRepository,
  draft: Draft | undefined,
  commit: string,
  how: 'add' | 'overwrite' | 'take_back',
): Promise<Work | { conflicts: string[] }> {
  const base = draft ? await repository.parentOf(draft.commit) : await repository.workspace.main();
  const tip = draft?.commit ?? base;
  const parent = await repository.parentOf(commit);
  const { tree, conflicts } = await (how === 'take_back'
    ? repository.transplant(commit, parent, tip)
    : repository.transplant(parent, commit, tip));
  if (conflicts.length === 0) return draftOf(repository, commit, tree, base);
  if (how !== 'overwrite')
    return { conflicts: how === 'add' ? await repository.overtaken(conflicts, commit, tip) : conflicts };
  return draftOf(repository, commit, await repository.treeWith(tip, await repository.changes(parent, commit)), base);
}

async function draftOf(
  repository: ConversationRepository,
  template: string,
  tree: string,
  base: string,
): Promise<Work> {
  const [commit, changes] = await Promise.all([
    repository.recommit(template, tree, base),
    repository.changes(base, tree),
  ]);
  return { commit, paths: changes.map(({ rawPath }) => readablePath(rawPath)) };
}
