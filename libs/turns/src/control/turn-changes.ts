import { Injectable } from '@nestjs/common';
import { isRequester } from '#libs/approvals';
import { lockConversation } from '#libs/conversations';
import { Refusal } from '#libs/foundation';
import { addNote } from '#libs/sessions';
import type { TenantTx } from '#libs/tenancy';
import { amendDraft, diffOf, findDraft, storeDraft, Workspaces } from '#libs/workspaces';
import { findTurn, type Turn, type TurnWork } from '../turn.js';
import type { Caller } from './caller.js';
import { refuseWhileWorking } from './held-work.js';
import { noteRegret } from './regrets.js';
import { listed, WORDS } from './words.js';
import { describeWork, repositoryOfTurn, turnsSavedAs, updateHeldWork, updateWork } from './work.js';

/** Shows and takes back what one turn did to files. */
@Injectable()
export class TurnChanges {
  constructor(private readonly workspaces: Workspaces) {}

  async diff(tx: TenantTx, turn: Turn, caller: Caller): Promise<string> {
    const { commit } = await this.workOf(tx, turn, caller);
    return diffOf((await repositoryOfTurn(tx, this.workspaces, turn)).repository, commit);
  }

  /**
   * With a new commit on `main` or, for private work that is not saved, in the draft. What was saved together is undone
   * together, as the states in between were never shared.
   */
  async undo(tx: TenantTx, { id, conversationId }: Turn, caller: Caller): Promise<TurnWork> {
    await lockConversation(tx, conversationId);
    const turn = await findTurn(tx, id);
    if (!turn) throw new Error('A turn has vanished.');
    const words = WORDS[caller.language];
    const work = await this.workOf(tx, turn, caller);
    const together = work.savedAs ? await turnsSavedAs(tx, conversationId, work.savedAs) : [{ ...turn, work }];
    if (!isRequester(caller, turn) && !caller.maintains) throw new Refusal('forbidden', 'forbidden', words.mayNotUndo);
    if (work.state === 'unfinished' || work.state === 'conflict')
      throw new Refusal('conflict', 'nothing_to_undo', words.isHeld);
    if ((work.state !== 'saved' && work.state !== 'private') || work.savedAs === null)
      throw new Refusal('conflict', 'nothing_to_undo', words.alreadyDone);

    const conflicts = await (work.state === 'saved'
      ? this.revert(tx, turn, work, caller)
      : this.takeOutOfDraft(tx, turn, work, caller));
    if (conflicts) throw new Refusal('conflict', 'undo_conflicts', words.undoConflict(listed(conflicts)));
    const undone = { state: 'undone', by: caller.name, overtaken: undefined } as const;
    for (const each of together) await updateWork(tx, each, { ...each.work, ...undone });
    await noteRegret(tx, [id]);
    const files = [...new Map(together.flatMap((each) => each.work.files).map((file) => [file.path, file])).values()];
    const paths = listed(files.map(({ path }) => path));
    await addNote(
      tx,
      conversationId,
      `${caller.name} has undone your earlier changes to: ${paths}. Do not make them again unless you are asked to.`,
    );
    return { ...work, ...undone, files, fileCount: Math.max(work.fileCount, files.length) };
  }

  private async revert(
    tx: TenantTx,
    turn: Turn,
    { commit, savedAs }: TurnWork,
    caller: Caller,
  ): Promise<string[] | undefined> {
    const { repository } = await repositoryOfTurn(tx, this.workspaces, turn);
    const landing = await repository.revert(savedAs ?? commit, {
      author: caller.name,
      subject: `Undo a turn's changes, for ${caller.name}`,
      act: `undo ${turn.id}`,
      trailers: { 'Undoes-Turn': turn.id, 'Requested-By': `${caller.name} (${caller.memberId})` },
    });
    return 'conflicts' in landing ? landing.conflicts : undefined;
  }

  private async takeOutOfDraft(
    tx: TenantTx,
    turn: Turn,
    { commit }: TurnWork,
    caller: Caller,
  ): Promise<string[] | undefined> {
    const { repository, workspaceId } = await repositoryOfTurn(tx, this.workspaces, turn);
    const { conversationId, requesterId } = turn;
    const draft = await findDraft(tx, conversationId, workspaceId);
    await refuseWhileWorking(tx, conversationId, caller);
    const amended = await amendDraft(repository, draft, commit, 'take_back');
    if ('conflicts' in amended) return amended.conflicts;
    const id = await storeDraft(tx, { workspaceId, conversationId, turnId: turn.id, requesterId }, amended);
    if (amended.paths.length === 0)
      await updateHeldWork(tx, { id, conversationId }, (work) => ({ ...work, state: 'undone' }));
    return undefined;
  }

  /** A turn from before its work was recorded still names its commit. */
  private async workOf(tx: TenantTx, turn: Turn, { language }: Caller): Promise<TurnWork> {
    if (turn.work) return turn.work;
    if (!turn.outcome?.commit) throw new Refusal('not_found', 'no_changes', WORDS[language].noChanges);
    return describeWork((await repositoryOfTurn(tx, this.workspaces, turn)).repository, turn.outcome.commit, 'saved');
  }
}
