import { Injectable } from '@nestjs/common';
import { type Bot, botById } from '#libs/bots';
import { Refusal, shorten, storableKey } from '#libs/foundation';
import { Actor, type Member } from '#libs/identity';
import { isSuspended, type TenantTx } from '#libs/tenancy';
import { type Attention, attentionTo, type Heard, isAddressed } from './attention.js';
import type { Content, Manners } from './channels/port.js';
import { ChatCommands, type CommandCall, type CommandResult, type FoundCommand } from './commands.js';
import { type Conversation, enterConversation, threadAddress } from './conversation.js';
import { type Language, languageOf } from './language.js';
import {
  addMessage,
  findSentBefore,
  hasAskedSince,
  isTooLong,
  MAX_MESSAGE_CHARACTERS,
  type NewMessage,
} from './messages.js';
import { addDelivery } from './outbox/delivery.js';
import type { RoomSettings } from './room-settings.js';
import { type Terms, TurnPort } from './turn-port.js';
import { literally, WORDS } from './words.js';

/** A message from any channel, with all that is known of where it was said and by whom. */
export interface Arrival {
  /** Its text is without the bot's own name. */
  heard: Omit<Heard, 'isCommand'>;
  settings: RoomSettings;
  manners: Manners;
  /** Where it was said. `lock` makes that conversation if it is new. */
  conversation: { id: string | undefined; lock(): Promise<Conversation> };
  bot?: Bot;
  author: { key: string; name: string; member: Member | null };
  content: Content;
  sentAt: Date;
  senderKey: string | undefined;
  platformId?: string;
  /** As in {@link Terms}. */
  floor?: string | undefined;
}

type Said = Pick<Arrival, 'author' | 'content' | 'sentAt' | 'senderKey' | 'settings' | 'platformId' | 'floor'>;

export interface Receipt {
  attention: Attention;
  /** Missing for what is ignored, which is not stored. */
  messageId?: string;
  turnId?: string | undefined;
  /** Workmate's own answer, where no turn was started. */
  reply?: string | undefined;
}

const answerKey = (senderKey: string): string => storableKey('answer', senderKey);

/** What was answered when a message with this key first came. */
export async function earlierReceipt(
  tx: TenantTx,
  conversationId: string,
  senderKey: string,
): Promise<Receipt | undefined> {
  const first = await findSentBefore(tx, conversationId, senderKey);
  if (!first) return undefined;
  if (first.kind === 'trigger') return { messageId: first.id, attention: 'trigger', turnId: first.turnId ?? undefined };
  const answer = await findSentBefore(tx, conversationId, answerKey(senderKey));
  return { messageId: first.id, attention: first.kind === 'observe' ? 'observe' : 'trigger', reply: answer?.text };
}

/** Whoever the room lets in from outside may use the bots that are open to all. */
export function mayUse(tenantId: string, member: Member, bot: Bot, { members }: RoomSettings): boolean {
  const isOnBotsList = new Actor(tenantId, member).can('use', 'Bot', bot) || (member.role === 'guest' && bot.openToAll);
  return isOnBotsList && (members === 'all' || members.includes(member.id));
}

/** Whether someone from outside the company may be reading along. */
export function hasOutsiders({ kind }: Conversation, { outsiders }: RoomSettings, { role }: Member): boolean {
  return role === 'guest' || (kind === 'group' && outsiders);
}

/** Decides what becomes of a message, and stores it with the turn or the answer that follows from it. */
@Injectable()
export class Inbox {
  constructor(
    private readonly commands: ChatCommands,
    private readonly turns: TurnPort,
  ) {}

