import { Injectable } from '@nestjs/common';
import { CodedError, withDeadline } from '#libs/foundation';
import { findModel, Utilities } from '#libs/models';
import {
  type Chapter,
  closeSession,
  currentSession,
  handOver,
  type Handover,
  mechanicalHandover,
  SessionLimits,
} from '#libs/sessions';
import { TenantDb } from '#libs/tenancy';
import { readChapter } from './chapter.js';
import { finishChore } from './chore.js';
import type { Errand, Subject } from './errand.js';
import { utilityOf } from './utility-of.js';

/** A turn may be waiting. */
const PATIENCE_MS = 240_000;
const LAST_ATTEMPT_WITH_A_MODEL = 2;

/** Ends sessions that have grown long, with what the next one needs. */
@Injectable()
export class Renewals {
  constructor(
    private readonly db: TenantDb,
    private readonly utilities: Utilities,
  ) {}

  /** Between two turns. */
  async run(errand: Errand): Promise<void> {
    const subject = await errand.subject();
    const { bot, conversation, turn, log } = subject;
    const chapter = await errand.write(async (tx) => {
      const [session, model] = await Promise.all([
        currentSession(tx, conversation.id),
        findModel(tx, bot.settings.model).catch((error: unknown) =>
          error instanceof CodedError ? undefined : Promise.reject(error as Error),
        ),
      ]);
      // People may have left the session, or an admin given the bot a larger window.
      const limits = model && new SessionLimits(model, bot.settings.compaction);
      if (session.id !== turn.sessionId || limits?.renewalAfterMs(session) === undefined) return undefined;
      return { ...(await readChapter(tx, conversation.id, session, undefined)), window: limits.window };
    });
    const handover =
      chapter &&
      (errand.chore.attempts > LAST_ATTEMPT_WITH_A_MODEL
        ? mechanicalHandover(chapter, 'interrupted')
        : await this.handOver(subject, chapter, errand.signal));
    await log.write(async (tx) => {
      if (handover)
        log.add({ type: 'session_renewed', data: { closed: turn.sessionId, how: handover.how, why: handover.why } });
      await Promise.all([handover && closeSession(tx, turn.sessionId, handover), finishChore(tx, errand.chore)]);
    });
  }

  /** Rejects only when `signal` aborts: whatever goes wrong with the model, the conversation goes on. */
  async handOver(subject: Subject, chapter: Chapter, signal: AbortSignal): Promise<Handover> {
    const handover = await withDeadline(PATIENCE_MS, signal, (patience) =>
      utilityOf(this.db, this.utilities, subject, patience).then(
        (utility) => handOver(utility, chapter),
        () => mechanicalHandover(chapter, 'model_unknown'),
      ),
    );
    signal.throwIfAborted();
    return handover;
  }
}
