import { z } from 'zod';
import type { App, ChatMessage, Content, RoomKind } from '#libs/conversations';
import { sha256 } from '#libs/foundation';
import { PlatformId, readable } from '../wire.js';
import { readContent } from './content.js';

export const Milliseconds = z.coerce.number().int().min(0).max(1e13);

/** Feishu leaves a field out, or empty. */
const optionalId = PlatformId.optional().catch(undefined);

const Common = z.object({
  message_id: PlatformId,
  root_id: optionalId,
  parent_id: optionalId,
  thread_id: optionalId,
  create_time: Milliseconds,
});

/** A message as the API lists it. */
export const Item = Common.extend({
  msg_type: z.string().max(50),
  body: z.object({ content: z.string().default('') }).default({ content: '' }),
  sender: z.object({
    id: z.string().max(128).default(''),
    sender_type: z.string().default(''),
    tenant_key: z.string().optional(),
  }),
  mentions: readable(z.object({ key: z.string(), id: z.string(), name: z.string().default('') })),
  upper_message_id: optionalId,
  deleted: z.boolean().default(false),
  updated: z.boolean().default(false),
  update_time: Milliseconds.optional().catch(undefined),
});
export type Item = z.infer<typeof Item>;

/** A message as an event brings it. */
export const Received = z
  .object({
    sender: z.object({
      sender_id: z.object({ open_id: optionalId, union_id: optionalId }),
      sender_type: z.string(),
      tenant_key: z.string().optional(),
    }),
    message: Common.extend({
      chat_id: PlatformId,
      chat_type: z.string(),
      message_type: z.string().regex(/^\w{1,50}$/),
      content: z.string().default(''),
      mentions: readable(
        z.object({ key: z.string(), id: z.object({ open_id: z.string().default('') }), name: z.string().default('') }),
      ),
    }),
  })
  .transform(({ sender, message: { chat_id, chat_type, message_type, content, mentions, ...common } }) => ({
    chat: chat_id,
    room: (chat_type === 'p2p' ? 'direct' : 'group') as RoomKind,
    unionId: sender.sender_id.union_id,
    item: {
      ...common,
      msg_type: message_type,
      body: { content },
      sender: { id: sender.sender_id.open_id ?? '', sender_type: sender.sender_type, tenant_key: sender.tenant_key },
      mentions: mentions.map(({ key, id, name }) => ({ key, id: id.open_id, name })),
      deleted: false,
      updated: false,
    } satisfies Item,
  }));

/** What a message names, but does not hold. */
export const Deferred = z.object({ quoted: z.string().optional(), bundle: z.string().optional() });

const PLACEHOLDER = /@_user_\d+|@_all/g;

export const personKey = (id: string): string => `feishu:${id}`;

/** Someone's ids in an event, as the keys that their messages have. */
export const PersonKeys = z
  .object({ open_id: PlatformId, union_id: optionalId })
  .transform(({ open_id, union_id }) => [open_id, ...(union_id ? [union_id] : [])].map(personKey));

export function isOwn({ id }: { id: string }, app: App): boolean {
  return id === app.ids.bot || id === app.ids.app;
}

/** In one pass, as `@_user_1` is the start of `@_user_10`. */
function withNames(text: string, nameOf: (placeholder: string) => string | undefined): string {
  return text.replace(PLACEHOLDER, (placeholder) =>
    placeholder === '@_all' ? '@all' : (nameOf(placeholder) ?? placeholder),
  );
}

function rawContentOf({ msg_type, body, message_id }: Item): Content {
  return msg_type === 'merge_forward'
    ? { text: '[forwarded messages]' }
    : readContent(msg_type, body.content, message_id);
}

export function contentOf(item: Item, raw = rawContentOf(item)): Content {
  const names = new Map(item.mentions.map(({ key, name }) => [key, `@${name}`]));
  return { ...raw, text: withNames(raw.text, (key) => names.get(key)) };
}

/** Undefined for Feishu's own notes in a chat. */
export function chatMessageOf(
  item: Item,
  { chat, room, unionId }: { chat: string; room: RoomKind; unionId?: string | undefined },
  app: App,
): ChatMessage | undefined {
  const { message_id: id, root_id, parent_id, thread_id, sender, mentions } = item;
  if (item.msg_type === 'system' || !sender.id) return undefined;
  const raw = rawContentOf(item);
  const content = contentOf(item, raw);
  // Only `thread_id` means a thread. Without it, a parent is a quote in the main chat.
  const deferred: z.infer<typeof Deferred> = {
    quoted: thread_id ? undefined : parent_id,
    bundle: item.msg_type === 'merge_forward' ? id : undefined,
  };
  const named = mentions.filter(({ key }) => key !== '@_all');
  const shown = new Map(named.map((mention) => [mention.key, isOwn(mention, app) ? '' : `@${mention.name}`]));
  const fileKeys = raw.files?.map(({ source }) => source.replace(id, ''));
  return {
    id,
    chat,
    thread: thread_id ? (root_id ?? id) : null,
    fingerprint: deferred.bundle
      ? undefined
      : sha256(JSON.stringify([sender.id, chat, item.create_time, content.text, fileKeys])),
    room,
    sentAt: new Date(item.create_time),
    author: {
      keys: [sender.id, ...(unionId ? [unionId] : [])].map(personKey),
      kind: isOwn(sender, app) ? 'self' : sender.sender_type === 'user' ? 'person' : 'bot',
      company: sender.tenant_key,
    },
    content: deferred.quoted || deferred.bundle ? { ...content, deferred: JSON.stringify(deferred) } : content,
    words: withNames(raw.text, (key) => shown.get(key)).trim(),
    mentions: {
      bot: named.some((mention) => isOwn(mention, app)),
      others: named.some((mention) => !isOwn(mention, app)),
      everyone: raw.text.includes('@_all') || named.length < mentions.length,
    },
    repliesTo: parent_id,
  };
}
