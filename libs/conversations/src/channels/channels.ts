import { Injectable } from '@nestjs/common';
import { v7 as newId } from 'uuid';
import { findBot } from '#libs/bots';
import {
  CHANGES,
  CodedError,
  isUniqueViolation,
  notFound,
  type Page,
  pageOf,
  type PageRequest,
  Refusal,
  sha256,
  storableJson,
} from '#libs/foundation';
import type { Actor } from '#libs/identity';
import { currentTenant, TenantDb, TenantSecrets, type TenantTx } from '#libs/tenancy';
import { requeueAfterRepair } from '../outbox/delivery.js';
import { rescheduleExpiry } from '../retention.js';
import type { SettingChanges } from '../room-settings.js';
import { checkedSettings } from '../rooms.js';
import { type Channel, CHANNELS_TOPIC, credentialsContext, markGap, selectChannels } from './channel.js';
import { OpenChannels } from './open-channels.js';
import { isPassing, PlatformError } from './platform-error.js';
import { type App, type Credentials, Platforms, type Problem } from './port.js';

const ANNOUNCE = `returning pg_notify('${CHANGES}', '${CHANNELS_TOPIC}')`;

const HOUR_MS = 3600_000;

/** Feishu counts every call against a company's monthly quota, so a channel that works is left alone for a day. */
const nextCheck = (problems: Problem[]): Date => new Date(Date.now() + (problems.length > 0 ? 1 : 24) * HOUR_MS);

/** Adds, changes, checks and removes channels. The replicas notice by themselves. */
@Injectable()
export class Channels {
  constructor(
    private readonly db: TenantDb,
    private readonly secrets: TenantSecrets,
    private readonly platforms: Platforms,
    private readonly open: OpenChannels,
  ) {}

  /** An app that the bot has had before gets its channel back, with its rooms and sessions. */
  async create(actor: Actor, botSlug: string, given: object, changes: SettingChanges = {}): Promise<Channel> {
    const bot = await this.db.run(actor.tenantId, (tx) => findBot(tx, actor, botSlug, 'administer'));
    const credentials = this.platforms.parse(given);
    const { app, problems } = await this.vet(credentials);
    const appKey = sha256(app.key);
    const channel = await this.db.run(actor.tenantId, async (tx) => {
      const [former] = await tx.rows<{ id: string }>(
        'select id from channel where bot_id = $1 and app_key = $2 and removed_at is not null for no key update',
        [bot.id, appKey],
      );
      const id = former?.id ?? newId();
      const values = [
        id,
        bot.id,
        credentials.platform,
        credentials.transport,
        await this.seal(tx, id, credentials),
        storableJson(app),
        appKey,
        JSON.stringify(await checkedSettings(tx, {}, changes)),
        JSON.stringify(problems),
        nextCheck(problems),
      ];
      await tx
        .rows(
          `insert into channel (id, bot_id, platform, transport, sealed_credentials, app, app_key, settings, problems, check_due_at)
           values ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)
           on conflict (tenant_id, id) do update set transport = $4, sealed_credentials = $5, app = $6, settings = $8,
             problems = $9, check_due_at = $10, listens_since = now(), removed_at = null ${ANNOUNCE}`,
          values,
        )
        .catch((error: unknown) => {
          if (!isUniqueViolation(error)) throw error;
          throw new Refusal(
            'conflict',
            'app_in_use',
            `The app "${app.name}" serves a bot already. Each bot needs its own.`,
          );
        });
      return this.find(tx, actor, botSlug, id);
    });
    this.open.forget(channel.id);
    return channel;
  }

  list(actor: Actor, botSlug: string, { after, limit }: PageRequest): Promise<Page<Channel>> {
    return this.db.run(actor.tenantId, async (tx) => {
      const bot = await findBot(tx, actor, botSlug, 'administer');
      const condition = 'bot_id = $1 and ($2::uuid is null or id > $2) order by id limit $3';
      return pageOf(await selectChannels(tx, condition, [bot.id, after, limit + 1]), limit);
    });
  }

  get(actor: Actor, botSlug: string, id: string): Promise<Channel> {
    return this.db.run(actor.tenantId, (tx) => this.find(tx, actor, botSlug, id));
  }

  /** Whether a message has come in, and whether one has gone out. */
  traffic(actor: Actor, botSlug: string, id: string): Promise<{ hasHeard: boolean; hasAnswered: boolean }> {
    return this.db.run(actor.tenantId, async (tx) => {
      await this.find(tx, actor, botSlug, id);
      const [heard, answered] = await Promise.all([
        tx.rows(
          'select from conversation c where channel_id = $1 and exists (select from message where conversation_id = c.id) limit 1',
          [id],
        ),
        tx.rows(`select from delivery where channel_id = $1 and status = 'sent' limit 1`, [id]),
      ]);
      return { hasHeard: heard.length > 0, hasAnswered: answered.length > 0 };
    });
  }

