import type { Bot } from '#libs/bots';
import { authorKeyOf, type Conversation } from '#libs/conversations';
import { Actor, type Member } from '#libs/identity';
import type { Limits, Owners, Scope } from './entry.js';

/** `on_wish`: only what the person has asked, in so many words, to have remembered for others. */
export type Right = 'free' | 'on_wish' | 'none';
export type Rights = Record<Scope, Right>;

/** Where something is said, and by whom. */
export interface Setting {
  bot: Bot;
  conversation: Pick<Conversation, 'id' | 'kind' | 'parentId'>;
  authorKey: string;
  hasOutsiders: boolean;
}

/** The scopes that are shown there. What colleagues have said is not for people from outside. */
export function ownersIn({
  bot,
  conversation,
  authorKey,
  hasOutsiders,
}: Omit<Setting, 'bot'> & { bot: Pick<Bot, 'id'> }): Owners {
  return {
    ...(!hasOutsiders && { team: '', bot: bot.id }),
    ...(conversation.kind === 'direct' ? { person: authorKey } : { room: conversation.parentId ?? conversation.id }),
  };
}

/** Someone for whom an admin bridges another chat system has none of that admin's say. */
export function speakerOf(tenantId: string, member: Member, authorKey: string): Actor {
  const isThemselves = authorKey === authorKeyOf(member.id) && member.status !== 'removed';
  return new Actor(tenantId, isThemselves ? member : Object.assign(structuredClone(member), { role: 'member' }));
}

/** `room` is the group or direct chat, where the conversation is one of its threads. */
export function rightsIn(
  { bot, hasOutsiders }: Setting,
  room: Pick<Conversation, 'kind' | 'channelId' | 'isPrivate' | 'sharedSince'>,
  speaker: Actor,
  saidAt: Date,
  { teamLearns }: Pick<Limits, 'teamLearns'>,
): Rights {
  const isGroup = room.kind === 'group';
  // A group of the built-in channel can be read by everyone who may use its bot.
  const isPublic = isGroup && (!room.channelId || room.isPrivate === false);
  const isShared = isGroup && room.sharedSince !== null && room.sharedSince <= saidAt;
  const right = (isFree: boolean, mayWish: boolean): Right =>
    hasOutsiders ? 'none' : isFree ? 'free' : mayWish ? 'on_wish' : 'none';
  return {
    team: right(teamLearns && isPublic && (bot.openToAll || !!room.channelId), speaker.can('update', 'Company', {})),
    bot: right(isPublic || isShared, speaker.can('update', 'Bot', bot)),
    room: isGroup ? 'free' : 'none',
    person: isGroup ? 'none' : 'free',
  };
}
