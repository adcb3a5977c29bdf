import { z } from 'zod';
import { type App, type Chat, type ChatEvent, type ChatMessage, patiently, unlessGone } from '#libs/conversations';
import { PlatformId, readable } from '../wire.js';
import { dataOf, type FeishuApi } from './api.js';
import { chatMessageOf, Item } from './messages.js';

const PAGE = 50;
const MOST_PAGES = 100;
const THREAD_PAGES = 4;
const THREADS_GROW_FOR_MS = 24 * 3600_000;
/** Without it, a card is read as a mere summary. */
const CARDS_AS_SENT = { card_msg_content_type: 'user_card_content' };

const paged = <Entry extends z.ZodType>(entry: Entry): z.ZodType<Page<z.output<Entry>>> =>
  dataOf({ items: readable(entry), has_more: z.boolean().default(false), page_token: z.string().optional() });

interface Page<Entry> {
  items: Entry[];
  has_more: boolean;
  page_token?: string | undefined;
}

const Group = z.object({
  chat_id: PlatformId,
  name: z.string().optional(),
  external: z.boolean().optional(),
  tenant_key: z.string().optional(),
});
const [Items, Groups] = [paged(Item), paged(Group)];

async function allPages<Entry>(
  read: (token: string | undefined) => Promise<Page<Entry>>,
  isEnough: (entries: Entry[]) => boolean,
  signal: AbortSignal,
): Promise<Entry[]> {
  const entries: Entry[] = [];
  for (let page: Page<Entry> | undefined, count = 0; count < MOST_PAGES; count++) {
    const token = page?.page_token;
    page = await patiently(() => read(token), signal);
    entries.push(...page.items);
    if (!page.has_more || isEnough(entries)) break;
  }
  return entries;
}

export class FeishuHistory {
  constructor(
    private readonly api: FeishuApi,
    private readonly app: App,
  ) {}

  /** Feishu lists no direct chats. */
  groups(signal: AbortSignal): Promise<z.infer<typeof Group>[]> {
    return allPages(
      (page_token) =>
        this.api.call(Groups, (client) => client.im.chat.list({ params: { page_size: 100, page_token } })),
      () => false,
      signal,
    );
  }

  /** The message itself and, for a forwarded bundle, all that is in it. */
  async read(messageId: string, idType: 'open_id' | 'union_id' = 'open_id'): Promise<Item[]> {
    const params = { ...CARDS_AS_SENT, user_id_type: idType };
    return (await this.api.call(Items, (client) => client.im.message.get({ path: { message_id: messageId }, params })))
      .items;
  }

  /** A chat lists only the roots of its threads. Each thread costs calls of its own, so old and quiet ones are left out. */
  async since(chat: Chat, activeThreads: string[], since: Date, signal: AbortSignal): Promise<ChatEvent[]> {
    const isNew = (time: number | undefined): boolean => (time ?? 0) >= since.getTime();
    const reachesBack = (items: Item[]): boolean => !isNew(items.at(-1)?.create_time);
    const listed = await this.list('chat', chat.chat, reachesBack, signal);
    const roots = listed.filter(
      (item) => isNew(item.create_time + THREADS_GROW_FOR_MS) || activeThreads.includes(item.message_id),
    );
    for (const root of activeThreads.filter((id) => !listed.some(({ message_id }) => message_id === id)))
      roots.push(...((await patiently(() => this.read(root), signal).catch(unlessGone)) ?? []).slice(0, 1));

    const items = [...listed];
    for (const thread_id of new Set(roots.map((root) => root.thread_id)))
      if (thread_id)
        items.push(...((await this.list('thread', thread_id, reachesBack, signal).catch(unlessGone)) ?? []));
    return items
      .sort((a, b) => a.create_time - b.create_time)
      .flatMap((item): ChatEvent[] => {
        if (item.deleted) return [{ type: 'recall', chat: chat.chat, id: item.message_id }];
        const message = chatMessageOf(item, chat, this.app);
        const isEdited = item.updated && isNew(item.update_time);
        return message
          ? [
              ...(isNew(item.create_time) ? [{ type: 'message', message } as const] : []),
              ...(isEdited ? [{ type: 'edit', message, at: new Date(item.update_time ?? 0) } as const] : []),
            ]
          : [];
      });
  }

  async thread(chat: Chat, rootId: string, signal: AbortSignal): Promise<ChatMessage[]> {
    const [root] = await patiently(() => this.read(rootId), signal);
    const newest = root?.thread_id
      ? await this.list('thread', root.thread_id, (items) => items.length >= THREAD_PAGES * PAGE, signal)
      : [];
    return [...(root ? [root] : []), ...newest.filter(({ message_id }) => message_id !== rootId).reverse()]
      .filter(({ deleted }) => !deleted)
      .flatMap((item) => chatMessageOf(item, chat, this.app) ?? []);
  }

  /** Newest first, as a thread ignores a range of time. */
  private list(
    type: 'chat' | 'thread',
    id: string,
    isEnough: (items: Item[]) => boolean,
    signal: AbortSignal,
  ): Promise<Item[]> {
    const params = {
      ...CARDS_AS_SENT,
      container_id_type: type,
      container_id: id,
      sort_type: 'ByCreateTimeDesc',
      page_size: PAGE,
    } as const;
    return allPages(
      (page_token) => this.api.call(Items, (client) => client.im.message.list({ params: { ...params, page_token } })),
      isEnough,
      signal,
    );
  }
}
