import { extname } from 'node:path';
import { MessageType } from 'discord.js';
import { z } from 'zod';
import type { App, ChatMessage, Content, Enclosure, FileLink } from '#libs/conversations';
import { readable } from '../wire.js';
import type { DiscordDirectory, Spot } from './directory.js';
import { Snowflake } from './ids.js';
import { type DiscordPeople, Member, nameOf, User } from './people.js';

/** The other types are what Discord itself notes in a channel. */
const SPOKEN: number[] = [MessageType.Default, MessageType.Reply];
const REPLY: number = MessageType.Reply;
const TOKEN = /<(@[!&]?|#)(\d+)>|<a?(:\w+:)\d+>/g;

const Time = z.iso.datetime({ offset: true }).transform((time) => new Date(time));

const Attachment = z.object({
  id: Snowflake,
  filename: z.string(),
  title: z.string().nullish(),
  size: z.number().optional(),
  url: z.string(),
});

const Embed = z.object({
  type: z.string().default('rich'),
  title: z.string().optional(),
  description: z.string().optional(),
  fields: readable(z.object({ name: z.string(), value: z.string() })),
  footer: z.object({ text: z.string() }).optional(),
});

/** All that a forwarded message keeps. */
const Body = z.object({
  content: z.string().default(''),
  mentions: readable(User.extend({ member: Member.nullish() })),
  mention_roles: readable(Snowflake),
  attachments: readable(Attachment),
  embeds: readable(Embed),
  sticker_items: readable(z.object({})),
});
type Body = z.infer<typeof Body>;

export const DiscordMessage = Body.extend({
  id: Snowflake,
  channel_id: Snowflake,
  type: z.number().default(0),
  author: User,
  member: Member.nullish(),
  webhook_id: z.string().nullish(),
  timestamp: Time,
  edited_timestamp: Time.nullish(),
  mention_everyone: z.boolean().default(false),
  poll: z.object({}).nullish(),
  message_reference: z.object({ message_id: Snowflake.optional() }).nullish(),
  referenced_message: Body.extend({ id: Snowflake, author: User }).nullish().catch(undefined),
  message_snapshots: readable(z.object({ message: Body })),
});
export type DiscordMessage = z.infer<typeof DiscordMessage>;

/** It holds no address, as a file's address expires. */
export const FileSource = z.object({ channel: Snowflake, message: Snowflake, attachment: Snowflake });

export function attachmentsOf({ attachments, message_snapshots }: DiscordMessage): Body['attachments'] {
  return [...attachments, ...message_snapshots.flatMap(({ message }) => message.attachments)];
}

/** Discord strips a file's name down to ASCII, and keeps what it was as the title. */
function linksOf(channel: string, message: string, attachments: Body['attachments']): FileLink[] {
  return attachments.map(({ id, filename, title, size }) => {
    const source: z.infer<typeof FileSource> = { channel, message, attachment: id };
    const ending = extname(filename);
    const name = title ? title + (title.endsWith(ending) ? '' : ending) : filename;
    return { name, size, source: JSON.stringify(source) };
  });
}

/** With what alerting bots post, and without link previews. */
function textOf({ content, embeds }: Body): string {
  const posted = embeds
    .filter(({ type }) => type === 'rich')
    .flatMap(({ title, description, fields, footer }) => [
      title,
      description,
      ...fields.map(({ name, value }) => `${name}: ${value}`),
      footer?.text,
    ]);
  return [content, ...posted].filter(Boolean).join('\n');
}

/** Puts Discord's messages into Workmate's terms. */
export class MessageReader {
  constructor(
    private readonly app: App,
    private readonly directory: DiscordDirectory,
    private readonly people: DiscordPeople,
  ) {}

  /** Undefined for what nobody said. */
  async read(message: DiscordMessage, { chat, thread, room, guild }: Spot): Promise<ChatMessage | undefined> {
    const { author, member, content, mentions, mention_roles, referenced_message: quote } = message;
    if (!SPOKEN.includes(message.type)) return undefined;
    const role = guild && mention_roles.length > 0 ? await this.directory.managedRole(guild) : undefined;
    const isBot = (id: string): boolean => id === this.app.ids.user || id === role;
    const mentioned = [...mentions.map(({ id }) => id), ...mention_roles];
    const repliesTo = message.type === REPLY ? message.message_reference?.message_id : undefined;
    return {
      id: message.id,
      chat,
      thread,
      room,
      sentAt: message.timestamp,
      author: {
        keys: this.people.keysOf(author.id, guild),
        kind: isBot(author.id) ? 'self' : author.bot || message.webhook_id ? 'bot' : 'person',
        name: nameOf(author, member),
        company: this.people.companyOf(guild, member),
      },
      content: this.contentOf(message, (body) => this.decoded(textOf(body), body, isBot, `@${this.app.name}`)),
      words: this.decoded(content, message, isBot, '').trim(),
      mentions: {
        // A reply lists whom it answers among its mentions, though its text has none.
        bot: mentioned.some((id) => isBot(id) && content.includes(`${id}>`)),
        others: mentioned.some((id) => !isBot(id)),
        everyone: message.mention_everyone,
      },
      repliesTo: quote && isBot(quote.author.id) ? true : (repliesTo ?? thread ?? undefined),
    };
  }

  private contentOf(message: DiscordMessage, read: (body: Body) => string): Content {
    const { id, channel_id: channel, referenced_message: quote } = message;
    // Discord does not tell who wrote what is forwarded.
    const enclosures = message.message_snapshots.map((each): Enclosure => ({
      kind: 'forwarded',
      author: 'Someone',
      text: read(each.message),
    }));
    const text = read(message);
    const files = linksOf(channel, id, attachmentsOf(message));
    const isEmpty = !text.trim() && files.length === 0 && enclosures.length === 0;
    if (message.type === REPLY) {
      const author = quote ? nameOf(quote.author) : 'Someone';
      enclosures.unshift({ kind: 'quoted', author, text: quote ? read(quote) : '[recalled or unreadable]' });
      if (quote) files.push(...linksOf(channel, quote.id, quote.attachments));
    }
    return {
      text,
      ...(files.length > 0 && { files }),
      ...(enclosures.length > 0 && { enclosures }),
      ...(isEmpty && { unreadable: message.sticker_items.length > 0 ? 'sticker' : message.poll ? 'poll' : 'empty' }),
    };
  }

  /** Discord's tokens as people read them. */
  private decoded(text: string, { mentions }: Body, isBot: (id: string) => boolean, bot: string): string {
    return text.replace(TOKEN, (_written, mark: string | undefined, id: string, emoji: string) => {
      if (!mark) return emoji;
      if (mark === '#') return `#${this.directory.knownName(id) ?? id}`;
      if (isBot(id)) return bot;
      const person = mentions.find((each) => each.id === id);
      return `@${person ? nameOf(person, person.member) : id}`;
    });
  }
}
