import { Injectable } from '@nestjs/common';
import { v5 as derivedId, v7 as newId } from 'uuid';
import { type Bot, findBot } from '#libs/bots';
import { type Page, type PageRequest, storableKey } from '#libs/foundation';
import { type Actor, noteTimeZone } from '#libs/identity';
import { Storage } from '#libs/storage';
import { TenantDb, type TenantTx } from '#libs/tenancy';
import { addAttachment, AttachmentStore, updateAttachment } from './attachments.js';
import { builtInAddress, enterConversation, findConversation, markTakenFiles, type RoomKind } from './conversation.js';
import { earlierReceipt, Inbox, type Receipt } from './inbox.js';
import type { Language } from './language.js';
import { listMessages, type Message, refuseLongText } from './messages.js';
import { authorKeyOf } from './named-room.js';
import { DEFAULT_SETTINGS } from './room-settings.js';
import { TurnPort } from './turn-port.js';

export interface Room {
  room: string;
  kind: RoomKind;
}

export interface IncomingMessage extends Room {
  text: string;
  mentioned: boolean;
  id?: string;
  author?: { id: string; name: string };
  /** In ISO 8601. */
  sentAt?: string;
  /** From this message on, the direct chat's work stays private until it is saved. */
  holdWork?: boolean;
  /** Of Workmate's own words, until the conversation has shown its own. */
  language?: Language;
  /** Where its writer is. */
  timeZone?: string;
  /** Set where the same message goes to several bots. */
  floor?: string;
}

export interface Upload {
  name: string;
  bytes: Buffer;
}

/** How the API, the terminal and the web chat talk to a bot. */
@Injectable()
export class BuiltInChannel {
  constructor(
    private readonly db: TenantDb,
    private readonly inbox: Inbox,
    private readonly turns: TurnPort,
    private readonly store: AttachmentStore,
    private readonly storage: Storage,
  ) {}

  async receive(
    actor: Actor,
    botSlug: string,
    incoming: IncomingMessage,
    uploads: Upload[] = [],
  ): Promise<Receipt & { messageId: string }> {
    const receipt = await this.db.run(actor.tenantId, async (tx) =>
      this.admit(tx, actor, await findBot(tx, actor, botSlug, 'use'), incoming, uploads),
    );
    if (receipt.attention === 'trigger') this.turns.wake(actor.tenantId);
    return receipt;
  }

  /** The actor is about to write in their direct chat, so its agent can be started meanwhile. */
  async expect(actor: Actor, botSlug: string, room: string): Promise<void> {
    const memberId = actor.member.id;
    const conversation = await this.db.run(actor.tenantId, async (tx) => {
      const bot = await findBot(tx, actor, botSlug, 'use');
      return enterConversation(tx, builtInAddress(bot.id, { kind: 'direct', room, memberId }));
    });
    this.turns.expect(actor.tenantId, conversation.id, memberId);
  }

  /** For a bot that the actor may use. Whoever calls it wakes the turns after the commit. */
  async admit(
    tx: TenantTx,
    actor: Actor,
    bot: Bot,
    incoming: IncomingMessage,
    uploads: Upload[] = [],
  ): Promise<Receipt & { messageId: string }> {
    const { text, author, kind, room } = incoming;
    refuseLongText(text);
    const { member } = actor;
    if (!author) await noteTimeZone(tx, member.id, incoming.timeZone);
    if (author) actor.require('bridge', 'Bot', bot);
    const address = builtInAddress(bot.id, { kind, room, memberId: member.id, bridgedAuthorId: author?.id });
    const conversation = await enterConversation(tx, address);
    if (incoming.holdWork && !conversation.holdsWork)
      await tx.rows('update conversation set holds_work = true where id = $1', [conversation.id]);

    const senderKey = incoming.id && storableKey(member.id, incoming.id);
    const earlier = senderKey ? await earlierReceipt(tx, conversation.id, senderKey) : undefined;
    const { messageId, ...answer } =
      earlier ??
      (await this.inbox.admit(tx, {
        heard: {
          room: kind,
          standing: 'colleague',
          text: incoming.mentioned ? withoutMention(text, [bot.settings.name, bot.slug]) : text,
          mentions: { bot: incoming.mentioned, others: false, everyone: false },
          repliesToBot: false,
          followsUp: false,
        },
        settings: { ...DEFAULT_SETTINGS, ...conversation.settings },
        manners: { prefix: '/', language: incoming.language ?? 'en', replyIn: 'place' },
        conversation: { id: conversation.id, lock: () => Promise.resolve(conversation) },
        bot,
        author: { key: authorKeyOf(member.id, author?.id), name: author?.name ?? member.name, member },
        content: { text },
        sentAt: new Date(incoming.sentAt ?? Date.now()),
        senderKey,
        floor: incoming.floor,
      }));
    if (messageId && !earlier) await this.attach(tx, conversation.id, messageId, uploads);
    return { ...answer, messageId: messageId ?? (senderKey ? derivedId(senderKey, conversation.id) : newId()) };
  }

  transcript(
    actor: Actor,
    botSlug: string,
    room: Room & { author?: string },
    page: PageRequest,
  ): Promise<Page<Message>> {
    return this.db.run(actor.tenantId, async (tx) => {
      const bot = await findBot(tx, actor, botSlug, 'use');
      const address = builtInAddress(bot.id, { ...room, memberId: actor.member.id, bridgedAuthorId: room.author });
      const conversation = await findConversation(tx, address);
      return conversation ? listMessages(tx, conversation.id, page) : { items: [], next: null };
    });
  }

  /** Before the commit, since the turn can start with that. */
  private async attach(tx: TenantTx, conversationId: string, messageId: string, uploads: Upload[]): Promise<void> {
    if (uploads.length === 0) return;
    await markTakenFiles(tx, conversationId);
    const size = uploads.reduce((sum, { bytes }) => sum + bytes.length, 0);
    await this.storage.take(tx, 'attachments', size);
    for (const [place, { name, bytes }] of uploads.entries()) {
      const added = await addAttachment(tx, { conversationId, owner: { messageId }, key: `upload ${place}`, name });
      await updateAttachment(tx, await this.store.write(tx.tenantId, added, bytes));
    }
  }
}

/** A bridge passes the text on as it was written, with the mention in it. */
function withoutMention(text: string, names: string[]): string {
  return text.replace(
    new RegExp(`^\\s*@(?:${[...names, 'bot'].map((name) => RegExp.escape(name)).join('|')})\\s+`, 'i'),
    '',
  );
}