  async admit(tx: TenantTx, arrival: Arrival): Promise<Receipt> {
    const { settings, author, content } = arrival;
    const call = this.commands.find(arrival.heard.text) ?? (await this.answerIn(tx, arrival));
    const heard = { ...arrival.heard, isCommand: call !== undefined };
    const attention = attentionTo(heard, settings);
    if (attention === 'ignore') return { attention };
    const { member } = author;
    if (attention === 'observe' || !member) return this.observe(tx, arrival);

    const conversation = await arrival.conversation.lock();
    const [bot, language, suspended, isFull] = await Promise.all([
      arrival.bot ?? botById(tx, conversation.botId),
      this.languageFor(tx, conversation, arrival, heard),
      // The API has turned a suspended company away before this.
      conversation.channelId !== null && isSuspended(tx),
      !call && this.turns.isFull(tx),
    ]);
    const words = WORDS[language];
    // Nothing is stored for a program, so it can send the same message again.
    if (isFull && !conversation.channelId) throw new Refusal('too_often', 'too_many_turns', words.tooBusy);
    const answer = (said: string | { secret: string }): Promise<string> =>
      this.answer(tx, conversation, arrival, language, said);

    const obstacle =
      (suspended && words.suspended) ||
      (!mayUse(tx.tenantId, member, bot, settings) && words.notAllowed) ||
      (bot.isRetired && !call && words.retired) ||
      (content.unreadable && words.unreadable(content.unreadable)) ||
      (isTooLong(content.text) && words.tooLong) ||
      (isFull && words.tooBusy);
    if (obstacle) {
      // A sticker in the bot's thread is no question, and needs no lecture.
      const expectsAnswer = isAddressed({ ...heard, followsUp: false }, settings);
      return { ...(await this.observe(tx, arrival)), reply: expectsAnswer ? await answer(obstacle) : undefined };
    }
    const asked = { ...arrival, author: { ...author, member } };
    if (call) {
      const { sentAt, manners } = arrival;
      const who = { member, authorKey: author.key, authorName: author.name };
      const context = { tx, bot, conversation, settings, language, prefix: manners.prefix, sentAt, ...who };
      const result = await this.carryOut(call, context, arrival);
      if (typeof result !== 'string' && 'request' in result)
        return this.request(
          tx,
          bot,
          conversation,
          { ...asked, content: { text: result.request } },
          { language, isAddressed: true },
        );
      const messageId = addMessage(tx, this.asMessage(arrival, conversation.id, 'command'));
      return { attention, messageId, reply: await answer(result) };
    }

    const place = await this.placeOfAnswer(tx, conversation, arrival);
    const receipt = await this.request(tx, bot, place, asked, { language, isAddressed: isAddressed(heard, settings) });
    // The room saw it too, and later threads should; but the room's own session is not to take it up.
    if (place !== conversation)
      addMessage(tx, { ...this.asMessage(arrival, conversation.id, 'observe'), turnId: receipt.turnId });
    return receipt;
  }

  /** Stores a trigger with its turn. `conversation` is locked. */
  async request(
    tx: TenantTx,
    bot: Bot,
    conversation: Conversation,
    said: Said & { author: { member: Member } },
    terms: Pick<Terms, 'language' | 'isAddressed'>,
  ): Promise<Receipt> {
    const { author, content, platformId, settings, floor } = said;
    const turnId = await this.turns.turnFor(tx, bot, {
      conversationId: conversation.id,
      requesterId: author.member.id,
      authorKey: author.key,
      length: content.text.length,
      terms: {
        ...terms,
        maxMessages: settings.maxMessages,
        maxTokens: settings.maxTokens,
        replyTo: platformId,
        floor,
        hasOutsiders: hasOutsiders(conversation, settings, author.member),
      },
      shownIn: conversation.channelId ? conversation : undefined,
    });
    const messageId = addMessage(tx, { ...this.asMessage(said, conversation.id, 'trigger'), turnId });
    return { attention: 'trigger', messageId, turnId };
  }

