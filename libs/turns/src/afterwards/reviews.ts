import { Injectable } from '@nestjs/common';
import { v5 as derivedId } from 'uuid';
import { Outbox, showCard } from '#libs/conversations';
import { CodedError, withDeadline } from '#libs/foundation';
import { changesOfTurn, Learning } from '#libs/memory';
import { ModelFailure, Utilities } from '#libs/models';
import { TenantDb } from '#libs/tenancy';
import { memoryCard } from '#libs/turn-view';
import { finishChore } from './chore.js';
import type { Errand, Subject } from './errand.js';
import { utilityOf } from './utility-of.js';

/** So that one bad turn cannot block the reviews behind it. */
const LAST_ATTEMPT = 4;
const PATIENCE_MS = 180_000;

/** Reviews a turn against the ledger, and posts the note of what was remembered. */
@Injectable()
export class Reviews {
  constructor(
    private readonly db: TenantDb,
    private readonly utilities: Utilities,
    private readonly learning: Learning,
    private readonly outbox: Outbox,
  ) {}

  async run(errand: Errand): Promise<void> {
    const subject = await errand.subject();
    const { bot, conversation, turn, log } = subject;
    // What the agent remembered in a turn that was then stopped still gets its note.
    if (turn.status !== 'cancelled' && bot.settings.remembers !== false) await this.review(errand, subject);
    const hasNote = await log.write(async (tx) => {
      const [changes] = await Promise.all([changesOfTurn(tx, turn.id), finishChore(tx, errand.chore)]);
      const id = derivedId('memory', turn.id);
      if (changes.length > 0)
        await showCard(
          tx,
          conversation,
          { ...turn.terms, turnId: turn.id },
          id,
          memoryCard(id, changes, turn.terms.language),
        );
      return changes.length > 0;
    });
    if (hasNote) this.outbox.wake(errand.tenantId);
  }

  private async review({ chore, signal, tenantId }: Errand, subject: Subject): Promise<void> {
    const { tenant, turn, log } = subject;
    const giveUp = (failure: string): void => log.add({ type: 'memory_reviewed', data: { changes: 0, failure } });
    if (chore.attempts > LAST_ATTEMPT) return giveUp('interrupted');
    try {
      const { changes, refusals, isUnreadable } = await withDeadline(PATIENCE_MS, signal, async (patience) =>
        this.learning.review({ ...subject, tenantId }, await utilityOf(this.db, this.utilities, subject, patience), {
          reply: turn.outcome?.reply ?? '',
          timeZone: tenant.timeZone,
        }),
      );
      log.add({
        type: 'memory_reviewed',
        data: { changes, failure: isUnreadable ? 'unreadable_answer' : null },
        payload: refusals.length > 0 ? { refusals } : undefined,
      });
    } catch (error) {
      const mayPass = !(error instanceof CodedError) || (error instanceof ModelFailure && error.remedy === 'retry');
      if (signal.aborted || (mayPass && chore.attempts < LAST_ATTEMPT)) throw error;
      giveUp(error instanceof CodedError ? error.code : 'internal_error');
    }
  }
}
