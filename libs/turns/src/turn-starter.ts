import { Inject, Injectable } from '@nestjs/common';
import { v7 as newId } from 'uuid';
import { TURNS_AT_ONCE } from '#libs/billing';
import type { Bot } from '#libs/bots';
import { MAX_MESSAGE_CHARACTERS, showCard, type Trigger, TurnPort } from '#libs/conversations';
import { CONFIG, type Config, currentTraceparent } from '#libs/foundation';
import { retract } from '#libs/memory';
import { currentSession } from '#libs/sessions';
import type { TenantTx } from '#libs/tenancy';
import { panelCard, Viewer } from '#libs/turn-view';
import { rateTurn } from './control/feedback.js';
import { withdrawChoices } from './control/questions.js';
import { TurnQueue } from './turn-queue.js';

/** A turn remembers the traces of this many of its triggers. */
const MOST_TRACES = 32;

@Injectable()
export class TurnStarter extends TurnPort {
  readonly rate = rateTurn;
  readonly retract = retract;

  constructor(
    @Inject(CONFIG) private readonly config: Config,
    private readonly queue: TurnQueue,
  ) {
    super();
  }

  /** A person's triggers join the turn that is already waiting for them in the same session, as long as together they would fit in one message. */
  async turnFor(
    tx: TenantTx,
    bot: Bot,
    { conversationId, requesterId, authorKey, length, terms, shownIn }: Trigger,
  ): Promise<string> {
    const [session] = await Promise.all([
      currentSession(tx, conversationId),
      terms.isAddressed && !terms.cause && withdrawChoices(tx, conversationId, authorKey),
    ]);
    const traceparent = currentTraceparent();
    const [turn] = await tx.rows<{ id: string }>(
      `with joined as (
         update turn set request_length = request_length + $5, trace_parents = (trace_parents || $11::text[])[:${MOST_TRACES}],
           terms = $6::jsonb || jsonb_build_object('isAddressed', (terms->'isAddressed')::boolean or $10)
         where status = 'queued' and not is_stopped and not (terms || $6::jsonb) ? 'cause' and session_id = $9 and request_length + $5 <= ${MAX_MESSAGE_CHARACTERS} and id = (
           select id from turn where conversation_id = $2 and author_key = $4 and ended_at is null order by position desc limit 1
         ) returning id
       ), made as (
         insert into turn (id, conversation_id, requester_id, author_key, request_length, terms, bot_id, revision, session_id, trace_parents)
         select $1, $2, $3, $4, $5, $6, $7, $8, $9, $11 where not exists (select from joined) returning id
       ) select id from joined union all select id from made`,
      [
        newId(),
        conversationId,
        requesterId,
        authorKey,
        length,
        JSON.stringify(terms),
        bot.id,
        bot.revision,
        session.id,
        terms.isAddressed,
        traceparent ? [traceparent] : [],
      ],
    );
    if (!turn) throw new Error('A trigger got no turn.');
    if (shownIn && terms.isAddressed && (await this.hasToWait(tx, turn.id, conversationId))) {
      const options = { turnId: turn.id, language: terms.language, isQuiet: true, now: new Date() };
      await showCard(tx, shownIn, { ...terms, turnId: turn.id }, turn.id, panelCard(new Viewer().view, options));
    }
    return turn.id;
  }

  async isBusyForAnother(tx: TenantTx, conversationId: string, authorKey: string): Promise<boolean> {
    const sql = 'select from turn where conversation_id = $1 and ended_at is null and author_key <> $2 limit 1';
    return (await tx.rows(sql, [conversationId, authorKey])).length > 0;
  }

  async isFull(tx: TenantTx): Promise<boolean> {
    const sql = 'select from turn where ended_at is null having count(*) >= $1';
    return (await tx.rows(sql, [this.config.turns.openPerTenant])).length > 0;
  }

  async isWaiting(tx: TenantTx, turnId: string): Promise<boolean> {
    return (await tx.rows(`select from turn where id = $1 and status = 'queued'`, [turnId])).length > 0;
  }

  wake(tenantId: string): void {
    this.queue.wake(tenantId);
  }

  expect(tenantId: string, conversationId: string, memberId: string): void {
    this.queue.askForHeadStart(tenantId, conversationId, memberId);
  }

  /** Behind another turn of its conversation, or for one of the tenant's places. */
  private async hasToWait(tx: TenantTx, turnId: string, conversationId: string): Promise<boolean> {
    const sql = `select from turn where ended_at is null and id <> $1
      having bool_or(conversation_id = $2) or count(*) filter (where status <> 'queued') >= coalesce(${TURNS_AT_ONCE}, $3)`;
    return (await tx.rows(sql, [turnId, conversationId, this.config.turns.perTenant])).length > 0;
  }
}
