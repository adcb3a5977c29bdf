import { Inject, Injectable, Logger } from '@nestjs/common';
import type { Span } from '@opentelemetry/api';
import { LogWriter } from '#libs/audit';
import { Outbox } from '#libs/conversations';
import { CONFIG, type Config, errorTypeOf, inSpan, markFailed, Notifications } from '#libs/foundation';
import { TenantDb } from '#libs/tenancy';
import { Chores } from '../afterwards/chores.js';
import { TurnExtensions } from '../extension.js';
import { TurnQueue } from '../turn-queue.js';
import { stopTopic } from '../turn.js';
import { Attempts } from './attempt.js';
import { type Claim, Claims } from './claim.js';
import { finish } from './finish.js';
import { CutOff, Lease } from './lease.js';
import { LivePanel } from './live-panel.js';
import { Parking } from './parking.js';
import { TurnTelemetry } from './turn-telemetry.js';

@Injectable()
export class TurnRunner {
  private readonly logger = new Logger(TurnRunner.name);

  constructor(
    @Inject(CONFIG) private readonly config: Config,
    private readonly db: TenantDb,
    private readonly queue: TurnQueue,
    private readonly claims: Claims,
    private readonly attempts: Attempts,
    private readonly notifications: Notifications,
    private readonly outbox: Outbox,
    private readonly chores: Chores,
    private readonly telemetry: TurnTelemetry,
    private readonly extensions: TurnExtensions,
    private readonly parking: Parking,
  ) {}

  /** Runs the tenant's next turn to its outcome, if one is ready. */
  async runNext(tenantId: string): Promise<void> {
    const next = await this.claims.next(tenantId);
    if (!next) return;
    if (next.more) this.queue.wake(tenantId);
    if (await this.telemetry.during(next.claim, (span) => this.run(next.claim, span))) this.queue.wake(tenantId);
  }

  /** For a worker that is stopping. Turns that are working still finish. */
  stopWaiting(): void {
    this.attempts.stopWaiting();
  }

  /** Resolves with whether the tenant has more to do. */
  private async run(claim: Claim, span: Span): Promise<boolean> {
    const { turn, tenant, approach } = claim;
    const scope = { tenantId: tenant.id, conversationId: turn.conversationId, turnId: turn.id };
    const lease = new Lease(this.db, tenant.id, turn, this.config.turns.leaseMs);
    const log = new LogWriter(this.db, scope, (tx) => lease.renew(tx), claim.mask);
    const stopListening = this.notifications.on(stopTopic(turn.id), () => lease.refresh());
    const panel = new LivePanel(claim, log, this.outbox);
    const started = performance.now();
    try {
      if (await this.parking.parks(claim, lease)) return true;
      await panel.open();
      const { attempts: attempt, fence, revision, sessionId, baseCommit } = turn;
      log.add({ type: 'turn_started', data: { attempt, approach, fence, revision, sessionId, baseCommit } });
      const ending = turn.ending ?? (await this.attempts.run(claim, log, lease, panel));
      const { status, othersWait } = await inSpan('finish', {}, () =>
        finish(claim, ending, log, panel, this.extensions.all),
      );
      this.telemetry.ended(claim, span, status, ending);
      if (claim.conversation.channelId) this.outbox.wake(tenant.id);
      this.chores.wake(tenant.id);
      for (const extension of this.extensions.all) extension.afterwards?.({ ...claim, tenantId: tenant.id });
      this.logger.log({ ...scope, status, attempt, ms: Math.round(performance.now() - started) }, 'a turn ended');
      return othersWait;
    } catch (err) {
      markFailed(span, errorTypeOf(err));
      this.logger.warn({ ...scope, err }, 'a turn was cut off, and will be taken up again');
      // After any other error the lease is left to run out, which gives the trouble time to pass.
      if (!(err instanceof CutOff) || lease.signal.aborted) return false;
      await log.write(() => Promise.resolve());
      await lease.giveBack();
      return true;
    } finally {
      stopListening();
      panel.close();
      log.close();
      lease.stopRenewing();
      this.claims.release(turn.id);
    }
  }
}
