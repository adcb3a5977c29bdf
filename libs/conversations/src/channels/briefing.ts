import { addAbortSignal } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable, Logger } from '@nestjs/common';
import getRawBody, { type RawBodyError } from 'raw-body';
import { sha256, shorten } from '#libs/foundation';
import { findChatIdentity, notePerson } from '#libs/identity';
import { TenantDb, type TenantTx } from '#libs/tenancy';
import { addAttachment, type Attachment, AttachmentStore, MAX_FILE_BYTES, updateAttachment } from '../attachments.js';
import { borrowFromRoom, replaceContent } from '../buffer.js';
import { type Conversation, conversationById, markTakenFiles } from '../conversation.js';
import { addMessage, findSentBefore, MAX_MESSAGE_CHARACTERS, type Message } from '../messages.js';
import type { RoomSettings } from '../room-settings.js';
import { type OpenChannel, OpenChannels, settingsOf } from './open-channels.js';
import { patiently, PlatformError, unlessPassing } from './platform-error.js';
import type { ChatMessage, FileLink } from './port.js';
import { senderKeyOf } from './seen.js';
import { needsIntroduction, speakerOf } from './speakers.js';

const FILES_PER_TURN = 20;
/** A platform in trouble delays an answer by at most this for each step, after which the agent is told what is missing. */
const PATIENCE_MS = { text: 15_000, files: 180_000 };
const NOT_FETCHED = '[Part of this message could not be fetched from the platform.]';

/** Runs work in a transaction that fails once the turn has passed to another worker. */
export type Write = <Result>(work: (tx: TenantTx) => Result | Promise<Result>) => Promise<Result>;

/** Fetches what a turn needs from its platform. None of it is done before a turn asks, and all of it can be done again. */
export class Briefing {
  private readonly logger = new Logger(Briefing.name);

  constructor(
    readonly channel: OpenChannel,
    private readonly conversation: Conversation,
    private readonly write: Write,
    private readonly db: TenantDb,
    private readonly store: AttachmentStore,
    private readonly signal: AbortSignal,
  ) {}

  /** A trigger can overtake what was said just before it, while that is still being fetched after a gap. */
  async awaitCatchUp(): Promise<void> {
    const sql = `select from channel where id = $1 and gap_since is not null and gap_noticed_at > now() - interval '10 seconds'`;
    const giveUpAt = Date.now() + PATIENCE_MS.text;
    while (Date.now() < giveUpAt && (await this.write((tx) => tx.rows(sql, [this.channel.id]))).length > 0)
      await sleep(100, undefined, { signal: this.signal });
  }

  /**
   * For a thread's first turn, whose trigger was sent at `asked`. What is older than the bot's time in the room comes from
   * the platform. False if that could not be had, and then the next turn tries again.
   */
  async openThread(limit: number, asked: Date): Promise<boolean> {
    const { id, parentId, chat, thread, kind, isOpened, homeId } = this.conversation;
    if (isOpened || homeId || !parentId || !chat || !thread) return true;
    const rootKey = senderKeyOf(this.channel.id, { chat, id: thread });
    const { settings, root } = await this.write(async (tx) => {
      const roomSettings = settingsOf(this.channel, (await conversationById(tx, parentId)).settings);
      await borrowFromRoom(tx, this.conversation, { rootKey, limit, keepDays: roomSettings.keepDays });
      return { settings: roomSettings, root: await findSentBefore(tx, id, rootKey) };
    });
    const fetchEarlier = async (): Promise<boolean> => {
      const signal = this.within(PATIENCE_MS.text);
      const messages = await this.channel.adapter.thread({ chat, room: kind }, thread, signal).catch(unlessPassing);
      // The root comes last, as it is taken to mean that the rest is there.
      for (const message of messages?.toSpliced(1, Math.max(0, messages.length - limit - 1)).reverse() ?? [])
        await this.remember(message, settings, asked, signal);
      return messages !== undefined;
    };
    const isWhole = root ? true : await this.tolerating(fetchEarlier);
    if (isWhole !== undefined) await this.mark('update conversation set is_opened = true where id = $1');
    return isWhole === true;
  }

  /** Fills in quoted and forwarded messages and downloads files, the triggers' first. False if nothing was missing. */
  async complete(messages: Message[]): Promise<boolean> {
    const ranked = messages
      .toReversed()
      .toSorted((a, b) => Number(b.kind === 'trigger') - Number(a.kind === 'trigger'));
    const wanting = ranked.filter(({ extras }) => extras.deferred || extras.files?.length);
    const signal = this.within(PATIENCE_MS.text);
    const files: { messageId: string; link: FileLink }[] = [];
    for (const { id, text, extras } of wanting) {
      let content = { text, ...extras };
      if (content.deferred) {
        const fetched = await this.tolerating(() => this.channel.adapter.complete(content, signal));
        content = { ...(fetched ?? { ...content, text: `${text}\n${NOT_FETCHED}` }), deferred: undefined };
        await this.write((tx) => replaceContent(tx, id, content));
      }
      files.push(...(content.files ?? []).map((link) => ({ messageId: id, link })));
    }
    if (files.length > 0 && !this.conversation.hasTakenFiles)
      await this.db.run(this.channel.tenantId, (tx) => markTakenFiles(tx, this.conversation.id));
    const downloads = this.within(PATIENCE_MS.files);
    for (const [rank, { messageId, link }] of files.entries()) await this.fetchFile(messageId, link, rank, downloads);
    return wanting.length > 0;
  }

