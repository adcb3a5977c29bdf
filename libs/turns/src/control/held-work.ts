import { Injectable } from '@nestjs/common';
import { isRequester } from '#libs/approvals';
import { botById } from '#libs/bots';
import { conversationById, lockConversation, Outbox } from '#libs/conversations';
import { notFound, Refusal } from '#libs/foundation';
import type { Actor } from '#libs/identity';
import { addNote } from '#libs/sessions';
import { TenantDb, type TenantTx } from '#libs/tenancy';
import {
  addHold,
  amendDraft,
  type ConversationRepository,
  diffOf,
  findDraft,
  findHold,
  type Hold,
  isProtected,
  type Landing,
  lockHold,
  settingsOf,
  settleHold,
  storeDraft,
  type Visit,
  Workspaces,
} from '#libs/workspaces';
import { findTurn, type TurnWork } from '../turn.js';
import type { Caller } from './caller.js';
import { closeQuestion } from './questions.js';
import { listed, WORDS } from './words.js';
import { propose, turnsHeldIn, updateHeldWork } from './work.js';

/** A turn that is under way has begun from the draft, and will build on it as it was. The conversation has to be locked, so that none is added. */
export async function refuseWhileWorking(tx: TenantTx, conversationId: string, { language }: Caller): Promise<void> {
  const sql = `select from turn where conversation_id = $1 and ended_at is null`;
  if ((await tx.rows(sql, [conversationId])).length > 0)
    throw new Refusal('conflict', 'conversation_busy', WORDS[language].busy);
}

/** Releases and discards what did not land, and keeps its cards and its agent informed. */
@Injectable()
export class HeldWork {
  constructor(
    private readonly db: TenantDb,
    private readonly workspaces: Workspaces,
    private readonly outbox: Outbox,
  ) {}

  releaseFor(
    actor: Actor,
    visit: Visit,
    id: string,
    overwrite: boolean,
  ): Promise<{ commit: string; isPrivate: boolean }> {
    return this.onVisit(actor, visit, id, async (tx, hold, caller) => {
      if (hold.reason === 'protected' && !visit.maintains)
        throw new Refusal(
          'forbidden',
          'forbidden',
          'These files change the bot for everyone, so only its maintainers and admins can release them.',
        );
      const landing = await this.release(tx, hold, caller, overwrite);
      if ('commit' in landing)
        return { commit: landing.commit, isPrivate: hold.isPrivate && hold.reason !== 'private' };
      throw new Refusal(
        'conflict',
        'hold_conflicts',
        `Later work changed ${landing.conflicts.join(', ')}. Release with "overwrite": true to replace it with the held version.`,
      );
    });
  }

  discardFor(actor: Actor, visit: Visit, id: string): Promise<void> {
    return this.onVisit(actor, visit, id, (tx, hold, caller) => this.discard(tx, hold, caller));
  }

  /** The hold and its conversation are locked, and the caller's right has been checked. */
  async release(tx: TenantTx, hold: Hold, caller: Caller, overwrite: boolean): Promise<Landing> {
    const repository = this.workspaces.conversationRepository(tx.tenantId, hold.workspaceId, hold.conversationId);
    if (hold.isPrivate && hold.reason !== 'private') return this.keepPrivately(tx, hold, caller, repository, overwrite);
    const landing: Landing & { savedAs?: string | null } = await (hold.isPrivate
      ? this.save(tx, hold, caller, repository, overwrite)
      : repository.land(hold.commit, overwrite ? 'overwrite' : 'refuse'));
    if ('conflicts' in landing) return landing;

    await settleHold(tx, hold.id, 'released', caller.memberId);
    await closeQuestion(tx, hold.id, 'allowed', caller);
    await updateHeldWork(tx, hold, (work) => {
      const files = work.files.filter(({ path }) => !isProtected(path));
      const commit = hold.isPrivate ? work.commit : landing.commit;
      return {
        commit,
        savedAs: landing.savedAs,
        state: 'saved',
        files,
        fileCount: work.fileCount - (work.files.length - files.length),
        by: caller.name,
      };
    });
    if (!hold.isPrivate) await this.tell(tx, hold, `${caller.name} has put your held changes into the workspace`);
    return landing;
  }