  /** "Allow" or "2" is a command while the bot waits for such an answer. */
  private async answerIn(
    tx: TenantTx,
    { heard, settings, author, conversation, content }: Arrival,
  ): Promise<FoundCommand | undefined> {
    if (!conversation.id || !author.member || content.files) return undefined;
    const meansBot = isAddressed({ ...heard, isCommand: false }, settings);
    return this.commands.hear({
      tx,
      conversationId: conversation.id,
      authorKey: author.key,
      text: heard.text,
      isAddressed: meansBot,
    });
  }

  private async carryOut(
    { command, argument }: FoundCommand,
    context: Omit<CommandCall, 'argument' | 'asWritten'>,
    { platformId, heard }: Arrival,
  ): Promise<CommandResult> {
    const { tx, conversation, authorKey, sentAt, language, prefix } = context;
    // One that a platform delivers late would stop a turn, or end a session, that it never meant.
    if (platformId && (await hasAskedSince(tx, conversation.id, authorKey, sentAt)))
      return WORDS[language].late(prefix + command.name);
    return command
      .run({ ...context, argument, asWritten: heard.text.trim().replace(/^\S+\s*/, '') })
      .catch((error: unknown) => {
        if (error instanceof Refusal) return literally(error.message);
        throw error;
      });
  }

  private async observe(tx: TenantTx, arrival: Arrival): Promise<Receipt> {
    const conversationId = arrival.conversation.id ?? (await arrival.conversation.lock()).id;
    const message = this.asMessage(arrival, conversationId, 'observe');
    message.content = { ...message.content, text: shorten(message.content.text, 2 * MAX_MESSAGE_CHARACTERS) };
    return { attention: 'observe', messageId: addMessage(tx, message) };
  }

  private async placeOfAnswer(tx: TenantTx, conversation: Conversation, arrival: Arrival): Promise<Conversation> {
    const { platformId, settings, author } = arrival;
    if (!platformId || conversation.kind === 'direct' || conversation.thread) return conversation;
    const startsThread =
      settings.replyIn === 'thread' ||
      (settings.replyIn === 'place-unless-busy' &&
        (await this.turns.isBusyForAnother(tx, conversation.id, author.key)));
    return startsThread ? enterConversation(tx, threadAddress(conversation, platformId)) : conversation;
  }

  private async answer(
    tx: TenantTx,
    conversation: Conversation,
    { senderKey, platformId, settings }: Arrival,
    language: Language,
    said: string | { secret: string },
  ): Promise<string> {
    const [text, kept] = typeof said === 'string' ? [said, said] : [said.secret, WORDS[language].secretNotKept];
    addMessage(tx, {
      conversationId: conversation.id,
      kind: 'answer',
      senderKey: senderKey && answerKey(senderKey),
      authorKey: 'workmate',
      authorName: 'Workmate',
      content: { text: kept },
      sentAt: new Date(),
      keepDays: settings.keepDays,
    });
    await addDelivery(tx, conversation, { replyTo: platformId, language }, { kind: 'text', text });
    return text;
  }

  /** Commands are English in every language, so they and other words that give no hint follow the last ones that did. */
  private async languageFor(
    tx: TenantTx,
    conversation: Conversation,
    { settings, manners }: Arrival,
    { text, isCommand }: Heard,
  ): Promise<Language> {
    if (settings.language !== 'auto') return settings.language;
    const written = isCommand ? undefined : languageOf(text);
    if (written && written !== conversation.language)
      await tx.rows('update conversation set language = $2 where id = $1', [conversation.id, written]);
    return written ?? conversation.language ?? manners.language;
  }

  private asMessage(said: Said, conversationId: string, kind: 'trigger' | 'observe' | 'command'): NewMessage {
    const { author, content, sentAt, senderKey, settings } = said;
    return {
      conversationId,
      kind,
      senderKey,
      memberId: author.member?.id,
      authorKey: author.key,
      authorName: author.name,
      content,
      sentAt,
      keepDays: kind === 'trigger' ? undefined : settings.keepDays,
    };
  }
}