  /** A group that the platform does not tell about counts as private. */
  async isGroupPrivate(): Promise<boolean> {
    const ask = (): Promise<boolean> => this.channel.adapter.isPrivate(this.conversation.chat ?? '');
    return patiently(ask, AbortSignal.timeout(PATIENCE_MS.text)).catch(() => true);
  }

  /** Outside the turn's own transaction: the inbox locks a conversation first, and then its turn. */
  private async mark(sql: string): Promise<void> {
    await this.db.run(this.channel.tenantId, (tx) => tx.rows(sql, [this.conversation.id]));
  }

  private async remember(
    message: ChatMessage,
    settings: RoomSettings,
    asked: Date,
    signal: AbortSignal,
  ): Promise<void> {
    const { author, content, sentAt } = message;
    const isRoot = message.id === this.conversation.thread;
    // A trigger that is still on its way through the inbox must not be stored here first, as mere talk.
    const mayBeTrigger = sentAt >= asked || (message.mentions.bot && sentAt >= this.channel.listensSince);
    if (!isRoot && (author.kind === 'self' || mayBeTrigger)) return;
    let identity = author.kind === 'person' ? await this.write((tx) => findChatIdentity(tx, author.keys)) : undefined;
    if (author.kind === 'person' && needsIntroduction(identity, message, settings)) {
      const person = await patiently(() => this.channel.adapter.identify(message), signal);
      identity = await this.write((tx) =>
        notePerson(tx, person, { admitsOutsiders: settings.outsiders, heardAt: sentAt }),
      );
    }
    const { standing, author: speaker } = speakerOf(message, identity);
    if (standing === 'gone' || (standing === 'outsider' && !settings.outsiders)) return;
    await this.write((tx) =>
      addMessage(tx, {
        conversationId: this.conversation.id,
        kind: 'observe',
        mark: isRoot ? 'root' : null,
        senderKey: senderKeyOf(this.channel.id, message),
        memberId: speaker.member?.id,
        authorKey: speaker.key,
        authorName: speaker.name,
        content: { ...content, text: shorten(content.text, MAX_MESSAGE_CHARACTERS) },
        sentAt,
        keepDays: settings.keepDays,
      }),
    );
  }

  private async fetchFile(messageId: string, link: FileLink, rank: number, signal: AbortSignal): Promise<void> {
    const { tenantId } = this.channel;
    const attachment = await this.write(async (tx) => {
      // It may have been recalled since it was read.
      const found = await tx.rows('select from message where id = $1 for key share', [messageId]);
      const fields = { conversationId: this.conversation.id, key: sha256(link.source), name: link.name };
      return found.length > 0 ? addAttachment(tx, { ...fields, owner: { messageId } }) : undefined;
    });
    if (!attachment || attachment.size !== null || attachment.problem) return;
    const bytes = rank < FILES_PER_TURN ? await this.download(link, signal) : 'left_out';
    const result =
      typeof bytes === 'string'
        ? { ...attachment, problem: bytes }
        : await this.store.write(tenantId, attachment, bytes);
    await this.write((tx) => updateAttachment(tx, result));
  }

  private async download(link: FileLink, signal: AbortSignal): Promise<Buffer | NonNullable<Attachment['problem']>> {
    if ((link.size ?? 0) > MAX_FILE_BYTES) return 'too_large';
    const read = async (): Promise<Buffer | 'too_large'> => {
      const stream = addAbortSignal(signal, await this.channel.adapter.download(link, signal));
      return getRawBody(stream, { limit: MAX_FILE_BYTES }).catch((error: RawBodyError) => {
        stream.on('error', () => undefined).destroy();
        if (error.type === 'entity.too.large') return 'too_large';
        throw new PlatformError('unclear', 'platform_unreachable', 'The download broke off.');
      });
    };
    const fetched = await this.tolerating(() =>
      patiently(read, signal).catch((error: unknown) => {
        if (error instanceof PlatformError && error.code === 'file_too_large') return 'too_large' as const;
        throw error;
      }),
    );
    return fetched ?? 'unavailable';
  }

  /** The turn goes on without what the platform will not give. */
  private async tolerating<Value>(work: () => Promise<Value>): Promise<Value | undefined> {
    try {
      return await work();
    } catch (err) {
      this.signal.throwIfAborted();
      if (!(err instanceof PlatformError || (err instanceof Error && /^(Abort|Timeout)Error$/.test(err.name))))
        throw err;
      this.logger.warn({ err, conversationId: this.conversation.id }, 'a turn goes without part of its context');
      return undefined;
    }
  }

  private within(ms: number): AbortSignal {
    return AbortSignal.any([this.signal, AbortSignal.timeout(ms)]);
  }
}

@Injectable()
export class Briefings {
  constructor(
    private readonly db: TenantDb,
    private readonly open: OpenChannels,
    private readonly store: AttachmentStore,
  ) {}

  /** Undefined in the built-in channel, and where the channel has been removed. */
  async for(
    tenantId: string,
    conversation: Conversation,
    write: Write,
    signal: AbortSignal,
  ): Promise<Briefing | undefined> {
    const channel = conversation.channelId && (await this.open.current(tenantId, conversation.channelId));
    return channel ? new Briefing(channel, conversation, write, this.db, this.store, signal) : undefined;
  }
}
