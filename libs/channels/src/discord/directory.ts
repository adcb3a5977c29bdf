import { ChannelType } from 'discord.js';
import { LRUCache } from 'lru-cache';
import { z } from 'zod';
import { type Chat, type Place, type RoomKind, unlessGone } from '#libs/conversations';
import { readable } from '../wire.js';
import type { DiscordApi } from './api.js';
import { Snowflake } from './ids.js';
import { Member } from './people.js';
import { isOpenToAll, mayView, Overwrite, Role } from './permissions.js';

const FRESH_MS = 60_000;
const PUBLIC_THREADS: number[] = [ChannelType.PublicThread, ChannelType.AnnouncementThread];
const FORUMS: number[] = [ChannelType.GuildForum, ChannelType.GuildMedia];
const ROOMS: number[] = [ChannelType.GuildText, ChannelType.GuildAnnouncement, ...FORUMS];
const PRIVATE_THREAD: number = ChannelType.PrivateThread;

export const Channel = z.object({
  id: Snowflake,
  type: z.number(),
  guild_id: Snowflake.optional(),
  parent_id: Snowflake.nullish(),
  name: z.string().nullish(),
  last_message_id: Snowflake.nullish(),
  permission_overwrites: z.array(Overwrite).default([]),
});
export type Channel = z.infer<typeof Channel>;

export const Guild = z.object({
  id: Snowflake,
  roles: z.array(Role),
  members: readable(Member.extend({ user: z.object({ id: Snowflake }) })),
  channels: readable(Channel),
  threads: readable(Channel),
});

/** One of Discord's channels, which threads are too, in Workmate's terms. */
export interface Spot extends Place {
  channel: string;
  room: RoomKind;
  guild: string | undefined;
  name?: string | undefined;
  /** It holds nothing but threads. */
  isForum?: boolean;
}

interface Server {
  roles: Role[];
  ownRoles: string[];
  channels: Channel[];
}

/** A private thread is a chat of its own, so that it is never taken to be as open as its channel. */
export function spotOf({ id, type, guild_id: guild, parent_id, name }: Channel): Spot {
  const parent = PUBLIC_THREADS.includes(type) ? parent_id : undefined;
  return {
    channel: id,
    chat: parent ?? id,
    thread: parent || type === PRIVATE_THREAD ? id : null,
    room: guild ? 'group' : 'direct',
    guild,
    name: name ?? undefined,
    isForum: FORUMS.includes(type),
  };
}

/** Servers and their channels: as the gateway has told them, and else as Discord answers. */
export class DiscordDirectory {
  private readonly spots = new LRUCache<string, Spot>({ maxSize: 5000, sizeCalculation: () => 1 });
  private readonly managedRoles = new LRUCache<string, string>({ max: 200 });
  private readonly servers = new LRUCache<string, Server>({ max: 20, ttl: FRESH_MS });

  constructor(
    private readonly api: DiscordApi,
    private readonly bot: string,
    readonly guilds: string[],
  ) {}

  noteGuild({ id, roles, members, channels, threads }: z.infer<typeof Guild>): void {
    this.noteRoles(id, roles);
    if (!this.guilds.includes(id)) return;
    for (const channel of [...channels, ...threads]) this.noteChannel({ ...channel, guild_id: id });
    const ownRoles = members.find(({ user }) => user.id === this.bot)?.roles ?? [];
    this.servers.set(id, { roles, ownRoles, channels });
  }

  noteChannel(channel: Channel): Spot {
    const spot = spotOf(channel);
    this.spots.set(channel.id, spot);
    return spot;
  }

  forgetGuild(guild: string): void {
    this.servers.delete(guild);
  }

  /** True if it is a room of the company's that the bot can see. */
  async noteChange(channel: Channel): Promise<boolean> {
    const { guild } = this.noteChannel(channel);
    if (!guild || !this.guilds.includes(guild)) return false;
    const server = await this.server(guild);
    server.channels = [...server.channels.filter(({ id }) => id !== channel.id), channel];
    return this.isHeard(guild, server, channel);
  }

  async spot(channel: string): Promise<Spot> {
    return this.spots.get(channel) ?? spotOf(await this.fetch(channel));
  }

  knownName(channel: string): string | undefined {
    return this.spots.peek(channel)?.name;
  }

  /** The role that Discord makes for a bot. It has the bot's name, so people pick it in the bot's stead. */
  async managedRole(guild: string): Promise<string | undefined> {
    if (!this.managedRoles.has(guild)) this.noteRoles(guild, (await this.roles(guild).catch(unlessGone)) ?? []);
    return this.managedRoles.get(guild);
  }

  /** Discord also lists the channels that a bot may not see, and counts each try at one as an invalid request. */
  async rooms(guild: string): Promise<Chat[]> {
    const server = await this.server(guild);
    return server.channels
      .filter((channel) => this.isHeard(guild, server, channel))
      .map(({ id, name }) => ({ chat: id, room: 'group', name: name ?? undefined }));
  }

  async isPrivate(chat: string): Promise<boolean> {
    const { type, guild_id: guild, permission_overwrites } = await this.fetch(chat);
    if (!guild || !this.guilds.includes(guild) || [PRIVATE_THREAD, ...PUBLIC_THREADS].includes(type)) return true;
    const roles = this.servers.get(guild)?.roles ?? (await this.roles(guild).catch(unlessGone)) ?? [];
    return !isOpenToAll(guild, roles, permission_overwrites);
  }

  private isHeard(guild: string, { roles, ownRoles }: Server, { type, permission_overwrites }: Channel): boolean {
    return ROOMS.includes(type) && mayView({ guild, roles: ownRoles, user: this.bot }, roles, permission_overwrites);
  }

  private noteRoles(guild: string, roles: Role[]): void {
    this.managedRoles.set(guild, roles.find(({ tags }) => tags?.bot_id === this.bot)?.id ?? '');
  }

  private async fetch(id: string): Promise<Channel> {
    const channel = await this.api.get(Channel, `/channels/${id}`);
    this.noteChannel(channel);
    return channel;
  }

  private roles(guild: string): Promise<Role[]> {
    return this.api.get(z.array(Role), `/guilds/${guild}/roles`);
  }

  private async server(guild: string): Promise<Server> {
    const known = this.servers.get(guild);
    if (known) return known;
    const server = {
      roles: await this.roles(guild),
      ownRoles: (await this.api.get(Member, `/guilds/${guild}/members/${this.bot}`)).roles,
      channels: await this.api.get(readable(Channel), `/guilds/${guild}/channels`),
    };
    for (const channel of server.channels) this.noteChannel({ ...channel, guild_id: guild });
    this.servers.set(guild, server);
    return server;
  }
}
