import { Injectable } from '@nestjs/common';
import { type Bot, botById } from '#libs/bots';
import {
  addMessage,
  type Cause,
  type Content,
  type Conversation,
  conversationById,
  hasOutsiders,
  type Language,
  mayUse,
  type RoomSettings,
  settingsIn,
  TurnPort,
} from '#libs/conversations';
import { Refusal, storableKey } from '#libs/foundation';
import { Actor, type Member, memberById } from '#libs/identity';
import { speakerOf } from '#libs/memory';
import { isSuspended, type TenantTx } from '#libs/tenancy';
import { WORDS } from './words.js';

/** The person in whose name a turn runs. */
export interface Principal {
  requesterId: string;
  authorKey: string;
  language: Language;
}

/** Proof that they may have this bot work in this conversation, as things stand now. */
export interface Warrant extends Principal {
  bot: Bot;
  conversation: Conversation;
  settings: RoomSettings;
  member: Member;
}

export interface Summoning {
  cause: Cause;
  /** Without it, the words are the person's own. */
  speaker?: Pick<Bot, 'id' | 'settings'>;
  content: Content;
  senderKey?: string | undefined;
  replyTo?: string | undefined;
  floor?: string | undefined;
}

export const botAuthor = ({
  id,
  settings,
}: Pick<Bot, 'id' | 'settings'>): { authorKey: string; authorName: string } => ({
  authorKey: storableKey('bot', id),
  authorName: `${settings.name} (bot)`,
});

/** With no more rights than they have when they speak for themselves. */
export async function actorOf(tx: TenantTx, { requesterId, authorKey }: Omit<Principal, 'language'>): Promise<Actor> {
  return speakerOf(tx.tenantId, await memberById(tx, requesterId), authorKey);
}

/** A refusal is returned and not thrown, as most callers have to go on with it. */
export async function warrantFor(
  tx: TenantTx,
  principal: Principal,
  conversation: Conversation,
): Promise<Warrant | Refusal> {
  const [{ member }, bot, settings, suspended] = await Promise.all([
    actorOf(tx, principal),
    botById(tx, conversation.botId),
    settingsIn(tx, conversation),
    isSuspended(tx),
  ]);
  const refusal = (why: keyof typeof WORDS.en.obstacle): Refusal =>
    new Refusal('forbidden', why, WORDS[principal.language].obstacle[why]);
  if (suspended) return refusal('suspended');
  if (bot.isRetired) return refusal('bot_retired');
  if (!settings || (conversation.kind === 'group' && settings.attention === 'off')) return refusal('room_closed');
  const host = conversation.homeId ? await botById(tx, (await conversationById(tx, conversation.homeId)).botId) : bot;
  // A guest is let in to the bot that is in their room, and to none behind it.
  const isAllowed =
    mayUse(tx.tenantId, member, host, settings) &&
    (host.id === bot.id || new Actor(tx.tenantId, member).can('use', 'Bot', bot));
  if (member.status === 'removed' || !isAllowed) return refusal('forbidden');
  return { ...principal, bot, conversation, settings, member };
}

/** Starts the turns that no person has just asked for. */
@Injectable()
export class Summons {
  constructor(private readonly turns: TurnPort) {}

  /** The warrant's conversation is locked. */
  async start(tx: TenantTx, warrant: Warrant, summoning: Summoning): Promise<{ turnId: string; messageId: string }> {
    const { bot, conversation, settings, member, authorKey, language } = warrant;
    const { cause, speaker, content, senderKey, replyTo, floor } = summoning;
    const turnId = await this.turns.turnFor(tx, bot, {
      conversationId: conversation.id,
      requesterId: member.id,
      authorKey,
      length: content.text.length,
      terms: {
        language,
        isAddressed: true,
        maxMessages: settings.maxMessages,
        maxTokens: settings.maxTokens,
        hasOutsiders: hasOutsiders(conversation, settings, member),
        replyTo,
        floor,
        cause,
      },
    });
    const author = speaker ? botAuthor(speaker) : { authorKey, authorName: member.name, memberId: member.id };
    const messageId = addMessage(tx, {
      conversationId: conversation.id,
      kind: 'trigger',
      ...author,
      content,
      senderKey,
      turnId,
      sentAt: new Date(),
    });
    return { turnId, messageId };
  }
}
