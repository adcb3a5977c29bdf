import { z } from 'zod';
import {
  type App,
  type Chat,
  type ChatEvent,
  type ChatMessage,
  patiently,
  type Place,
  unlessGone,
} from '#libs/conversations';
import { PlatformId, readable } from '../wire.js';
import type { SlackApi } from './api.js';
import { currentEventOf } from './events.js';
import { chatMessageOf, SlackMessage, timeOf, timestampOf } from './messages.js';

const PAGE = 200;
const MOST_PAGES = 25;

const Paged = z.object({ response_metadata: z.object({ next_cursor: z.string().optional() }).optional() });
const Messages = Paged.extend({ messages: readable(SlackMessage) });
const Channels = Paged.extend({
  channels: readable(z.object({ id: PlatformId, name: z.string().optional(), is_im: z.boolean().optional() })),
});

/** Stops after a page that `isEnough`. */
async function allPages<Page extends z.infer<typeof Paged>>(
  read: (cursor: string | undefined) => Promise<Page>,
  isEnough: (page: Page) => boolean = () => false,
): Promise<Page[]> {
  const pages: Page[] = [];
  let cursor: string | undefined;
  do {
    const page = await read(cursor);
    pages.push(page);
    cursor = isEnough(page) ? undefined : page.response_metadata?.next_cursor;
  } while (cursor && pages.length < MOST_PAGES);
  return pages;
}

export class SlackHistory {
  constructor(
    private readonly api: SlackApi,
    private readonly app: App,
  ) {}

  async chats(signal: AbortSignal): Promise<Chat[]> {
    const types = 'public_channel,private_channel,mpim,im';
    const pages = await allPages((cursor) =>
      patiently(
        () =>
          this.api.call(Channels, (client) =>
            client.users.conversations({ types, exclude_archived: true, limit: PAGE, cursor }),
          ),
        signal,
      ),
    );
    return pages.flatMap(({ channels }) =>
      channels.map(({ id, name, is_im }): Chat => ({ chat: id, room: is_im ? 'direct' : 'group', name })),
    );
  }

  /** A reply does not bring its root into a range of time, so a whole page of roots is read, however old. */
  async since(chat: Chat, activeThreads: string[], since: Date, signal: AbortSignal): Promise<ChatEvent[]> {
    const isNew = (ts: string | undefined): boolean => ts !== undefined && timeOf(ts) >= since;
    const pages = await allPages(
      (cursor) =>
        patiently(
          () =>
            this.api.call(Messages, (client) =>
              client.conversations.history({ channel: chat.chat, limit: PAGE, cursor }),
            ),
          signal,
        ),
      ({ messages }) => !isNew(messages.at(-1)?.ts),
    );
    const roots = pages.flatMap(({ messages }) => messages);
    const threads = [
      ...roots
        .filter(({ latest_reply, reply_users }) => isNew(latest_reply) && reply_users?.join() !== this.app.ids.user)
        .map(({ ts }) => ts),
      ...activeThreads.filter((thread) => !roots.some(({ ts }) => ts === thread)),
    ];
    const messages = [...roots];
    for (const thread of threads)
      messages.push(...((await this.replies(chat.chat, thread, since, signal).catch(unlessGone)) ?? []));
    return messages
      .filter(({ ts, edited }) => isNew(ts) || isNew(edited?.ts))
      .sort((a, b) => a.ts.localeCompare(b.ts))
      .flatMap((message): ChatEvent[] => {
        const event = currentEventOf(message, chat, this.app);
        if (event?.type === 'edit' && isNew(message.ts)) return [{ type: 'message', message: event.message }, event];
        return event ? [event] : [];
      });
  }

  async thread(chat: Chat, root: string, signal: AbortSignal): Promise<ChatMessage[]> {
    const messages = await this.replies(chat.chat, root, undefined, signal);
    return messages.flatMap((message) => chatMessageOf(message, chat, this.app) ?? []);
  }

  /** The bot's own messages in a place, since a time. */
  async posted({ chat: channel, thread }: Place, since: Date): Promise<SlackMessage[]> {
    const pages = await allPages((cursor) => {
      const range = { channel, oldest: timestampOf(since), include_all_metadata: true, limit: PAGE, cursor };
      return this.api.call(Messages, ({ conversations }) =>
        thread ? conversations.replies({ ...range, ts: thread }) : conversations.history(range),
      );
    });
    return pages
      .flatMap(({ messages }) => messages)
      .filter(({ user, bot_id }) => user === this.app.ids.user || bot_id === this.app.ids.bot);
  }

  private async replies(
    channel: string,
    ts: string,
    since: Date | undefined,
    signal: AbortSignal,
  ): Promise<SlackMessage[]> {
    const oldest = since && timestampOf(since);
    const pages = await allPages((cursor) =>
      patiently(
        () =>
          this.api.call(Messages, (client) =>
            client.conversations.replies({ channel, ts, oldest, limit: PAGE, cursor }),
          ),
        signal,
      ),
    );
    return pages.flatMap(({ messages }) => messages);
  }
}
