import { Inject, Injectable, Logger, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { DataSource } from 'typeorm';
import { v7 as newId } from 'uuid';
import { CHANGES, CONFIG, type Config, Notifications } from '#libs/foundation';
import { TenantDb } from '#libs/tenancy';
import { CatchUp } from './catch-up.js';
import { ChannelInbox } from './channel-inbox.js';
import { CHANNELS_TOPIC, GAP_MARGIN } from './channel.js';
import { Channels } from './channels.js';
import { HeldChannel, type Keepers } from './held-channel.js';
import { OpenChannels } from './open-channels.js';

const RENEWALS_PER_LEASE = 3;
/** Replicas that start together each get a share, and no tick takes long. */
const CLAIMS_AT_ONCE = 50;

/** This API process's share of the channels. It holds them under one lease, and takes over those whose holder's has run out. */
@Injectable()
export class Replica implements OnApplicationBootstrap, OnModuleDestroy {
  private readonly logger = new Logger(Replica.name);
  private readonly held = new Map<string, HeldChannel>();
  private readonly stopping = new AbortController();
  private readonly keepers: Keepers;
  private running: Promise<void> | undefined;
  private id: string | undefined;
  private renewedAt = 0;
  private expiry: NodeJS.Timeout | undefined;

  constructor(
    @Inject(CONFIG) private readonly config: Config,
    private readonly database: DataSource,
    private readonly notifications: Notifications,
    private readonly db: TenantDb,
    private readonly open: OpenChannels,
    channels: Channels,
    inbox: ChannelInbox,
    catchUp: CatchUp,
  ) {
    this.keepers = { db, open, channels, inbox, catchUp };
  }

  onApplicationBootstrap(): void {
    this.running = this.run();
  }

  /** Ends the lease early, so that another replica takes over at once. */
  async onModuleDestroy(): Promise<void> {
    this.stopping.abort();
    await this.running;
    const { id } = this;
    this.giveUp();
    await this.database
      .query(
        `update replica set alive_until = now() where id = $1 returning pg_notify('${CHANGES}', '${CHANNELS_TOPIC}')`,
        [id],
      )
      .catch(() => undefined);
  }

  private async run(): Promise<void> {
    const { signal } = this.stopping;
    for await (const _ of this.notifications.watch(CHANNELS_TOPIC, signal)) {
      if (!signal.aborted)
        await this.tick().catch((err: unknown) => this.logger.warn({ err }, 'the channels could not be looked at'));
    }
  }

  private async tick(): Promise<void> {
    const id = await this.lease();
    const mine = new Set(await this.db.lookUp('channels_held_by', id, false));
    for (const channelId of this.held.keys()) if (!mine.has(channelId)) this.release(channelId);
    const unheld = (await this.db.lookUp('channels_without_holder')).slice(0, CLAIMS_AT_ONCE);
    for (const channelId of [...mine.difference(this.held), ...unheld]) {
      await this.claim(channelId, await this.lease()).catch((err: unknown) =>
        this.logger.warn({ err, channelId }, 'a channel could not be opened'),
      );
    }
    if (this.held.size === 0) return;
    for (const channelId of await this.db.lookUp('channels_held_by', id, true)) this.held.get(channelId)?.tend();
  }

  /** A lease that has run out is never renewed: others may have taken over, so this process starts anew under another id. */
  private async lease(): Promise<string> {
    const { leaseMs } = this.config.turns;
    const now = performance.now();
    if (this.id && now - this.renewedAt < leaseMs / RENEWALS_PER_LEASE) return this.id;
    const [lease] = await this.database.query<{ id: string }[]>(
      `with renewed as (
         update replica set alive_until = now() + $3 * interval '1 millisecond' where id = $1 and alive_until > now() returning id
       ), begun as (
         insert into replica select $2, now() + $3 * interval '1 millisecond' where not exists (select from renewed) returning id
       ), forgotten as (delete from replica where alive_until < now() - interval '7 days')
       select id from renewed union all select id from begun`,
      [this.id, newId(), leaseMs],
    );
    if (!lease) throw new Error('A replica got no lease.');
    if (lease.id !== this.id) this.giveUp();
    [this.id, this.renewedAt] = [lease.id, now];
    clearTimeout(this.expiry);
    this.expiry = setTimeout(() => this.giveUp(), leaseMs - (performance.now() - now));
    return lease.id;
  }

  private async claim(channelId: string, replicaId: string): Promise<void> {
    const [tenantId] = await this.db.lookUp('tenant_of_channel', channelId);
    if (!tenantId) return;
    // Nothing can be taken as heard since the last holder's last renewal.
    const claimed = await this.db.run(tenantId, (tx) =>
      tx.rows(
        `update channel set holder = $2, is_connected = false, gap_noticed_at = clock_timestamp(),
           gap_since = least(gap_since, case when holder is null then now() else coalesce(
             (select alive_until - $3 * interval '1 millisecond' from replica where replica.id = holder), listens_since) end - ${GAP_MARGIN})
         where id = (select id from channel where id = $1 for no key update skip locked) and removed_at is null
           and (holder is null or holder = $2 or (select alive_until <= now() from replica where replica.id = holder) is not false)
         returning 1`,
        [channelId, replicaId, this.config.turns.leaseMs],
      ),
    );
    if (claimed.length === 0) return;
    this.release(channelId);
    const channel = await this.open.current(tenantId, channelId);
    if (channel && this.id === replicaId) this.held.set(channelId, new HeldChannel(channel, replicaId, this.keepers));
  }

  private release(channelId: string): void {
    this.held.get(channelId)?.release();
    this.held.delete(channelId);
  }

  private giveUp(): void {
    clearTimeout(this.expiry);
    this.id = undefined;
    for (const channelId of this.held.keys()) this.release(channelId);
  }
}
