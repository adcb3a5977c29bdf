import { Injectable } from '@nestjs/common';
import { botById } from '#libs/bots';
import {
  addAttachment,
  addMessage,
  AttachmentStore,
  attachmentsOfTurn,
  lockConversation,
  markTakenFiles,
  updateAttachment,
} from '#libs/conversations';
import { Refusal, shorten } from '#libs/foundation';
import type { TenantTx } from '#libs/tenancy';
import { findTurn, type Turn, TURN_COLUMNS } from '#libs/turns';
import { Chain } from '../chains/chain.js';
import { returned } from '../chains/limits.js';
import { botAuthor, Summons, warrantFor } from '../summons.js';
import { WORDS } from '../words.js';

const LONGEST_RESULT = 50_000;
const MOST_FILES = 20;

/** Its last words, which may be a failure. */
function resultOf(turns: Turn[]): string {
  const words = WORDS[turns[0]?.terms.language ?? 'en'];
  const said = turns.map(({ outcome }) => (outcome?.error ? words.taskFailed(outcome.error.message) : outcome?.reply));
  return shorten(said.findLast(Boolean) ?? words.doneSilently, LONGEST_RESULT);
}

/** Brings what came of a delegation to the bot that asked for it. */
@Injectable()
export class Results {
  constructor(
    private readonly summons: Summons,
    private readonly store: AttachmentStore,
  ) {}

  /**
   * A task is finished when its bot has nothing running for it, and waits for no colleague.
   * With `isBroke`, its turn ran out of money that the asker shares.
   */
  async afterTurn(tx: TenantTx, turn: Turn, isBroke: boolean): Promise<void> {
    const [task] = await tx.rows<{ id: string; askerId: string }>(
      'select turn_id as id, parent_id as "askerId" from chain_step where turn_id = (select task_id from chain_step where turn_id = $1)',
      [turn.id],
    );
    const asker = task && (await findTurn(tx, task.askerId));
    if (!asker) return;
    const conversation = await lockConversation(tx, asker.conversationId);
    const chain = await Chain.lock(tx, turn);
    const finished = await tx.rows(
      `update chain_step set is_answered = true where turn_id = $1 and not is_answered and not exists (
         select from chain_step own join turn on id = own.turn_id where chain_id = $2 and own.task_id = $1 and (ended_at is null
           or exists (select from chain_step where parent_id = own.turn_id and task_id = turn_id and not is_answered)))
       returning 1`,
      [task.id, chain.id],
    );
    if (finished.length === 0 || chain.isStopped || isBroke) return;

    const turns = await tx.rows<Turn>(
      `select ${TURN_COLUMNS} from turn where id = any(array(select turn_id from chain_step where chain_id = $2 and task_id = $1)) order by position`,
      [task.id, chain.id],
    );
    const [speaker, content] = [await botById(tx, turn.botId), { text: resultOf(turns) }];
    const warrant = await warrantFor(tx, { ...asker, language: asker.terms.language }, conversation);
    if (chain.isOver || warrant instanceof Refusal) {
      // Nobody is woken, but the room keeps the result.
      const { id } = await chain.home();
      const messageId = addMessage(tx, {
        conversationId: id,
        kind: 'observe',
        ...botAuthor(speaker),
        content,
        sentAt: new Date(),
      });
      return this.passFilesOn(tx, turns, id, messageId);
    }
    const cause = chain.cause('result');
    const { turnId, messageId } = await this.summons.start(tx, warrant, {
      cause,
      speaker,
      content,
      replyTo: asker.terms.replyTo,
    });
    const askers = await chain.step(asker.id);
    await chain.add({ ...returned(askers, await chain.step()), turnId, parentId: turn.id, taskId: askers.taskId });
    await this.passFilesOn(tx, turns, conversation.id, messageId);
    if (turns.some(({ outcome }) => outcome?.sentFiles)) await markTakenFiles(tx, conversation.id);
  }

  private async passFilesOn(tx: TenantTx, turns: Turn[], conversationId: string, messageId: string): Promise<void> {
    const sent = await Promise.all(
      turns.filter(({ outcome }) => outcome?.sentFiles).map(({ id }) => attachmentsOfTurn(tx, id)),
    );
    for (const { id, name } of sent
      .flat()
      .filter(({ problem }) => !problem)
      .slice(-MOST_FILES)) {
      const copy = await addAttachment(tx, { conversationId, owner: { messageId }, key: id, name });
      const bytes = await this.store.read(tx.tenantId, id).catch(() => undefined);
      await updateAttachment(
        tx,
        bytes ? await this.store.write(tx.tenantId, copy, bytes) : { ...copy, problem: 'unavailable' },
      );
    }
  }
}
