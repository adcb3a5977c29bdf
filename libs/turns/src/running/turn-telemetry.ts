import { Inject, Injectable } from '@nestjs/common';
import { type Span, SpanKind } from '@opentelemetry/api';
import {
  CONFIG,
  type Config,
  counter,
  gauge,
  histogram,
  inSpan,
  markFailed,
  secondsSince,
  startSpan,
} from '#libs/foundation';
import { type Desk, Sandboxes } from '#libs/sandbox';
import type { Ending, TurnStatus } from '../turn.js';
import type { Claim } from './claim.js';

const OUTCOMES: TurnStatus[] = ['done', 'silent', 'failed', 'cancelled'];
/** The failures that alerts watch for, as only the operator can mend them. */
const OPERATORS_FAILURES = [
  'internal_error',
  'interrupted',
  'operator_model_unavailable',
  'outage',
  'sandbox_unavailable',
  'workspace_unavailable',
];
const WAIT_SECONDS = [0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 120, 300, 900, 3600];
const TURN_SECONDS = [0.25, 0.5, 1, 2.5, 5, 10, 20, 30, 60, 120, 300, 600, 1800, 3600];

/** A worker's turns, as spans and as metrics. */
@Injectable()
export class TurnTelemetry {
  private readonly wait = histogram(
    'workmate.turn.queue_wait',
    "From a turn's trigger to its first claim",
    's',
    WAIT_SECONDS,
  );
  private readonly duration = histogram(
    'workmate.turn.duration',
    "From a turn's last claim to its outcome",
    's',
    TURN_SECONDS,
  );
  private readonly deskWait = histogram(
    'workmate.sandbox.wait',
    'How long a turn waited for its sandbox',
    's',
    WAIT_SECONDS,
  );
  private readonly outcomes = counter(
    'workmate.turn.outcomes',
    'Turns that ended',
    OUTCOMES.map((status) => ({ status })),
  );
  private readonly failures = counter(
    'workmate.turn.failures',
    'Turns that failed',
    OPERATORS_FAILURES.map((code) => ({ code })),
  );
  private readonly retries = counter('workmate.turn.retries', 'Claims of a turn that had been cut off', [{}]);
  /** When each attempt that this worker is at began. */
  private readonly begun = new Map<Claim, Date>();

  constructor(@Inject(CONFIG) config: Config, sandboxes: Sandboxes) {
    gauge('workmate.sandboxes', 'The sandboxes that this worker has a link to', () =>
      Object.entries(sandboxes.count()).map(([state, count]) => [count, { state }]),
    );
    gauge('workmate.worker.places', "This worker's places for turns", () => [
      [this.begun.size, { state: 'busy' }],
      [config.turns.perWorker - this.begun.size, { state: 'free' }],
    ]);
  }

  /** Every attempt goes on in the trace of the turn's first trigger, and links to those that joined it. */
  during<Result>(claim: Claim, attempt: (span: Span) => Promise<Result>): Promise<Result> {
    const { turn, tenant, approach } = claim;
    const [parent = null, ...links] = turn.traceParents;
    const ids = { 'workmate.tenant.id': tenant.id, 'workmate.turn.id': turn.id };
    if (turn.attempts > 1) this.retries.add(1);
    else {
      const waited = secondsSince(turn.createdAt);
      this.wait.record(waited);
      if (parent)
        startSpan('queue', { parent, attributes: ids, startTime: new Date(Date.now() - waited * 1000) }).end();
    }
    const attributes = {
      ...ids,
      'workmate.bot.id': turn.botId,
      'workmate.conversation.id': turn.conversationId,
      'workmate.attempt': turn.attempts,
      'workmate.turn.approach': approach,
    };
    this.begun.set(claim, new Date());
    return inSpan('turn', { kind: SpanKind.CONSUMER, parent, links, attributes }, attempt).finally(() =>
      this.begun.delete(claim),
    );
  }

  ended(claim: Claim, span: Span, status: TurnStatus, { result }: Ending): void {
    span.setAttribute('workmate.turn.status', status);
    this.outcomes.add(1, { status });
    this.duration.record(secondsSince(this.begun.get(claim) ?? claim.turn.createdAt), { status });
    if (status !== 'failed' || !('error' in result)) return;
    markFailed(span, result.error.code);
    this.failures.add(1, { code: result.error.code });
  }

  takingDesk(take: () => Promise<Desk>): Promise<Desk> {
    const started = new Date();
    return inSpan('take sandbox', {}, take).finally(() => this.deskWait.record(secondsSince(started)));
  }
}
