import { z } from 'zod';
import { type Chat, type ChatEvent, type ChatMessage, patiently, unlessGone } from '#libs/conversations';
import { readable } from '../wire.js';
import type { DiscordApi } from './api.js';
import { Channel, type DiscordDirectory, type Spot, spotOf } from './directory.js';
import { compareIds, firstIdAt, Snowflake } from './ids.js';
import { DiscordMessage, type MessageReader } from './messages.js';

const PAGE = 100;
const MOST_PAGES = 100;
const THREADS_FRESH_MS = 60_000;

const Page = z.array(z.looseObject({ id: Snowflake }));
const Messages = readable(DiscordMessage);
const Threads = z.object({ threads: readable(Channel) });

/** Without the permission to read a channel's history, Discord answers as if it were empty. */
export class DiscordHistory {
  private readonly active = new Map<string, { threads: Channel[]; at: number }>();

  constructor(
    private readonly api: DiscordApi,
    private readonly directory: DiscordDirectory,
    private readonly reader: MessageReader,
  ) {}

  /** Discord lists no direct chats. */
  async chats(signal: AbortSignal): Promise<Chat[]> {
    this.active.clear();
    const chats: Chat[] = [];
    for (const guild of this.directory.guilds) {
      chats.push(...((await patiently(() => this.directory.rooms(guild), signal).catch(unlessGone)) ?? []));
      for (const { chat, thread, room, name } of (await this.activeThreads(guild, signal)).map(spotOf))
        if (chat === thread) chats.push({ chat, room, name });
    }
    return chats;
  }

  async since({ chat, room }: Chat, known: string[], since: Date, signal: AbortSignal): Promise<ChatEvent[]> {
    const spot = await this.spot({ chat, room }, signal);
    const after = firstIdAt(since);
    const threads = new Set(known);
    for (const thread of spot.guild ? await this.activeThreads(spot.guild, signal) : []) {
      const isQuiet = thread.last_message_id && compareIds(thread.last_message_id, after) < 0;
      if (spotOf(thread).chat === chat && !isQuiet) threads.add(thread.id);
    }
    threads.delete(chat);
    const found: [DiscordMessage, Spot][] = [];
    const places = [
      ...(spot.isForum ? [] : [spot]),
      ...[...threads].map((id) => ({ ...spot, channel: id, thread: id })),
    ];
    for (const place of places)
      for (const message of (await this.after(place.channel, after, signal).catch(unlessGone)) ?? [])
        found.push([message, place]);

    const events: ChatEvent[] = [];
    for (const [raw, place] of found.sort(([a], [b]) => compareIds(a.id, b.id))) {
      const message = await patiently(() => this.reader.read(raw, place), signal);
      if (message) events.push({ type: 'message', message });
      if (message && raw.edited_timestamp) events.push({ type: 'edit', message, at: raw.edited_timestamp });
    }
    return events;
  }

  async thread(chat: Chat, root: string, signal: AbortSignal): Promise<ChatMessage[]> {
    const spot = await this.spot(chat, signal);
    const inThread = { ...spot, channel: root, thread: root };
    // A forum's post begins inside its thread.
    const home = spot.isForum ? inThread : spot;
    const first = await patiently(() => this.message(home.channel, root), signal).catch(unlessGone);
    const replies = (await patiently(() => this.newest(root, PAGE), signal).catch(unlessGone)) ?? [];
    const messages = first ? [await this.reader.read(first, home)] : [];
    for (const reply of replies) if (reply.id !== root) messages.push(await this.reader.read(reply, inThread));
    return messages.filter((message) => message !== undefined);
  }

  async message(channel: string, id: string): Promise<DiscordMessage | undefined> {
    const page = await this.page(channel, { after: String(BigInt(id) - 1n), limit: '1' });
    return Messages.parse(page).find((message) => message.id === id);
  }

  /** Oldest first. */
  async newest(channel: string, limit: number): Promise<DiscordMessage[]> {
    return Messages.parse(await this.page(channel, { limit: String(limit) }));
  }

  /** Oldest first. With no `signal`, no call is repeated. */
  async after(channel: string, id: string, signal?: AbortSignal): Promise<DiscordMessage[]> {
    const messages: DiscordMessage[] = [];
    for (let pages = 0, after = id; pages < MOST_PAGES; pages++) {
      const query = { after, limit: String(PAGE) };
      const page = await (signal ? patiently(() => this.page(channel, query), signal) : this.page(channel, query));
      messages.push(...Messages.parse(page));
      const last = page.at(PAGE - 1);
      if (!last) break;
      after = last.id;
    }
    return messages;
  }

  private async page(channel: string, query: Record<string, string>): Promise<z.infer<typeof Page>> {
    return (await this.api.get(Page, `/channels/${channel}/messages`, query)).sort((a, b) => compareIds(a.id, b.id));
  }

  private async spot({ chat, room }: Chat, signal: AbortSignal): Promise<Spot> {
    if (room === 'direct') return { channel: chat, chat, thread: null, room, guild: undefined };
    return patiently(() => this.directory.spot(chat), signal);
  }

  /** One list serves all the channels of a server, for one round of catching up. */
  private async activeThreads(guild: string, signal: AbortSignal): Promise<Channel[]> {
    if (!this.directory.guilds.includes(guild)) return [];
    const known = this.active.get(guild);
    if (known && Date.now() - known.at < THREADS_FRESH_MS) return known.threads;
    const list = (): Promise<z.infer<typeof Threads>> => this.api.get(Threads, `/guilds/${guild}/threads/active`);
    const listed = await patiently(list, signal).catch(unlessGone);
    const threads = listed?.threads.map((thread) => ({ ...thread, guild_id: guild })) ?? [];
    this.active.set(guild, { threads, at: Date.now() });
    return threads;
  }
}
