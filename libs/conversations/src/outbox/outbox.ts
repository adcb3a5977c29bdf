import { setTimeout as sleep } from 'node:timers/promises';
import { type BeforeApplicationShutdown, Inject, Injectable, Logger } from '@nestjs/common';
import type { Span } from '@opentelemetry/api';
import pLimit from 'p-limit';
import { CONFIG, type Config, errorTypeOf, markFailed, untraced } from '#libs/foundation';
import { TenantDb } from '#libs/tenancy';
import { AttachmentStore } from '../attachments.js';
import { OpenChannels } from '../channels/open-channels.js';
import { PlatformError } from '../channels/platform-error.js';
import { CardEditor } from './card-editor.js';
import { Courier, Superseded } from './courier.js';
import { DeliveryTelemetry } from './delivery-telemetry.js';
import { claimDeliveries, type Delivery } from './delivery.js';

/** In one process. Each may hold a file in memory. */
const AT_ONCE = { channel: 4, tenant: 16, all: 64 };
/** A longer pause is left to the sweep. */
const SHORT_PAUSE_MS = 5000;

const REMOVED = new PlatformError('room', 'channel_removed', 'The channel was removed before this could be posted.');

/** Posts what is queued: one delivery at a time in each chat, in order. Whoever queues one wakes it, and the sweep does the rest. */
@Injectable()
export class Outbox implements BeforeApplicationShutdown {
  private readonly logger = new Logger(Outbox.name);
  private readonly stopping = new AbortController();
  /** A stall can make a lease run out, but a process knows that it is not gone itself. */
  private readonly sending = new Map<string, { tenantId: string; channelId: string }>();
  private readonly oneAtATime = pLimit(1);
  private readonly running = new Set<Promise<void>>();

  constructor(
    @Inject(CONFIG) private readonly config: Config,
    private readonly db: TenantDb,
    private readonly channels: OpenChannels,
    private readonly store: AttachmentStore,
    private readonly editor: CardEditor,
    private readonly telemetry: DeliveryTelemetry,
  ) {}

  /** Nobody waits for it, and it cannot fail its caller. */
  wake(tenantId: string): void {
    if (this.stopping.signal.aborted) return;
    const works = untraced(() => [this.drain(tenantId), this.editor.editDue(tenantId, () => this.wake(tenantId))]);
    for (const work of works) {
      const done = work
        .catch((err: unknown) => this.logger.warn({ err, tenantId }, 'the outbox could not be read'))
        .finally(() => this.running.delete(done));
      this.running.add(done);
    }
  }

  async sweep(): Promise<void> {
    const due = await Promise.all(
      ['tenants_with_due_deliveries', 'tenants_with_stale_cards'].map((name) => this.db.lookUp(name)),
    );
    for (const tenantId of new Set(due.flat())) this.wake(tenantId);
  }

  /** After running turns have ended, so that their answers still leave. */
  async beforeApplicationShutdown(): Promise<void> {
    this.stopping.abort();
    await Promise.all(this.running);
  }

  private async drain(tenantId: string): Promise<void> {
    const deliveries = await this.oneAtATime(() => this.claim(tenantId));
    if (deliveries.length === AT_ONCE.channel) this.wake(tenantId);
    await Promise.all(
      deliveries.map((delivery) =>
        this.telemetry.during(tenantId, delivery, (span) => this.send(tenantId, delivery, span)),
      ),
    );
  }

  /** A channel that hangs fills only its own share. */
  private async claim(tenantId: string): Promise<Delivery[]> {
    const own = [...this.sending.values()].filter((each) => each.tenantId === tenantId);
    const room = Math.min(AT_ONCE.channel, AT_ONCE.tenant - own.length, AT_ONCE.all - this.sending.size);
    if (room <= 0) return [];
    const byChannel = Map.groupBy(own, ({ channelId }) => channelId);
    const full = [...byChannel].flatMap(([channelId, { length }]) => (length >= AT_ONCE.channel ? [channelId] : []));
    const except = { deliveries: [...this.sending.keys()], channels: full };
    const deliveries = await this.db.run(tenantId, (tx) =>
      claimDeliveries(tx, this.config.turns.leaseMs, room, except),
    );
    for (const { id, channelId } of deliveries) this.sending.set(id, { tenantId, channelId });
    return deliveries;
  }

  private async send(tenantId: string, delivery: Delivery, span: Span): Promise<void> {
    const scope = { tenantId, deliveryId: delivery.id, channelId: delivery.channelId };
    const courier = new Courier(delivery, tenantId, this.config.turns.leaseMs, this.db, this.store);
    try {
      const channel = await this.channels.current(tenantId, delivery.channelId);
      const pauseMs = !channel
        ? await courier.fail(REMOVED)
        : await courier.deliver(channel.adapter, this.stopping.signal).catch(async (err: unknown) => {
            if (err instanceof Superseded) throw err;
            this.logger[err instanceof PlatformError ? 'warn' : 'error']({ ...scope, err }, 'a delivery failed');
            await this.channels.report(channel, err);
            return courier.fail(err, channel.adapter.limits.settleMs);
          });
      if (pauseMs <= SHORT_PAUSE_MS) void sleep(pauseMs + 5, undefined, { ref: false }).then(() => this.wake(tenantId));
    } catch (err) {
      markFailed(span, errorTypeOf(err));
      this.logger.warn({ ...scope, err }, 'a delivery was cut off, and will be taken up again');
    } finally {
      courier.dispose();
      this.sending.delete(delivery.id);
    }
  }
}
