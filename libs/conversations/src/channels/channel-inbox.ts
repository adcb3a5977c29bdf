import { Injectable, Logger } from '@nestjs/common';
import { v5 as derivedId } from 'uuid';
import { notFound, Refusal, storableKey } from '#libs/foundation';
import {
  type ChatIdentity,
  findChatIdentity,
  noteDeparture,
  notePerson,
  type Person,
  postponeLookUp,
} from '#libs/identity';
import { TenantDb, type TenantTx } from '#libs/tenancy';
import { chatAddress, enterConversation, findConversation, nameRoom, threadAddress } from '../conversation.js';
import { Inbox, type Receipt } from '../inbox.js';
import { hasAsked } from '../messages.js';
import { findPost } from '../outbox/delivery.js';
import { Outbox } from '../outbox/outbox.js';
import { Privacy } from '../sharing.js';
import { TurnPort } from '../turn-port.js';
import { isOwnApp, markGap } from './channel.js';
import { Channels } from './channels.js';
import { correctMessage } from './corrections.js';
import { EventTelemetry } from './event-telemetry.js';
import { Gestures } from './gestures.js';
import { type OpenChannel, OpenChannels, settingsOf } from './open-channels.js';
import { patiently, PlatformError } from './platform-error.js';
import type { ChatEvent, ChatMessage, WebhookRequest } from './port.js';
import { keysOf, markSeen, senderKeyOf } from './seen.js';
import { needsIntroduction, speakerOf } from './speakers.js';

/** An edit to a message that never came stands for it, unless it is older than this. */
const LATE_MESSAGE_MS = 3600_000;
const SIGN_OF_LIFE_MS = 5000;

/** Rolls a message's transaction back, as the platform is never called inside one. */
class Stranger extends Error {}
/** Rolls it back too: what was read a moment ago is good enough to observe a message, and for nothing more. */
class MoreThanTalk extends Error {}

/** Takes in a platform's events, by webhook, by socket or from history. When it resolves, the event is stored. */
@Injectable()
export class ChannelInbox {
  private readonly logger = new Logger(ChannelInbox.name);
  /** The last message of each chat that is on its way in. The next waits for it, so that a slow look-up changes no order. */
  private readonly lastInLine = new Map<string, Promise<unknown>>();

  constructor(
    private readonly db: TenantDb,
    private readonly open: OpenChannels,
    private readonly channels: Channels,
    private readonly inbox: Inbox,
    private readonly turns: TurnPort,
    private readonly outbox: Outbox,
    private readonly gestures: Gestures,
    private readonly privacy: Privacy,
    private readonly telemetry: EventTelemetry,
  ) {}

  /** Resolves with the body to answer with. */
  async takeWebhook(channelId: string, request: WebhookRequest): Promise<object | undefined> {
    const channel = await this.open.recent(channelId);
    if (channel?.transport !== 'webhook') throw notFound('channel');
    return channel.adapter.takeWebhook(request, (event) =>
      this.takeLive(channel, event).catch((error: unknown) => {
        throw error instanceof PlatformError ? new Refusal('upstream', error.code, error.message) : error;
      }),
    );
  }

  /** Platforms deliver again only a few times, so a message that could not be stored is also looked for in the history. */
  async takeLive(channel: OpenChannel, event: ChatEvent): Promise<string | undefined> {
    if (event.type === 'click')
      return this.telemetry.during(channel, event, () => this.gestures.click(channel, event.click));
    try {
      await this.take(channel, event);
      return undefined;
    } catch (error) {
      if ('message' in event)
        await this.db.run(channel.tenantId, (tx) => markGap(tx, channel.id, event.message.sentAt));
      throw error;
    }
  }

  take(channel: OpenChannel, event: ChatEvent): Promise<void> {
    return this.telemetry.during(channel, event, () => this.dispatch(channel, event));
  }

