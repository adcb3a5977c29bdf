import { z } from 'zod';
import { type ChatEvent, unlessGone } from '#libs/conversations';
import { Channel, type DiscordDirectory, Guild, type Spot } from './directory.js';
import { Snowflake } from './ids.js';
import { DiscordMessage, type MessageReader } from './messages.js';
import type { DiscordPeople } from './people.js';
import type { Dispatch } from './shard.js';

/** In any skin tone. */
const THUMB = /^(👍|👎)[\u{1F3FB}-\u{1F3FF}]?\uFE0F?$/u;

const InGuild = z.object({ guild_id: Snowflake });
const InChannel = z.object({ channel_id: Snowflake, guild_id: Snowflake.optional() });
const Deletion = z.union([
  z.object({ ids: z.array(Snowflake) }).transform(({ ids }) => ids),
  z.object({ id: Snowflake }).transform(({ id }) => [id]),
]);
const Reaction = z.object({
  user_id: Snowflake,
  message_id: Snowflake,
  guild_id: Snowflake.optional(),
  emoji: z.object({ name: z.string().regex(THUMB) }),
});

/** Puts the gateway's events into Workmate's terms. What cannot be read is left out. */
export class EventReader {
  constructor(
    private readonly directory: DiscordDirectory,
    private readonly messages: MessageReader,
    private readonly people: DiscordPeople,
  ) {}

  async read({ t: type, d: event }: Dispatch): Promise<ChatEvent[]> {
    switch (type) {
      case 'MESSAGE_CREATE':
      case 'MESSAGE_UPDATE':
        return this.said(event, type === 'MESSAGE_UPDATE');
      case 'MESSAGE_DELETE':
      case 'MESSAGE_DELETE_BULK': {
        const spot = await this.spotOf(event);
        const ids = Deletion.safeParse(event).data ?? [];
        return spot ? ids.map((id) => ({ type: 'recall', chat: spot.chat, id })) : [];
      }
      case 'MESSAGE_REACTION_ADD':
      case 'MESSAGE_REACTION_REMOVE':
        return this.reacted(event, type === 'MESSAGE_REACTION_REMOVE');
      case 'CHANNEL_CREATE':
      case 'CHANNEL_UPDATE': {
        const channel = Channel.safeParse(event).data;
        const isHeard = channel && (await this.directory.noteChange(channel).catch(unlessGone));
        return isHeard ? [{ type: 'joined', chat: channel.id }] : [];
      }
      default:
        this.note(type, event);
        return [];
    }
  }

  private note(type: string, event: unknown): void {
    const guild = type === 'GUILD_CREATE' && Guild.safeParse(event).data;
    if (guild) this.directory.noteGuild(guild);
    const thread = /^THREAD_(CREATE|UPDATE)$/.test(type) && Channel.safeParse(event).data;
    if (thread) this.directory.noteChannel(thread);
    const changed = /^(GUILD_ROLE_|GUILD_MEMBER_UPDATE|CHANNEL_DELETE)/.test(type) && InGuild.safeParse(event).data;
    if (changed) this.directory.forgetGuild(changed.guild_id);
  }

  private async said(event: unknown, isUpdate: boolean): Promise<ChatEvent[]> {
    const raw = DiscordMessage.safeParse(event).data;
    const at = raw?.edited_timestamp;
    // A link's preview and a new thread update a message too.
    if (!raw || (isUpdate && !at)) return [];
    const spot = await this.spotOf(event);
    const message = spot && (await this.messages.read(raw, spot));
    if (!message) return [];
    if (!isUpdate || !at) return [{ type: 'message', message }];
    return message.author.kind === 'self' ? [] : [{ type: 'edit', message, at }];
  }

  private reacted(event: unknown, isRemoved: boolean): ChatEvent[] {
    const reaction = Reaction.safeParse(event).data;
    if (!reaction) return [];
    const { message_id: id, user_id, guild_id, emoji } = reaction;
    const direction = emoji.name.startsWith('👍') ? 'up' : 'down';
    const personKeys = this.people.keysOf(user_id, guild_id);
    return [{ type: 'thumb', thumb: { id, personKeys, direction, isRemoved, at: new Date() } }];
  }

  private async spotOf(event: unknown): Promise<Spot | undefined> {
    const place = InChannel.safeParse(event).data;
    if (!place) return undefined;
    const { channel_id: channel, guild_id: guild } = place;
    if (!guild) return { channel, chat: channel, thread: null, room: 'direct', guild };
    const spot = await this.directory.spot(channel).catch(unlessGone);
    return spot && { ...spot, room: 'group', guild };
  }
}
