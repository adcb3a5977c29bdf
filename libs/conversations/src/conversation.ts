import { v7 as newId } from 'uuid';
import { notFound, storableKey, storableText } from '#libs/foundation';
import type { TenantTx } from '#libs/tenancy';
import type { Language } from './language.js';
import type { OwnSettings } from './room-settings.js';

export type RoomKind = 'direct' | 'group';

/** One bot in one room: a direct chat, a group, or a thread of either. */
export interface Conversation {
  id: string;
  botId: string;
  kind: RoomKind;
  /** Whose direct chat it is. */
  memberId: string | null;
  /** Null in the built-in channel. */
  channelId: string | null;
  /** The platform's id for the direct chat or group. */
  chat: string | null;
  /** The platform's id for the message that the thread starts from. */
  thread: string | null;
  /** The room that a thread is in, whose settings it follows. */
  parentId: string | null;
  /** Set for a side conversation: the one whose people it works for. */
  homeId: string | null;
  /** A thread has been given its root, and what was said before the bot came. */
  isOpened: boolean;
  name: string | null;
  settings: OwnSettings;
  /** What people last wrote to the bot in. */
  language: Language | null;
  /** A direct chat of the built-in channel that treats work as one on a platform does. */
  holdsWork: boolean;
  /** Its private work lands without being asked. */
  savesAlways: boolean;
  /** It stays set when the files are gone, as the session may still hold what was in them. */
  hasTakenFiles: boolean;
  /** What the platform last said of a group. Null until it has been asked. */
  isPrivate: boolean | null;
  /** What is said in the group from then on may be remembered beyond it. */
  sharedSince: Date | null;
  /** What its processes run as. */
  uid: number;
}

/** Names a conversation, and holds what is needed to begin it. */
export interface Address
  extends
    Pick<Conversation, 'botId' | 'kind'>,
    Partial<Pick<Conversation, 'memberId' | 'channelId' | 'chat' | 'thread' | 'parentId' | 'homeId' | 'name'>> {
  key: string;
}

/** A room of the built-in channel, as its caller names it. */
export interface BuiltInRoom {
  kind: RoomKind;
  room: string;
  memberId: string;
  /** The person in another chat system for whom the member speaks. */
  bridgedAuthorId?: string | undefined;
}

export const CONVERSATION_COLUMNS = `id, bot_id as "botId", kind, member_id as "memberId", channel_id as "channelId", chat, thread,
  parent_id as "parentId", home_id as "homeId", is_opened as "isOpened", name, settings, language, uid, saves_always as "savesAlways",
  holds_work as "holdsWork",
  has_taken_files as "hasTakenFiles", is_private as "isPrivate", shared_since as "sharedSince"`;

/** A group's key is shared by the company. A direct chat's is its person's own, so guessing it opens nothing. */
export function builtInAddress(botId: string, { kind, room, memberId, bridgedAuthorId }: BuiltInRoom): Address {
  return kind === 'group'
    ? { botId, kind, key: storableKey(kind, room), name: storableText(room) }
    : { botId, kind, key: storableKey(kind, room, memberId, bridgedAuthorId ?? null), memberId };
}

/** The caller's own key, out of that of a built-in address. */
export const roomKeyIn = (key: string): string => (JSON.parse(key) as string[])[1] ?? '';

export function chatAddress(channel: { id: string; botId: string }, kind: RoomKind, chat: string): Address {
  return { botId: channel.botId, kind, key: storableKey(channel.id, chat), channelId: channel.id, chat };
}

export function threadAddress({ id, botId, kind, memberId, channelId, chat }: Conversation, thread: string): Address {
  return { botId, kind, key: storableKey(channelId, chat, thread), memberId, channelId, chat, thread, parentId: id };
}

export async function findConversation(tx: TenantTx, { botId, key }: Address): Promise<Conversation | undefined> {
  const sql = `select ${CONVERSATION_COLUMNS} from conversation where bot_id = $1 and room = $2`;
  return (await tx.rows<Conversation>(sql, [botId, key]))[0];
}

/** Makes it if it is new, and locks it, so that its triggers and commands are taken in one at a time. */
export async function enterConversation(tx: TenantTx, address: Address): Promise<Conversation> {
  const { botId, key, kind, memberId, channelId, chat, thread, parentId, homeId, name } = address;
  const [known] = await tx.rows<Conversation>(
    `select ${CONVERSATION_COLUMNS} from conversation where bot_id = $1 and room = $2 for no key update`,
    [botId, key],
  );
  if (known) return known;
  const [made] = await tx.rows<Conversation>(
    `insert into conversation (id, bot_id, room, kind, member_id, channel_id, chat, thread, parent_id, name, home_id)
     values ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11) on conflict do nothing returning ${CONVERSATION_COLUMNS}`,
    [newId(), botId, key, kind, memberId, channelId, chat, thread, parentId, name, homeId],
  );
  return made ?? enterConversation(tx, address);
}

export async function conversationById(tx: TenantTx, id: string): Promise<Conversation> {
  const sql = `select ${CONVERSATION_COLUMNS} from conversation where id = $1`;
  const [conversation] = await tx.rows<Conversation>(sql, [id]);
  if (!conversation) throw notFound('conversation');
  return conversation;
}

/** As {@link enterConversation} does. Whoever also locks one of its turns does this first. */
export async function lockConversation(tx: TenantTx, id: string): Promise<Conversation> {
  const [, conversation] = await Promise.all([
    tx.rows('select from conversation where id = $1 for no key update', [id]),
    conversationById(tx, id),
  ]);
  return conversation;
}

/** The direct chat or group that it is, or is a thread of. */
export function roomOf(tx: TenantTx, conversation: Conversation): Promise<Conversation> {
  return conversation.parentId ? conversationById(tx, conversation.parentId) : Promise.resolve(conversation);
}

/** Outside a turn's own transaction: the inbox locks a conversation first, and then its turn. */
export async function markTakenFiles(tx: TenantTx, id: string): Promise<void> {
  await tx.rows('update conversation set has_taken_files = true where id = $1', [id]);
}

/** Whether work can wait in it to be saved. From the terminal and the API it lands at once. */
export function keepsWorkPrivate({ channelId, holdsWork }: Conversation): boolean {
  return channelId !== null || holdsWork;
}

/** Its id, and those of its threads. */
export async function withThreads(tx: TenantTx, id: string): Promise<string[]> {
  const rows = await tx.rows<{ id: string }>('select id from conversation where id = $1 or parent_id = $1', [id]);
  return rows.map((row) => row.id);
}

/** A thread follows its room until it is set itself. Groups start quiet. */
export async function isQuiet(tx: TenantTx, id: string): Promise<boolean> {
  const sql = `select from conversation c where id = $1
    and coalesce(is_quiet, (select is_quiet from conversation where id = c.parent_id), kind = 'group')`;
  return (await tx.rows(sql, [id])).length > 0;
}

export async function setQuiet(tx: TenantTx, id: string, quiet: boolean): Promise<void> {
  await tx.rows('update conversation set is_quiet = $2 where id = $1', [id, quiet]);
}

/** Ending it in a room ends it in the room's threads too. */
export async function setSavesAlways(tx: TenantTx, id: string, savesAlways: boolean): Promise<void> {
  await tx.rows(
    'update conversation set saves_always = $2 where id = $1 or (parent_id = $1 and saves_always and not $2)',
    [id, savesAlways],
  );
}

export async function nameRoom(tx: TenantTx, id: string, name: string): Promise<void> {
  await tx.rows('update conversation set name = $2 where id = $1 and name is distinct from $2', [
    id,
    storableText(name),
  ]);
}