  private async dispatch(channel: OpenChannel, event: ChatEvent): Promise<void> {
    const { tenantId, id } = channel;
    switch (event.type) {
      case 'message':
        return this.hear(channel, event.message);
      case 'edit':
        if (event.message.sentAt.getTime() > Math.max(channel.listensSince.getTime(), Date.now() - LATE_MESSAGE_MS))
          await this.hear(channel, event.message);
        return this.correct(channel, event);
      case 'recall':
        return this.correct(channel, event);
      case 'thumb':
        return this.gestures.thumb(channel, event.thumb);
      case 'click':
        // History holds none.
        return;
      case 'joined': {
        const room = await this.db.run(tenantId, (tx) =>
          enterConversation(tx, chatAddress(channel, 'group', event.chat)),
        );
        const { language, attention } = settingsOf(channel, room.settings);
        const { prefix, language: usual } = channel.adapter.manners;
        if (attention !== 'off')
          this.aside(
            channel,
            this.privacy.offerSharing(tenantId, room, language === 'auto' ? usual : language, prefix),
          );
        return this.learnName(channel, room.id, event.chat);
      }
      case 'departure':
        await this.db.run(tenantId, (tx) => noteDeparture(tx, event.keys, event.at));
        return this.open.forget(id);
      case 'revocation':
        return this.aside(channel, this.channels.check(tenantId, id));
    }
  }

  private async hear(channel: OpenChannel, message: ChatMessage): Promise<void> {
    const chat = storableKey(channel.id, message.chat);
    const heard = (this.lastInLine.get(chat) ?? Promise.resolve()).then(() => this.store(channel, message));
    const settled = heard
      .catch(() => undefined)
      .finally(() => this.lastInLine.get(chat) === settled && this.lastInLine.delete(chat));
    this.lastInLine.set(chat, settled);

    const { attention, turnId, reply } = await heard;
    if (attention === 'trigger') this.turns.wake(channel.tenantId);
    if (reply || turnId) this.outbox.wake(channel.tenantId);
    if (turnId)
      this.aside(
        channel,
        patiently(() => channel.adapter.acknowledge(message), AbortSignal.timeout(SIGN_OF_LIFE_MS)),
      );
  }

  private store(channel: OpenChannel, message: ChatMessage, person?: Person): Promise<Receipt> {
    return this.db
      .run(channel.tenantId, (tx) => this.admit(tx, channel, message, person))
      .catch(async (error: unknown) => {
        if (error instanceof MoreThanTalk) return this.store(channel, message);
        if (error instanceof Stranger) return this.store(channel, message, await channel.adapter.identify(message));
        throw error;
      });
  }

