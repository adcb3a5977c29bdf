import { Injectable } from '@nestjs/common';
import { findBot } from '#libs/bots';
import {
  addMessage,
  type Attention,
  attentionTo,
  enterConversation,
  findConversation,
  findSentBefore,
  listMessages,
  type Message,
  refuseLongText,
  type RoomKind,
} from '#libs/conversations';
import { type Page, type PageRequest, storableKey } from '#libs/foundation';
import type { Actor } from '#libs/identity';
import { TenantDb } from '#libs/tenancy';
import { TurnQueue } from './turn-queue.js';
import { turnFor } from './turn.js';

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
}

export interface Receipt {
  messageId: string;
  attention: Attention;
  turnId?: string | undefined;
}

/** The built-in channel, by which the API and the terminal talk to a bot. */
@Injectable()
export class Intake {
  constructor(
    private readonly db: TenantDb,
    private readonly queue: TurnQueue,
  ) {}

  async receive(actor: Actor, botSlug: string, incoming: IncomingMessage): Promise<Receipt> {
    const { text, author, kind, room } = incoming;
    refuseLongText(text);
    const memberId = actor.member.id;
    const receipt = await this.db.run(actor.tenantId, async (tx): Promise<Receipt> => {
      const bot = await findBot(tx, actor, botSlug, 'use');
      if (author) actor.require('bridge', 'Bot', bot);
      const { id: conversationId } = await enterConversation(tx, bot.id, {
        kind,
        room,
        memberId,
        bridgedAuthorId: author?.id,
      });

      const senderKey = incoming.id && storableKey(memberId, incoming.id);
      const first = senderKey ? await findSentBefore(tx, conversationId, senderKey) : undefined;
      if (first?.kind === 'trigger')
        return { messageId: first.id, attention: 'trigger', turnId: first.turnId ?? undefined };
      if (first) return { messageId: first.id, attention: 'observe' };

      const attention = attentionTo(incoming);
      const authorKey = storableKey(memberId, author?.id ?? null);
      const turnId =
        attention === 'trigger'
          ? await turnFor(tx, bot, { conversationId, requesterId: memberId, authorKey, length: text.length })
          : undefined;
      const messageId = await addMessage(tx, {
        conversationId,
        kind: attention,
        senderKey,
        memberId,
        authorKey,
        authorName: author?.name ?? actor.member.name,
        text,
        turnId: turnId ?? null,
        sentAt: new Date(incoming.sentAt ?? Date.now()),
      });
      return { messageId, attention, turnId };
    });
    if (receipt.turnId) this.queue.wake(actor.tenantId);
    return receipt;
  }

  transcript(
    actor: Actor,
    botSlug: string,
    room: Room & { author?: string },
    page: PageRequest,
  ): Promise<Page<Message>> {
    return this.db.run(actor.tenantId, async (tx) => {
      const bot = await findBot(tx, actor, botSlug, 'use');
      const conversation = await findConversation(tx, bot.id, {
        ...room,
        memberId: actor.member.id,
        bridgedAuthorId: room.author,
      });
      return conversation ? listMessages(tx, conversation.id, page) : { items: [], next: null };
    });
  }
}
