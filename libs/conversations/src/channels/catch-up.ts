import { Injectable } from '@nestjs/common';
import { TenantDb, type TenantTx } from '#libs/tenancy';
import { chatAddress, enterConversation, nameRoom } from '../conversation.js';
import { ChannelInbox } from './channel-inbox.js';
import { type OpenChannel, OpenChannels } from './open-channels.js';
import { patiently, PlatformError, unlessGone } from './platform-error.js';
import type { Chat, ChatEvent } from './port.js';
import { keysOf, seenAmong } from './seen.js';

/** Long enough for a weekend, and well inside the time for which events are known again. */
const FURTHEST_BACK = `interval '3 days'`;
const THREADS_PER_CHAT = 20;

interface KnownChat extends Chat {
  threads: string[];
}

/** Most recently active first, so that the rooms in which people are waiting are the first to be whole again. */
function knownChats(tx: TenantTx, { id, botId }: OpenChannel): Promise<KnownChat[]> {
  return tx.rows<KnownChat>(
    `select chat, kind as room,
       coalesce((array_agg(thread order by heard desc) filter (where thread is not null and heard > now() - ${FURTHEST_BACK}))[:$3], '{}') as threads
     from conversation c, lateral (select created_at as heard from message where conversation_id = c.id order by position desc limit 1) m
     where bot_id = $1 and channel_id = $2 and heard > now() - interval '30 days'
     group by chat, kind order by max(heard) desc`,
    [botId, id, THREADS_PER_CHAT],
  );
}

/** Fetches what a channel may have missed, and takes it in as if it had just come. */
@Injectable()
export class CatchUp {
  constructor(
    private readonly db: TenantDb,
    private readonly open: OpenChannels,
    private readonly inbox: ChannelInbox,
  ) {}

  /** The gap stays unless all of it could be read. One that was noticed meanwhile stays too. `done` lasts from one attempt to the next, so that no chat is read twice. */
  async closeGap(channel: OpenChannel, done: Set<string>, signal: AbortSignal): Promise<void> {
    const [gap] = await this.db.run(channel.tenantId, (tx) =>
      tx.rows<{ since: Date; noticedAt: string }>(
        `select greatest(gap_since, listens_since, now() - ${FURTHEST_BACK}) as since, gap_noticed_at::text as "noticedAt"
         from channel where id = $1 and gap_since is not null`,
        [channel.id],
      ),
    );
    if (!gap) return;
    const failures: unknown[] = [];
    for (const chat of await this.chatsOf(channel, signal)) {
      const key = `${gap.noticedAt} ${chat.chat}`;
      if (done.has(key)) continue;
      await this.read(channel, chat, gap.since, signal).then(
        () => done.add(key),
        (error: unknown) => failures.push(error),
      );
    }
    if (failures.length > 0) throw failures[0];
    await this.db.run(channel.tenantId, (tx) =>
      tx.rows('update channel set gap_since = null where id = $1 and gap_noticed_at = $2::timestamptz', [
        channel.id,
        gap.noticedAt,
      ]),
    );
  }

  private async chatsOf(channel: OpenChannel, signal: AbortSignal): Promise<KnownChat[]> {
    const listed = await this.readable(channel, channel.adapter.chats(signal));
    for (const { chat, room, name } of listed.filter((each) => each.room === 'group')) {
      await this.db.run(channel.tenantId, async (tx) => {
        const { id } = await enterConversation(tx, chatAddress(channel, room, chat));
        if (name) await nameRoom(tx, id, name);
      });
    }
    const known = await this.db.run(channel.tenantId, (tx) => knownChats(tx, channel));
    const knownIds = new Set(known.map(({ chat }) => chat));
    return [...known, ...listed.filter(({ chat }) => !knownIds.has(chat)).map((chat) => ({ ...chat, threads: [] }))];
  }

  private async read(channel: OpenChannel, chat: KnownChat, since: Date, signal: AbortSignal): Promise<void> {
    const events = await this.readable(channel, channel.adapter.history(chat, chat.threads, since, signal));
    const keyOf = (event: ChatEvent): string =>
      (event.type === 'message' || event.type === 'edit' || event.type === 'recall' ? keysOf(event)[0] : '') ?? '';
    const seen = await this.db.run(channel.tenantId, (tx) => seenAmong(tx, channel.id, events.map(keyOf)));
    const failures: unknown[] = [];
    for (const event of events.filter((each) => !seen.has(keyOf(each))))
      await patiently(() => this.inbox.take(channel, event), signal).catch((error: unknown) => failures.push(error));
    if (failures.length > 0) throw failures[0];
  }

  /** A chat that the bot has left is skipped. So is what it lacks the scope for, which its health then says. */
  private async readable<Item>(channel: OpenChannel, items: Promise<Item[]>): Promise<Item[]> {
    try {
      return (await items.catch(unlessGone)) ?? [];
    } catch (error) {
      if (!(error instanceof PlatformError && error.trouble === 'scope')) throw error;
      await this.open.report(channel, error);
      return [];
    }
  }
}
