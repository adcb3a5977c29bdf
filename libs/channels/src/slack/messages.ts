import { z } from 'zod';
import type { App, Chat, ChatMessage, Content, Enclosure, FileLink } from '#libs/conversations';
import { PlatformId, readable } from '../wire.js';
import { Block, wordsOfBlock } from './blocks.js';

/** An id, though it looks like a number. */
export const Timestamp = z.string().regex(/^\d{1,10}\.\d{1,6}$/);

const File = z.object({
  id: z.string(),
  name: z.string().nullish(),
  size: z.number().optional(),
  mimetype: z.string().optional(),
  url_private_download: z.string().optional(),
});

/** Shared messages, link previews and what alerting bots post. */
const Attachment = z.object({
  is_share: z.boolean().optional(),
  is_msg_unfurl: z.boolean().optional(),
  author_name: z.string().optional(),
  title: z.string().optional(),
  text: z.string().optional(),
  fallback: z.string().optional(),
  pretext: z.string().optional(),
  fields: readable(z.object({ title: z.string().default(''), value: z.string().default('') })),
  blocks: readable(Block),
  files: readable(File),
});

export const SlackMessage = z.object({
  ts: Timestamp,
  thread_ts: Timestamp.optional(),
  subtype: z.string().optional(),
  user: PlatformId.optional(),
  bot_id: PlatformId.nullish(),
  username: z.string().optional(),
  bot_profile: z.object({ name: z.string().optional() }).nullish(),
  team: z.string().optional(),
  user_team: z.string().optional(),
  parent_user_id: z.string().optional(),
  text: z.string().default(''),
  files: readable(File),
  blocks: readable(Block),
  attachments: readable(Attachment),
  edited: z.object({ ts: Timestamp }).optional(),
  latest_reply: Timestamp.optional(),
  reply_users: z.array(z.string()).optional(),
  metadata: z.object({ event_payload: z.object({ key: z.unknown().optional() }).optional() }).optional(),
});
export type SlackMessage = z.infer<typeof SlackMessage>;

export const FileSource = z.object({ id: z.string(), url: z.string().optional(), type: z.string().optional() });

const SPOKEN = new Set([undefined, 'file_share', 'thread_broadcast', 'me_message', 'bot_message']);
/** What Slack itself notes in a channel. Some of it names the bot, and none of it is said to anyone. */
const HOUSEKEEPING =
  /^(channel_|group_|message_|bot_|pinned_|unpinned_|reminder_|huddle_|sh_|app_|ekm_|assistant_|tombstone|joiner_|tabbed_|slackbot_)/;
const SLACKBOT = 'USLACKBOT';

const PERSON = /<@(\w+)(?:\|[^<>]*)?>/g;

export function timeOf(ts: string): Date {
  const [seconds = '', fraction = ''] = ts.split('.');
  return new Date(Number(seconds) * 1000 + Number(fraction.padEnd(3, '0').slice(0, 3)));
}

export const timestampOf = (time: Date): string => (time.getTime() / 1000).toFixed(6);

export function peopleIn(text: string): string[] {
  return Array.from(text.matchAll(PERSON), ([, id = '']) => id);
}

/** Slack's markup as people read it. */
function decoded(text: string, nameOf: (id: string) => string): string {
  return text
    .replace(/<([^<>|]+)(?:\|([^<>]*))?>/g, (_written, target: string, label: string | undefined) => {
      if (target.startsWith('@')) return nameOf(target.slice(1));
      if (target.startsWith('#')) return `#${label || target.slice(1)}`;
      if (target.startsWith('!'))
        return /^!(here|channel|everyone)$/.test(target) ? `@${target.slice(1)}` : (label ?? `@${target.slice(1)}`);
      return !label || [target, target.replace(/^\w+:(\/\/)?/, '')].includes(label)
        ? (label ?? target)
        : `[${label}](${target})`;
    })
    .replace(/&(lt|gt|amp);/g, (_entity, name: 'lt' | 'gt' | 'amp') => ({ lt: '<', gt: '>', amp: '&' })[name]);
}

