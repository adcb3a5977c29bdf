import { setTimeout as sleep } from 'node:timers/promises';
import { Inject, Injectable, Logger, type OnModuleDestroy } from '@nestjs/common';
import type { Span } from '@opentelemetry/api';
import { CONFIG, type Config, errorTypeOf, inSpan, markFailed, type SpanPlan, untraced } from '#libs/foundation';
import { KnownSecrets, TenantDb } from '#libs/tenancy';
import { TurnQueue } from '../turn-queue.js';
import { type Chore, claimChores, postponeChore } from './chore.js';
import { Errand } from './errand.js';
import { Renewals } from './renewals.js';
import { Reviews } from './reviews.js';
import { TraceEraser } from './trace-eraser.js';

const AT_ONCE = 64;
const FIRST_PAUSE_MS = 5000;
const LONGEST_PAUSE_MS = 600_000;
const GRACE_MS = 2000;

/** A trace of its own, as it may run hours after the turn that it links to. */
function spanOf(tenantId: string, { conversationId, turnId, attempts, traceParent }: Chore): SpanPlan {
  const attributes = {
    'workmate.tenant.id': tenantId,
    'workmate.conversation.id': conversationId,
    'workmate.turn.id': turnId ?? undefined,
    'workmate.attempt': attempts,
  };
  return { parent: null, links: [traceParent], attributes };
}

/** Does what follows from turns. Whoever ends a turn wakes it, and the sweep does the rest. */
@Injectable()
export class Chores implements OnModuleDestroy {
  private readonly logger = new Logger(Chores.name);
  private readonly errands = new Set<Errand>();
  private readonly running = new Set<Promise<void>>();
  private isStopping = false;

  constructor(
    @Inject(CONFIG) private readonly config: Config,
    private readonly db: TenantDb,
    private readonly queue: TurnQueue,
    private readonly reviews: Reviews,
    private readonly renewals: Renewals,
    private readonly eraser: TraceEraser,
    private readonly secrets: KnownSecrets,
  ) {}

  /** Nobody waits for it, and it cannot fail its caller. */
  wake(tenantId: string): void {
    void untraced(() => this.start(tenantId));
  }

  /** One tenant after another, so that each sees what places are left. */
  async sweep(): Promise<void> {
    for (const tenantId of await this.db.lookUp('tenants_with_due_chores')) await this.start(tenantId);
  }

  async onModuleDestroy(): Promise<void> {
    this.isStopping = true;
    await Promise.race([Promise.all(this.running), sleep(GRACE_MS, undefined, { ref: false })]);
    for (const errand of this.errands) errand.cutOff('The worker is stopping.');
    await Promise.all(this.running);
  }

  /** Resolves once the chores have been claimed. One that is claimed as the worker stops is left to its lease. */
  private async start(tenantId: string): Promise<void> {
    const warn = (err: unknown): void => this.logger.warn({ err, tenantId }, 'chores could not be reached');
    if (this.isStopping) return;
    const chores = await this.db
      .run(tenantId, (tx) => claimChores(tx, this.config.turns.leaseMs, AT_ONCE - this.errands.size))
      .catch(warn);
    for (const chore of this.isStopping ? [] : (chores ?? [])) {
      const done = inSpan(`chore ${chore.kind}`, spanOf(tenantId, chore), (span) => this.run(tenantId, chore, span))
        .catch(warn)
        .finally(() => this.running.delete(done));
      this.running.add(done);
    }
  }

  private async run(tenantId: string, chore: Chore, span: Span): Promise<void> {
    const errand = new Errand(this.db, tenantId, chore, this.config.turns.leaseMs, this.secrets);
    this.errands.add(errand);
    try {
      await { review: this.reviews, renewal: this.renewals, erasure: this.eraser }[chore.kind].run(errand);
    } catch (err) {
      markFailed(span, errorTypeOf(err));
      const { id: choreId, kind, conversationId, attempts } = chore;
      this.logger.warn({ err, tenantId, choreId, kind, conversationId }, 'a chore failed, and will be tried again');
      const pauseMs = errand.signal.aborted ? 0 : Math.min(LONGEST_PAUSE_MS, FIRST_PAUSE_MS * 4 ** (attempts - 1));
      await errand.flush();
      await this.db.run(tenantId, (tx) => postponeChore(tx, chore, pauseMs));
    } finally {
      errand.dispose();
      this.errands.delete(errand);
    }
    if (chore.kind !== 'review') this.queue.wake(tenantId);
    this.wake(tenantId);
  }
}
