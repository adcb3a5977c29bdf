import { setTimeout as sleep } from 'node:timers/promises';
import { Logger } from '@nestjs/common';
import type { TenantDb } from '#libs/tenancy';
import type { CatchUp } from './catch-up.js';
import type { ChannelInbox } from './channel-inbox.js';
import { markGap } from './channel.js';
import type { Channels } from './channels.js';
import type { OpenChannel, OpenChannels } from './open-channels.js';
import { isPassing, PlatformError } from './platform-error.js';
import type { ChatEvent, Problem } from './port.js';

const LONGEST_PAUSE_MS = 60_000;
/** Between attempts with credentials that the platform has refused. */
const REFUSED_PAUSE_MS = 300_000;
/** A connection that ends sooner than this counts as an attempt that failed. */
const STEADY_MS = 10_000;

const LOST: Problem = {
  code: 'connection_lost',
  message:
    'The connection ended or stopped answering. Workmate is connecting again, and will fetch what it has missed.',
};

const logger = new Logger('Channels');

const pauseAfter = (failures: number): number =>
  Math.min(LONGEST_PAUSE_MS, 250 * 2 ** failures) * (0.5 + Math.random() / 2);

export interface Keepers {
  db: TenantDb;
  open: OpenChannels;
  channels: Channels;
  inbox: ChannelInbox;
  catchUp: CatchUp;
}

/** What a replica does for one channel while it holds it. Nothing here throws, so one channel's trouble stays its own. */
export class HeldChannel {
  private readonly released = new AbortController();
  private isListening: boolean;
  private isTended = false;

  constructor(
    private readonly channel: OpenChannel,
    private readonly replicaId: string,
    private readonly keepers: Keepers,
  ) {
    this.isListening = channel.transport === 'webhook';
    if (!this.isListening) void this.stayConnected();
  }

  /** Closes the channel's gap and renews its check, where either is due. */
  tend(): void {
    if (this.isTended) return;
    this.isTended = true;
    void this.keepUp().finally(() => (this.isTended = false));
  }

  release(): void {
    this.released.abort();
  }

  private async stayConnected(): Promise<void> {
    const { signal } = this.released;
    for (let failures = 0; !signal.aborted; failures++) {
      let pauseMs = 0;
      try {
        // Before the first event can come, so that a turn waits for what was said ahead of its trigger.
        await this.keepers.db.run(this.channel.tenantId, (tx) => markGap(tx, this.channel.id));
        const { closed } = await this.channel.adapter.connect((event) => this.take(event), signal);
        const openedAt = Date.now();
        await this.note(null);
        this.tend();
        await closed;
        if (Date.now() - openedAt > STEADY_MS) failures = 0;
        await this.note(LOST);
      } catch (error) {
        this.warn(error, 'a channel could not connect');
        await this.note(error instanceof PlatformError ? error.problem : LOST);
        if (error instanceof PlatformError) pauseMs = isPassing(error) ? error.retryAfterMs : REFUSED_PAUSE_MS;
      }
      await sleep(Math.max(pauseMs, pauseAfter(failures)), undefined, { signal }).catch(() => undefined);
    }
  }

  private async take(event: ChatEvent): Promise<string | undefined> {
    try {
      const channel = await this.keepers.open.recent(this.channel.id);
      return channel && (await this.keepers.inbox.takeLive(channel, event));
    } catch (error) {
      this.warn(error, 'an event could not be stored');
      throw error;
    }
  }

  private async note(problem: Problem | null): Promise<void> {
    this.isListening = problem === null;
    if (this.released.signal.aborted) return;
    await this.keepers.db
      .run(this.channel.tenantId, async (tx) => {
        const held = await tx.rows(
          'update channel set is_connected = $3, connection_problem = $4 where id = $1 and holder = $2 returning 1',
          [this.channel.id, this.replicaId, problem === null, problem && JSON.stringify(problem)],
        );
        if (held.length > 0 && problem) await markGap(tx, this.channel.id);
      })
      .catch((error: unknown) => this.warn(error, "a channel's health could not be stored"));
  }

  private async keepUp(): Promise<void> {
    const { open, channels, catchUp } = this.keepers;
    const { tenantId, id } = this.channel;
    const { signal } = this.released;
    const done = new Set<string>();
    for (let failures = 0; !signal.aborted; failures++) {
      try {
        const channel = await open.current(tenantId, id);
        const outcomes = await Promise.allSettled([
          channel?.isCheckDue && channels.check(tenantId, id),
          channel && this.isListening && catchUp.closeGap(channel, done, signal),
        ]);
        for (const outcome of outcomes) if (outcome.status === 'rejected') throw outcome.reason;
        return;
      } catch (error) {
        if (signal.aborted) return;
        this.warn(error, 'a channel could not catch up');
        await open.report(this.channel, error).catch(() => undefined);
        const isRefused = error instanceof PlatformError && !isPassing(error);
        await sleep(isRefused ? REFUSED_PAUSE_MS : pauseAfter(failures + 1), undefined, { signal }).catch(
          () => undefined,
        );
      }
    }
  }

  private warn(err: unknown, what: string): void {
    if (!this.released.signal.aborted)
      logger.warn({ err, tenantId: this.channel.tenantId, channelId: this.channel.id }, what);
  }
}