function linkOf({ id, name, size, mimetype, url_private_download }: z.infer<typeof File>): FileLink {
  const source: z.infer<typeof FileSource> = { id, url: url_private_download, type: mimetype };
  return { name: name ?? id, size, source: JSON.stringify(source) };
}

/** A person's blocks only repeat the text, but for the cells of a spreadsheet that they have pasted. */
function tablesOf({ blocks, attachments }: SlackMessage): string[] {
  return [...blocks, ...attachments.flatMap((each) => each.blocks)]
    .filter(({ type }) => type === 'table')
    .map(wordsOfBlock);
}

/** Where a bot's message has blocks, its text is only what a notification shows. */
function postedByBot({ text, blocks, attachments }: SlackMessage): (string | undefined)[] {
  const isOnlyText = blocks.every(({ type }) => type === 'rich_text');
  return [
    (isOnlyText && text) || blocks.map(wordsOfBlock).join('\n') || text,
    ...attachments.flatMap((each) => [
      each.pretext,
      each.title,
      each.text ?? (each.blocks.map(wordsOfBlock).join('\n') || each.fallback),
      ...each.fields.map(({ title, value }) => `${title}: ${value}`),
    ]),
  ];
}

/** `names` holds the names of those who are mentioned. Without it, the content is left to be completed if there are any. */
export function contentOf(message: SlackMessage, app: App, names?: Map<string, string>): Content {
  const unnamed = new Set<string>();
  const read = (text: string): string =>
    decoded(text, (id) => {
      if (!names && id !== app.ids.user) unnamed.add(id);
      return `@${id === app.ids.user ? app.name : (names?.get(id) ?? id)}`;
    });
  const shared = message.attachments.filter((each) => each.is_share || each.is_msg_unfurl);
  const enclosures = shared.map((each): Enclosure => ({
    kind: 'forwarded',
    author: each.author_name ?? 'Someone',
    text: read(each.text ?? each.fallback ?? ''),
  }));
  const text = read(
    (message.bot_id ? postedByBot(message) : [message.text, ...tablesOf(message)]).filter(Boolean).join('\n'),
  );
  const files = [...message.files, ...shared.flatMap((each) => each.files)].map(linkOf);
  const isEmpty = !text.trim() && files.length === 0 && enclosures.length === 0;
  return {
    text,
    ...(files.length > 0 && { files }),
    ...(enclosures.length > 0 && { enclosures }),
    ...((isEmpty || !SPOKEN.has(message.subtype)) && { unreadable: message.subtype ?? 'empty' }),
    ...(unnamed.size > 0 && { deferred: JSON.stringify(message) }),
  };
}

/** Undefined for what nobody said. */
export function chatMessageOf(message: SlackMessage, { chat, room }: Chat, app: App): ChatMessage | undefined {
  const { ts, thread_ts, subtype, user, bot_id, text } = message;
  const author = user ?? bot_id;
  if (!author || (!SPOKEN.has(subtype) && HOUSEKEEPING.test(subtype ?? ''))) return undefined;
  const isSelf = user === app.ids.user || bot_id === app.ids.bot;
  const thread = thread_ts && thread_ts !== ts ? thread_ts : null;
  const people = peopleIn(text);
  return {
    id: ts,
    chat,
    thread,
    room,
    sentAt: timeOf(ts),
    author: {
      keys: [`slack:${author}`],
      kind: isSelf ? 'self' : bot_id || user === SLACKBOT ? 'bot' : 'person',
      name: message.bot_profile?.name ?? message.username,
      company: message.user_team ?? message.team,
    },
    content: contentOf(message, app),
    words: decoded(text, (id) => (id === app.ids.user ? '' : `@${id}`)).trim(),
    mentions: {
      bot: people.some((id) => id === app.ids.user),
      others: people.some((id) => id !== app.ids.user) || text.includes('<!subteam^'),
      everyone: /<!(here|channel|everyone)[|>]/.test(text),
    },
    repliesTo: thread ? message.parent_user_id === app.ids.user || thread : undefined,
  };
}
