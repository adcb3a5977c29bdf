import { Injectable } from '@nestjs/common';
import { findQuestion, type Question, selectQuestions } from '#libs/approvals';
import { allBots, type Bot, botById } from '#libs/bots';
import { conversationById, lockConversation, Outbox } from '#libs/conversations';
import { notFound, type Page, pageOf, type PageRequest, Refusal } from '#libs/foundation';
import type { Actor } from '#libs/identity';
import { TenantDb, type TenantTx } from '#libs/tenancy';
import { lockHold } from '#libs/workspaces';
import { type Caller, callerOf } from './caller.js';
import { HeldWork } from './held-work.js';
import { closeQuestion, takeUp } from './questions.js';
import { listed, WORDS } from './words.js';

export type Decision = 'allow' | 'always' | 'deny';

const SETTLEMENTS = { allow: 'allowed', always: 'always', deny: 'denied' } as const;

/** Requests for leave: for an agent's act, or for a change to protected files. */
@Injectable()
export class Approvals {
  constructor(
    private readonly db: TenantDb,
    private readonly held: HeldWork,
    private readonly outbox: Outbox,
  ) {}

  /** The actor's own, and those of the bots that they maintain. */
  list(
    actor: Actor,
    { status, after, limit }: PageRequest & { status?: Question['status'] | undefined },
  ): Promise<Page<Question>> {
    return this.db.run(actor.tenantId, async (tx) => {
      const bots = await allBots(tx);
      const idsOf = (action: 'use' | 'update'): string[] =>
        bots.filter((bot) => actor.can(action, 'Bot', bot)).map(({ id }) => id);
      const questions = await selectQuestions(
        tx,
        `kind <> 'choice' and status = coalesce($1, status) and ($2::uuid is null or id > $2)
         and exists (select from turn where id = turn_id and (bot_id = any($3) or (bot_id = any($4) and question.requester_id = $5)))
         order by id limit $6`,
        [status, after, idsOf('update'), idsOf('use'), actor.member.id, limit + 1],
      );
      return pageOf(await Promise.all(questions.map((question) => this.asSeenBy(tx, actor, question))), limit);
    });
  }

  get(actor: Actor, id: string): Promise<Question> {
    return this.db.run(actor.tenantId, async (tx) => {
      const { question, bot } = await this.find(tx, actor, id);
      if (question.requesterId !== actor.member.id && !actor.can('update', 'Bot', bot)) throw notFound('approval');
      return this.asSeenBy(tx, actor, question);
    });
  }

  async answer(actor: Actor, id: string, decision: Decision): Promise<Question> {
    await this.db.run(actor.tenantId, async (tx) => {
      const { question, bot } = await this.find(tx, actor, id);
      await this.decide(tx, question, decision, callerOf(actor, bot));
    });
    this.outbox.wake(actor.tenantId);
    return this.get(actor, id);
  }

  async decide(tx: TenantTx, asked: Question, decision: Decision, caller: Caller): Promise<void> {
    await lockConversation(tx, asked.conversationId);
    const question = await takeUp(tx, asked, caller);
    if (question.kind === 'permission') {
      await closeQuestion(tx, question.id, SETTLEMENTS[decision], caller);
      return;
    }
    const hold = await lockHold(tx, question.id);
    if (!hold) throw notFound('approval');
    if (decision === 'deny') return this.held.discard(tx, hold, caller);
    const landing = await this.held.release(tx, hold, caller, false);
    if ('conflicts' in landing)
      throw new Refusal(
        'conflict',
        'hold_conflicts',
        WORDS[caller.language].protectedConflict(listed(landing.conflicts)),
      );
  }

  private async find(tx: TenantTx, actor: Actor, id: string): Promise<{ question: Question; bot: Bot }> {
    const question = await findQuestion(tx, id);
    const bot = question && (await botById(tx, (await conversationById(tx, question.conversationId)).botId));
    if (!bot || question.kind === 'choice' || !actor.can('use', 'Bot', bot)) throw notFound('approval');
    return { question, bot };
  }

  /** A maintainer may answer what is asked in a conversation that is not theirs to read. */
  private async asSeenBy(tx: TenantTx, actor: Actor, question: Question): Promise<Question> {
    if (question.kind === 'protected' || question.requesterId === actor.member.id) return question;
    const mayRead = actor.can('read', 'Conversation', await conversationById(tx, question.conversationId));
    return mayRead ? question : { ...question, detail: '', pattern: null };
  }
}
