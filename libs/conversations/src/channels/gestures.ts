import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { type Bot, botById } from '#libs/bots';
import { Refusal, storableKey } from '#libs/foundation';
import { Actor, findChatIdentity, type Member } from '#libs/identity';
import { TenantDb, type TenantTx } from '#libs/tenancy';
import { readAction } from '#libs/turn-view';
import { ChatCommands } from '../commands.js';
import { type Conversation, conversationById, lockConversation, roomOf } from '../conversation.js';
import { Inbox, mayUse } from '../inbox.js';
import { findCard, postponeEdit } from '../outbox/card.js';
import { addDelivery, findPost } from '../outbox/delivery.js';
import { Outbox } from '../outbox/outbox.js';
import type { RoomSettings } from '../room-settings.js';
import { TurnPort } from '../turn-port.js';
import { WORDS } from '../words.js';
import { type OpenChannel, settingsOf } from './open-channels.js';
import type { Click, Thumb } from './port.js';
import { markSeen } from './seen.js';
import { speakerOf } from './speakers.js';

/** Feishu puts a card back as it was if it is changed before its click has been answered. */
const EDIT_AFTER_MS = 400;

interface Scene {
  bot: Bot;
  settings: RoomSettings;
  /** Missing unless they may use the bot there. */
  author?: { key: string; name: string; member: Member };
}

/** Takes in what people do to the bot's own messages. All that it needs is stored, so any replica will do. */
@Injectable()
export class Gestures {
  constructor(
    private readonly db: TenantDb,
    private readonly commands: ChatCommands,
    private readonly inbox: Inbox,
    private readonly turns: TurnPort,
    private readonly outbox: Outbox,
  ) {}

  /** A click is its card's command. Resolves with why it was refused, if it was. */
  async click(channel: OpenChannel, click: Click): Promise<string | undefined> {
    const { tenantId } = channel;
    const refusal = await this.db.run(tenantId, (tx) => this.press(tx, channel, click));
    this.turns.wake(tenantId);
    void sleep(EDIT_AFTER_MS + 50, undefined, { ref: false }).then(() => this.outbox.wake(tenantId));
    return refusal;
  }

  thumb(channel: OpenChannel, thumb: Thumb): Promise<void> {
    return this.db.run(channel.tenantId, async (tx) => {
      const post = await findPost(tx, channel.id, thumb);
      if (!post?.turnId) return;
      const { author } = await this.sceneOf(
        tx,
        channel,
        await conversationById(tx, post.conversationId),
        thumb.personKeys,
      );
      if (author) await this.turns.rate(tx, post.turnId, author.member.id, thumb);
    });
  }

  private async press(tx: TenantTx, channel: OpenChannel, click: Click): Promise<string | undefined> {
    if (!(await markSeen(tx, channel.id, [storableKey('click', click.key)]))) return undefined;
    const action = readAction(click.action);
    const card = action && (await findCard(tx, channel.id, action.cardId));
    const command = action && this.commands.named(action.name);
    if (!card || !command) return WORDS[channel.adapter.manners.language].unknownCard;

    const { language } = card;
    const conversation = await lockConversation(tx, card.conversationId);
    const { bot, settings, author } = await this.sceneOf(tx, channel, conversation, click.personKeys);
    if (!author) return WORDS[language].notYours;
    const answer = await command
      .run({
        tx,
        bot,
        conversation,
        settings,
        member: author.member,
        authorKey: author.key,
        authorName: author.name,
        argument: action.argument,
        asWritten: action.argument,
        language,
        prefix: channel.adapter.manners.prefix,
        sentAt: new Date(),
        card: { ...card, picks: click.picks },
      })
      .catch((error: unknown) => (error instanceof Refusal ? error : Promise.reject(error as Error)));
    await postponeEdit(tx, card.id, EDIT_AFTER_MS);

    if (answer instanceof Refusal) return answer.message;
    if (typeof answer !== 'string') {
      if ('secret' in answer) return WORDS[language].unknownCard;
      const request = { author, settings, content: { text: answer.request }, sentAt: new Date(), senderKey: undefined };
      await this.inbox.request(tx, bot, conversation, request, { language, isAddressed: true });
    } else if (command.answersClicks) await addDelivery(tx, conversation, { language }, { kind: 'text', text: answer });
    return undefined;
  }

  private async sceneOf(
    tx: TenantTx,
    channel: OpenChannel,
    conversation: Conversation,
    keys: string[],
  ): Promise<Scene> {
    const [bot, room, identity] = await Promise.all([
      botById(tx, conversation.botId),
      roomOf(tx, conversation),
      findChatIdentity(tx, keys),
    ]);
    const settings = settingsOf(channel, room.settings);
    const { standing, author } = speakerOf({ author: { keys, kind: 'person' } }, identity);
    const { member } = author;
    const isHeard = standing === 'colleague' || (standing === 'outsider' && settings.outsiders);
    const isLetIn =
      member &&
      isHeard &&
      (mayUse(tx.tenantId, member, bot, settings) || new Actor(tx.tenantId, member).can('update', 'Bot', bot));
    return { bot, settings, author: isLetIn ? { ...author, member } : undefined };
  }
}
