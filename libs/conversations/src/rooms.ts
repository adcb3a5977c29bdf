import { Injectable } from '@nestjs/common';
import { recordTranscriptRead } from '#libs/audit';
import { findBot } from '#libs/bots';
import { notFound, type Page, pageOf, type PageRequest, Refusal } from '#libs/foundation';
import { type Actor, requireMembers } from '#libs/identity';
import { TenantDb, type TenantTx } from '#libs/tenancy';
import { OpenChannels } from './channels/open-channels.js';
import type { Problem } from './channels/port.js';
import { type Conversation, CONVERSATION_COLUMNS } from './conversation.js';
import { listMessages, type Message } from './messages.js';
import { addDelivery } from './outbox/delivery.js';
import { Outbox } from './outbox/outbox.js';
import { rescheduleExpiry } from './retention.js';
import { changedSettings, type OwnSettings, type SettingChanges } from './room-settings.js';
import { setShared } from './sharing.js';

export interface GroupRoom extends Conversation {
  /** Why the last message could not be posted there. */
  problem: Problem | null;
}

/** `inherited` is what applies where `own` says nothing. */
export async function checkedSettings(
  tx: TenantTx,
  own: OwnSettings,
  changes: SettingChanges,
  inherited: OwnSettings = {},
): Promise<OwnSettings> {
  if (Array.isArray(changes.members)) await requireMembers(tx, changes.members);
  const settings = changedSettings(own, changes);
  const { attention, keywords } = { ...inherited, ...settings };
  if (attention === 'keywords' && !keywords?.length)
    throw new Refusal('invalid', 'invalid_input', 'keywords: give at least one, as attention is "keywords".');
  return settings;
}

/** The groups that a bot is in, for admins. Direct chats are not theirs to list. */
@Injectable()
export class Rooms {
  constructor(
    private readonly db: TenantDb,
    private readonly channels: OpenChannels,
    private readonly outbox: Outbox,
  ) {}

  list(
    actor: Actor,
    botSlug: string,
    { after, limit, threadsOf }: PageRequest & { threadsOf?: string },
  ): Promise<Page<GroupRoom>> {
    return this.db.run(actor.tenantId, async (tx) => {
      const bot = await findBot(tx, actor, botSlug, 'administer');
      const condition =
        'parent_id is not distinct from $2::uuid and ($3::uuid is null or id > $3) order by id limit $4';
      return pageOf(await this.select(tx, condition, [bot.id, threadsOf, after, limit + 1]), limit);
    });
  }

  async update(actor: Actor, botSlug: string, id: string, changes: SettingChanges): Promise<GroupRoom> {
    const changed = await this.db.run(actor.tenantId, async (tx) => {
      await tx.rows('select from conversation where id = $1 for no key update', [id]);
      const room = await this.find(tx, actor, botSlug, id);
      if (room.parentId)
        throw new Refusal('invalid', 'room_is_thread', `A thread follows its group. Change the room ${room.parentId}.`);
      const [channel] = await tx.rows<{ settings: OwnSettings }>('select settings from channel where id = $1', [
        room.channelId,
      ]);
      const settings = await checkedSettings(tx, room.settings, changes, channel?.settings);
      await tx.rows('update conversation set settings = $2 where id = $1', [id, JSON.stringify(settings)]);
      if ('keepDays' in changes) await rescheduleExpiry(tx, room.botId);
      return { ...room, settings };
    });
    if (changed.channelId) this.channels.forget(changed.channelId);
    return changed;
  }

  /** For the bot's maintainers. The group is told. */
  async share(actor: Actor, botSlug: string, id: string, isShared: boolean): Promise<void> {
    await this.db.run(actor.tenantId, async (tx) => {
      const bot = await findBot(tx, actor, botSlug, 'update');
      await tx.rows('select from conversation where id = $1 for no key update', [id]);
      const [room] = await this.select(tx, 'id = $2 and parent_id is null', [bot.id, id]);
      if (!room) throw notFound('room');
      if (isShared === (room.sharedSince !== null)) return;
      const language = room.language ?? 'en';
      await addDelivery(tx, room, { language }, { kind: 'text', text: await setShared(tx, id, isShared, language) });
    });
    this.outbox.wake(actor.tenantId);
  }

  transcript(actor: Actor, botSlug: string, id: string, page: PageRequest): Promise<Page<Message>> {
    return this.db.run(actor.tenantId, async (tx) => {
      await recordTranscriptRead(tx, actor.member.id, await this.find(tx, actor, botSlug, id), botSlug);
      return listMessages(tx, id, page);
    });
  }

  private async find(tx: TenantTx, actor: Actor, botSlug: string, id: string): Promise<GroupRoom> {
    const bot = await findBot(tx, actor, botSlug, 'administer');
    const [room] = await this.select(tx, 'id = $2', [bot.id, id]);
    if (!room) throw notFound('room');
    return room;
  }

  private select(tx: TenantTx, condition: string, values: unknown[]): Promise<GroupRoom[]> {
    return tx.rows<GroupRoom>(
      `select ${CONVERSATION_COLUMNS},
         (select problem from delivery where channel_id = c.channel_id and chat = c.chat order by held_until desc limit 1)
       from conversation c
       where bot_id = $1 and kind = 'group'
         and not exists (select from channel where id = c.channel_id and removed_at is not null) and ${condition}`,
      values,
    );
  }
}
