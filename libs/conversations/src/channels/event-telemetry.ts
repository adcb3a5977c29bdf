import { Injectable } from '@nestjs/common';
import { type Counter, SpanKind } from '@opentelemetry/api';
import { counter, inSpan } from '#libs/foundation';
import type { OpenChannel } from './open-channels.js';
import { type ChatEvent, Platforms } from './port.js';

/** A platform's event, which is where a turn's trace begins. */
@Injectable()
export class EventTelemetry {
  private readonly events: Counter;

  constructor(platforms: Platforms) {
    const known = platforms.names.flatMap((platform) => ['taken', 'failed'].map((result) => ({ platform, result })));
    this.events = counter('workmate.channel.events', "The platforms' events, by whether they could be taken in", known);
  }

  async during<Result>(channel: OpenChannel, { type }: ChatEvent, take: () => Promise<Result>): Promise<Result> {
    const { platform, transport } = channel;
    const attributes = {
      'workmate.tenant.id': channel.tenantId,
      'workmate.channel.id': channel.id,
      'workmate.channel.transport': transport,
      'workmate.platform': platform,
      'workmate.event.type': type,
    };
    // A socket outlives whatever opened it, so each of its events begins a trace.
    const plan = { kind: SpanKind.CONSUMER, attributes, ...(transport === 'socket' && { parent: null }) };
    let result = 'failed';
    try {
      const taken = await inSpan(`receive ${platform}`, plan, take);
      result = 'taken';
      return taken;
    } finally {
      this.events.add(1, { platform, result });
    }
  }
}
