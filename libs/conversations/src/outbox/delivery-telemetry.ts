import { Injectable } from '@nestjs/common';
import { type Counter, type Span, SpanKind } from '@opentelemetry/api';
import { counter, histogram, inSpan, markFailed, secondsSince } from '#libs/foundation';
import { Platforms } from '../channels/port.js';
import type { Delivery } from './delivery.js';

const RESULTS = ['sent', 'postponed', 'refused', 'failed'];
const SECONDS = [0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 300, 1800];

/** Each attempt at a delivery, in the trace of whatever queued it. */
@Injectable()
export class DeliveryTelemetry {
  private readonly attempts: Counter;
  private readonly delay = histogram(
    'workmate.delivery.delay',
    'From queueing a message until it is posted',
    's',
    SECONDS,
  );

  constructor(platforms: Platforms) {
    const known = platforms.names.flatMap((platform) => RESULTS.map((result) => ({ platform, result })));
    this.attempts = counter('workmate.delivery.attempts', 'Attempts to post a message, by their result', known);
  }

  during(tenantId: string, delivery: Delivery, attempt: (span: Span) => Promise<void>): Promise<void> {
    const attributes = {
      'workmate.tenant.id': tenantId,
      'workmate.channel.id': delivery.channelId,
      'workmate.platform': delivery.platform,
      'workmate.turn.id': delivery.turnId ?? undefined,
      'workmate.delivery.id': delivery.id,
      'workmate.delivery.kind': delivery.card ? 'card' : delivery.kind,
      'workmate.attempt': delivery.fence,
    };
    const plan = { kind: SpanKind.CLIENT, parent: delivery.traceParent, attributes };
    return inSpan(`deliver ${delivery.platform}`, plan, (span) =>
      attempt(span).finally(() => this.ended(span, delivery)),
    );
  }

  private ended(span: Span, { platform, status, problem, queuedAt }: Delivery): void {
    const result = status === 'pending' ? 'postponed' : status;
    span.setAttribute('workmate.delivery.result', result);
    if (problem) markFailed(span, problem.code);
    this.attempts.add(1, { platform, result });
    if (status === 'sent') this.delay.record(secondsSince(queuedAt), { platform });
  }
}