  async discard(tx: TenantTx, hold: Hold, caller: Caller): Promise<void> {
    if (hold.reason === 'private') {
      await refuseWhileWorking(tx, hold.conversationId, caller);
      if (!(await turnsHeldIn(tx, hold)).every((turn) => isRequester(caller, turn)))
        throw new Refusal('forbidden', 'forbidden', WORDS[caller.language].othersWork);
    }
    await settleHold(tx, hold.id, 'discarded', caller.memberId);
    await closeQuestion(tx, hold.id, 'denied', caller);
    await updateHeldWork(tx, hold, (work): TurnWork => ({
      ...work,
      state: 'discarded',
      by: caller.name,
      overtaken: undefined,
    }));
    await this.tell(tx, hold, `${caller.name} has turned down your changes, so they are not in your working folder`);
  }

  /** Lands the draft as one commit. Only now do the maintainers see what it does to protected files. */
  private async save(
    tx: TenantTx,
    draft: Hold,
    caller: Caller,
    repository: ConversationRepository,
    overwrite: boolean,
  ): Promise<Landing & { savedAs?: string | null }> {
    if ((await settingsOf(tx, draft.workspaceId)).upstream)
      throw new Refusal('conflict', 'needs_pull_request', WORDS[caller.language].needsPullRequest);
    await refuseWhileWorking(tx, draft.conversationId, caller);
    const turn = await findTurn(tx, draft.turnId);
    if (!turn) throw new Error("A draft's turn has vanished.");
    const [bot, conversation, turns] = await Promise.all([
      botById(tx, turn.botId, turn.revision),
      conversationById(tx, draft.conversationId),
      turnsHeldIn(tx, draft),
    ]);
    const botName = bot.settings.name;
    const { ordinary, guarded } = await repository.divide(await repository.parentOf(draft.commit), draft.commit, {
      author: botName,
      subject: `${botName}: work for ${caller.name}`,
      act: `draft ${draft.commit}`,
      trailers: {
        Bot: bot.slug,
        'Requested-By': `${caller.name} (${caller.memberId})`,
        Turn: turns.map(({ id }) => id),
      },
    });
    const landing = ordinary
      ? await repository.land(ordinary.commit, overwrite ? 'overwrite' : 'refuse')
      : { commit: await repository.workspace.main() };
    if ('conflicts' in landing) return landing;
    if (guarded) {
      const { workspaceId, conversationId, turnId, requesterId } = draft;
      const owner = { workspaceId, conversationId, turnId, requesterId };
      const holdId = await addHold(tx, { ...owner, ...guarded, reason: 'protected' });
      await propose(tx, conversation, turn, { holdId, botName, diff: await diffOf(repository, guarded.commit, true) });
    }
    return { ...landing, savedAs: ordinary ? landing.commit : null };
  }

  /** Unfinished private work that is kept joins the draft, and so stays private. */
  private async keepPrivately(
    tx: TenantTx,
    hold: Hold,
    caller: Caller,
    repository: ConversationRepository,
    overwrite: boolean,
  ): Promise<Landing> {
    const draft = await findDraft(tx, hold.conversationId, hold.workspaceId);
    await refuseWhileWorking(tx, hold.conversationId, caller);
    const amended = await amendDraft(repository, draft, hold.commit, overwrite ? 'overwrite' : 'add');
    if ('conflicts' in amended) return amended;
    const holdId = await storeDraft(tx, hold, amended);
    await settleHold(tx, hold.id, 'released', caller.memberId);
    await updateHeldWork(tx, hold, (work) => ({ ...work, state: 'private', holdId, overtaken: undefined }));
    await this.tell(
      tx,
      hold,
      `${caller.name} has kept your unfinished changes, so they are in your working folder again`,
    );
    return { commit: amended.commit };
  }

  private tell(tx: TenantTx, { conversationId, paths }: Hold, news: string): Promise<void> {
    return addNote(tx, conversationId, `${news}: ${listed(paths)}`);
  }

  private async onVisit<Result>(
    actor: Actor,
    visit: Visit,
    id: string,
    act: (tx: TenantTx, hold: Hold, caller: Caller) => Promise<Result>,
  ): Promise<Result> {
    const result = await this.db.run(visit.tenantId, async (tx) => {
      await lockConversation(tx, (await findHold(tx, visit, id)).conversationId);
      const hold = await lockHold(tx, id);
      if (!hold) throw notFound('hold');
      return act(tx, hold, {
        memberId: visit.memberId,
        name: actor.member.name,
        maintains: visit.maintains,
        language: 'en',
      });
    });
    this.outbox.wake(visit.tenantId);
    return result;
  }
}