  async update(
    actor: Actor,
    botSlug: string,
    id: string,
    given: object,
    changes: SettingChanges = {},
  ): Promise<Channel> {
    const vetted =
      Object.keys(given).length > 0
        ? await this.vetChange(await this.get(actor, botSlug, id), actor, given)
        : undefined;
    const channel = await this.db.run(actor.tenantId, async (tx) => {
      await tx.rows('select from channel where id = $1 for no key update', [id]);
      const before = await this.find(tx, actor, botSlug, id);
      const settings = await checkedSettings(tx, before.settings, changes);
      await tx.rows('update channel set settings = $2 where id = $1', [id, JSON.stringify(settings)]);
      if ('keepDays' in changes) await rescheduleExpiry(tx, before.botId);
      if (vetted) {
        await tx.rows(
          `update channel set transport = $2, sealed_credentials = $3, holder = null, is_connected = false,
             connection_problem = null where id = $1`,
          [id, vetted.credentials.transport, await this.seal(tx, id, vetted.credentials)],
        );
        await markGap(tx, id);
        await this.noteCheck(tx, before, vetted.problems);
      }
      return this.find(tx, actor, botSlug, id);
    });
    this.open.forget(id);
    return channel;
  }

  async remove(actor: Actor, botSlug: string, id: string): Promise<void> {
    await this.db.run(actor.tenantId, async (tx) => {
      await this.find(tx, actor, botSlug, id);
      await tx.rows(
        `update channel set removed_at = now(), sealed_credentials = '', holder = null, is_connected = false,
           connection_problem = null, gap_since = null where id = $1 ${ANNOUNCE}`,
        [id],
      );
    });
    this.open.forget(id);
  }

  /** Asks the platform again. Where it does not answer, that is thrown and what was known stands. */
  async check(tenantId: string, id: string): Promise<void> {
    const found = await this.db.run(tenantId, async (tx) => {
      const [channel] = await selectChannels(tx, 'id = $1', [id]);
      return channel && { channel, credentials: await this.open.credentialsOf(tx, channel) };
    });
    if (!found) return;
    const problems = await this.platforms.check(found.credentials).then(
      (checked) => checked.problems,
      (error: unknown) => {
        if (!(error instanceof CodedError)) throw error;
        if (isPassing(error)) throw new Refusal('upstream', error.code, error.message);
        return [{ code: error.code, message: error.message, isFatal: true }];
      },
    );
    await this.db.run(tenantId, async (tx) => {
      const [same] = await selectChannels(tx, 'id = $1 and sealed_credentials = $2 for no key update', [
        id,
        found.channel.sealedCredentials,
      ]);
      if (same) await this.noteCheck(tx, same, problems);
    });
  }

  /** What a channel could not post while it was broken is tried again. */
  private async noteCheck(tx: TenantTx, before: Channel, problems: Channel['problems']): Promise<void> {
    await tx.rows('update channel set problems = $2, check_due_at = $3 where id = $1', [
      before.id,
      JSON.stringify(problems),
      nextCheck(problems),
    ]);
    const mended = before.problems.filter(({ code }) => !problems.some((problem) => problem.code === code));
    if (mended.length === 0 || problems.some(({ isFatal }) => isFatal)) return;
    await requeueAfterRepair(
      tx,
      before.id,
      mended.map(({ code }) => code),
    );
  }

  private async vetChange(
    channel: Channel,
    { tenantId }: Actor,
    given: object,
  ): Promise<{ credentials: Credentials; problems: Problem[] }> {
    const stored = await this.db.run(tenantId, (tx) => this.open.credentialsOf(tx, channel));
    const credentials = this.platforms.parse({ ...stored, ...given });
    const { app, problems } = await this.vet(credentials);
    if (app.key !== channel.app.key)
      throw new Refusal(
        'invalid',
        'other_app',
        `These credentials are those of another app, "${app.name}". Add it as a new channel.`,
      );
    return { credentials, problems };
  }

  private vet(credentials: Credentials): Promise<{ app: App; problems: Problem[] }> {
    return this.platforms.check(credentials).catch((error: unknown) => {
      if (!(error instanceof PlatformError)) throw error;
      throw new Refusal(isPassing(error) ? 'upstream' : 'invalid', error.code, error.message);
    });
  }

  private async seal(tx: TenantTx, id: string, credentials: Credentials): Promise<Buffer> {
    return this.secrets.seal(await currentTenant(tx), JSON.stringify(credentials), credentialsContext(id));
  }

  private async find(tx: TenantTx, actor: Actor, botSlug: string, id: string): Promise<Channel> {
    const bot = await findBot(tx, actor, botSlug, 'administer');
    const [channel] = await selectChannels(tx, 'bot_id = $1 and id = $2', [bot.id, id]);
    if (!channel) throw notFound('channel');
    return channel;
  }
}
