import { Injectable } from '@nestjs/common';
import { v7 as newId } from 'uuid';
import { type Cause, literally, lockConversation, tell } from '#libs/conversations';
import { Refusal, shorten } from '#libs/foundation';
import type { TenantTx } from '#libs/tenancy';
import { findTurn, type Turn } from '#libs/turns';
import { chainIdOf } from '../chains/chain.js';
import { Summons, warrantFor } from '../summons.js';
import { WORDS } from '../words.js';
import { pauseSchedule, type Schedule, selectSchedules } from './schedule.js';
import { isStillAtWork, principalOf } from './standing-order.js';
import { nextTimes } from './timing.js';

const MOST_FAILURES = 3;

@Injectable()
export class ScheduleRuns {
  constructor(private readonly summons: Summons) {}

  /** The turn and the next time are stored together, so a time gives one run. After a downtime, one stands for all that were missed. */
  async start(tx: TenantTx, id: string, conversationId: string): Promise<void> {
    const conversation = await lockConversation(tx, conversationId);
    const [schedule] = await selectSchedules(tx, 'id = $1 and due_at <= now() for no key update of o', [id]);
    if (!schedule?.dueAt) return;
    const last = schedule.lastTurnId ? await findTurn(tx, schedule.lastTurnId) : undefined;
    if (last && (await isStillAtWork(tx, chainIdOf(last)))) {
      await tx.rows(`update schedule set due_at = now() + interval '1 minute' where id = $1`, [id]);
      return;
    }
    const warrant = await warrantFor(tx, principalOf(schedule), conversation);
    if (warrant instanceof Refusal && warrant.code !== 'suspended') return this.pause(tx, schedule, warrant.message);
    const cause: Cause = { kind: 'schedule', chainId: newId(), pots: [] };
    const run =
      warrant instanceof Refusal
        ? undefined
        : await this.summons.start(tx, warrant, { cause, content: { text: schedule.task } });
    // The database's clock may be ahead of this one.
    const [next] = schedule.timing.cron
      ? nextTimes(schedule.timing, new Date(Math.max(Date.now(), schedule.dueAt.getTime())))
      : [];
    const sql = 'update schedule set due_at = $2, status = $3, last_turn_id = coalesce($4, last_turn_id) where id = $1';
    await tx.rows(sql, [id, next, next ? 'active' : 'done', run?.turnId]);
  }

  async afterTurn(tx: TenantTx, { id, conversationId, status, outcome }: Turn): Promise<void> {
    await lockConversation(tx, conversationId);
    await tx.rows('update schedule set failures = case when $2 then failures + 1 else 0 end where last_turn_id = $1', [
      id,
      status === 'failed',
    ]);
    const [failing] = await selectSchedules(
      tx,
      `last_turn_id = $1 and status = 'active' and failures >= ${MOST_FAILURES}`,
      [id],
    );
    if (failing)
      await this.pause(tx, failing, WORDS[failing.language].keptFailing(MOST_FAILURES, outcome?.error?.code ?? ''));
  }

  private async pause(tx: TenantTx, { id, conversationId, task, language }: Schedule, why: string): Promise<void> {
    await pauseSchedule(tx, id);
    await tell(
      tx,
      await lockConversation(tx, conversationId),
      language,
      WORDS[language].schedulePaused(literally(shorten(task, 120)), why),
    );
  }
}