  private async admit(tx: TenantTx, channel: OpenChannel, message: ChatMessage, person?: Person): Promise<Receipt> {
    const { author, thread, sentAt } = message;
    const address = chatAddress(channel, message.room, message.chat);
    const regularsKey = storableKey(message.chat, ...author.keys);
    const regular = message.mentions.bot ? undefined : channel.regulars?.get(regularsKey);
    channel.regulars?.delete(regularsKey);
    const [isNew, [knownRoom, known]] = await Promise.all([
      markSeen(tx, channel.id, keysOf({ type: 'message', message })),
      regular ??
        Promise.all([
          findConversation(tx, address),
          author.kind === 'person' ? findChatIdentity(tx, author.keys) : undefined,
        ]),
    ]);
    const settings = settingsOf(channel, knownRoom?.settings);
    if (!isNew || author.kind === 'self') return { attention: 'ignore' };
    // Colleagues hear each other through Workmate, as not every platform would pass their words on.
    if (author.kind === 'bot' && (await isOwnApp(tx, author.keys))) return { attention: 'ignore' };

    const isHeard = message.room === 'direct' || settings.attention !== 'off';
    if (!person && isHeard && author.kind === 'person' && needsIntroduction(known, message, settings))
      throw new Stranger();
    const note = (within: TenantTx, found: Person): Promise<ChatIdentity> =>
      notePerson(within, found, { admitsOutsiders: settings.outsiders, heardAt: sentAt });
    const identity = person ? await note(tx, person) : known;
    if (isHeard && identity?.isStale && !identity.leftAt) {
      await postponeLookUp(tx, author.keys);
      const found = channel.adapter.identify(message);
      this.aside(
        channel,
        found.then((fresh) => this.db.run(channel.tenantId, (later) => note(later, fresh))),
      );
    }
    const speaker = speakerOf(message, identity);

    // A group is listed for the admin even while it is switched off.
    const enterRoom = (): ReturnType<typeof enterConversation> =>
      enterConversation(tx, message.room === 'direct' ? { ...address, memberId: speaker.author.member?.id } : address);
    const room = knownRoom ?? (message.room === 'group' ? await enterRoom() : undefined);
    if (room && !knownRoom) this.learnName(channel, room.id, message.chat);
    const conversation = room && thread ? await findConversation(tx, threadAddress(room, thread)) : room;

    const couldMeanBot = message.room === 'group' && !message.mentions.bot && !message.mentions.others;
    const { repliesTo } = message;
    const [repliesToBot, followsUp] = await Promise.all([
      couldMeanBot &&
        repliesTo !== undefined &&
        (repliesTo === true || findPost(tx, channel.id, { chat: message.chat, id: repliesTo }).then(Boolean)),
      couldMeanBot && !!conversation?.thread && hasAsked(tx, conversation.id, speaker.author.key),
    ]);
    const receipt = await this.inbox.admit(tx, {
      heard: {
        room: message.room,
        standing: speaker.standing,
        text: message.words,
        mentions: message.mentions,
        repliesToBot,
        followsUp,
      },
      settings,
      manners: channel.adapter.manners,
      conversation: {
        id: conversation?.id,
        lock: async () => {
          if (regular) throw new MoreThanTalk();
          if (!thread) return enterRoom();
          const parent = room ?? (await enterRoom());
          const locked = await enterConversation(tx, threadAddress(parent, thread));
          return { ...locked, language: locked.language ?? parent.language };
        },
      },
      author: speaker.author,
      content: message.content,
      sentAt,
      senderKey: senderKeyOf(channel.id, message),
      platformId: message.id,
      floor: message.room === 'group' ? derivedId(storableKey(message.chat, message.id), tx.tenantId) : undefined,
    });
    if (receipt.attention === 'observe' && knownRoom && !person && !known?.isStale)
      channel.regulars?.set(regularsKey, [knownRoom, known]);
    return receipt;
  }

  private async correct(channel: OpenChannel, event: Extract<ChatEvent, { type: 'edit' | 'recall' }>): Promise<void> {
    const { chat, id } = event.type === 'edit' ? event.message : event;
    await this.db.run(channel.tenantId, async (tx) => {
      const [isNew, room] = await Promise.all([
        markSeen(tx, channel.id, keysOf(event)),
        findConversation(tx, chatAddress(channel, 'group', chat)),
        // A recall can overtake its message, which is then dropped when it comes.
        event.type === 'recall' && markSeen(tx, channel.id, [storableKey(chat, id)]),
      ]);
      if (!isNew) return;
      await correctMessage(tx, this.turns, {
        senderKey: senderKeyOf(channel.id, { chat, id }),
        edit: event.type === 'edit' ? { content: event.message.content, at: event.at } : undefined,
        keepDays: settingsOf(channel, room?.settings).keepDays,
      });
    });
  }

  private learnName(channel: OpenChannel, roomId: string, chat: string): void {
    const named = channel.adapter
      .chatName(chat)
      .then((name) => (name ? this.db.run(channel.tenantId, (tx) => nameRoom(tx, roomId, name)) : undefined));
    this.aside(channel, named);
  }

  /** For what the acknowledgement need not wait for, and what nothing is lost without. */
  private aside(channel: OpenChannel, work: Promise<unknown>): void {
    work
      .catch((err: unknown) => {
        this.logger.warn({ err, tenantId: channel.tenantId, channelId: channel.id }, 'a call to a platform failed');
        return this.open.report(channel, err);
      })
      .catch(() => undefined);
  }
}
