import pLimit from 'p-limit';
import { findQuestion, isGranted, type Question, questionTopic } from '#libs/approvals';
import type { LogWriter } from '#libs/audit';
import type { Outbox } from '#libs/conversations';
import { CHANGES, inSpan, type Notifications, shorten } from '#libs/foundation';
import { addNote } from '#libs/sessions';
import type { TenantDb, TenantTx } from '#libs/tenancy';
import { Asked } from '#libs/turn-view';
import { type Asking, closeQuestion, openQuestion, showQuestion } from '../control/questions.js';
import type { Claim } from './claim.js';
import { CutOff } from './lease.js';
import type { LivePanel } from './live-panel.js';
import { maskedAsking } from './secrecy.js';
import type { Watchdog } from './watchdog.js';

/** An agent can ask for any number of things at once, and a room should not fill with cards. */
const OPEN_AT_ONCE = 5;

export interface AskingMeans {
  db: TenantDb;
  notifications: Notifications;
  outbox: Outbox;
  patienceMs: number;
  /** Aborts when the worker is to stop, which a person's answer must not hold up. */
  shutdown: AbortSignal;
}

/** Lets a running turn wait for a person. The answer may come through any process. */
export class Asker {
  private readonly fewAtATime = pLimit(OPEN_AT_ONCE);
  private readonly over = new AbortController();

  constructor(
    private readonly claim: Claim,
    private readonly log: LogWriter,
    private readonly panel: LivePanel,
    private readonly watchdog: Watchdog,
    private readonly means: AskingMeans,
  ) {
    watchdog.signal.addEventListener('abort', () => this.close());
  }

  /** Resolves with the question once it is settled, with `granted` if it has been allowed for good, and with nothing if the turn is ending. */
  ask(asking: Asking): Promise<Question | 'granted' | undefined> {
    return this.fewAtATime(async () => {
      if (this.over.signal.aborted) return undefined;
      const question = await this.log.write((tx) => this.open(tx, maskedAsking(this.log.mask, asking)));
      if (question === 'granted') return question;
      this.means.outbox.wake(this.claim.tenant.id);
      return inSpan('wait for person', { attributes: { 'workmate.question.kind': question.kind } }, async (span) => {
        const settled = await this.watchdog.excusing(this.settlementOf(question));
        if (settled) span.setAttribute('workmate.question.status', settled.status);
        return settled;
      });
    }).catch((cause: unknown) => {
      this.watchdog.stop(new CutOff('A question could not be stored.', { cause }));
      return undefined;
    });
  }

  close(): void {
    this.over.abort();
  }

  private async open(tx: TenantTx, asking: Asking): Promise<Question | 'granted'> {
    const { turn, conversation } = this.claim;
    if (asking.patternKey && (await isGranted(tx, conversation.id, asking.patternKey))) return 'granted';
    this.claim.hasAsked = true;
    const question = await openQuestion(tx, turn, { ...asking, patienceMs: this.means.patienceMs });
    await tx.rows(`update turn set status = 'waiting' where id = $1 returning pg_notify('${CHANGES}', id::text)`, [
      turn.id,
    ]);
    this.log.add({
      type: 'question_asked',
      data: { id: question.id, kind: question.kind },
      payload: Asked.parse(question),
    });
    await this.panel.draw(tx);
    await showQuestion(tx, conversation, turn, question);
    return question;
  }

  private async settlementOf({ id }: Question): Promise<Question | undefined> {
    const { db, notifications, outbox, shutdown } = this.means;
    const { tenant } = this.claim;
    for await (const _ of notifications.watch(questionTopic(id), this.over.signal)) {
      if (shutdown.aborted) this.watchdog.stop(new CutOff('The worker is stopping.'));
      if (this.over.signal.aborted) break;
      // A look that fails is made up for by the next.
      const question = await db.run(tenant.id, (tx) => findQuestion(tx, id)).catch(() => undefined);
      if (question && question.status !== 'open') {
        const { status, decidedBy, picks } = question;
        this.log.add({
          type: 'question_settled',
          data: { id, status, decidedBy },
          payload: picks.length > 0 ? { picks } : undefined,
        });
        return question;
      }
      if (question?.isOverdue)
        await this.log.write((tx) => this.expire(tx, question)).then(() => outbox.wake(tenant.id));
    }
    return undefined;
  }

  /** ACP has no room for a reason beside a refusal, so the agent learns it with its next request. */
  private async expire(tx: TenantTx, { id, conversationId, detail, summary }: Question): Promise<void> {
    if (!(await closeQuestion(tx, id, 'expired'))) return;
    this.claim.hasExpiredQuestion = true;
    await addNote(
      tx,
      conversationId,
      `Nobody answered in time, so this was denied; you may ask again: ${shorten(detail || summary, 200)}`,
    );
  }
}
