import { Readable } from 'node:stream';
import { toString } from 'mdast-util-to-string';
import { z } from 'zod';
import {
  type Adapter,
  type App,
  CANNOT_EDIT,
  type Chat,
  type ChatEvent,
  type ChatMessage,
  type Content,
  type FileLink,
  type Layout,
  type OutgoingFile,
  type Place,
  PlatformError,
  type Posting,
  type Take,
  type Target,
  unlessPassing,
  type WebhookRequest,
} from '#libs/conversations';
import { type Outbound, shorten } from '#libs/foundation';
import type { Person } from '#libs/identity';
import type { Card } from '#libs/turn-view';
import type { FeishuCredentials } from '../credentials.js';
import { layOutAside } from '../lay-out.js';
import { PlatformId } from '../wire.js';
import { dataOf, FeishuApi } from './api.js';
import { feishuCard } from './cards.js';
import { answerFeishuClick } from './clicks.js';
import { FileSource } from './content.js';
import { FeishuDocuments } from './documents/documents.js';
import { withEnclosures } from './enclosures.js';
import { NO_THREAD_OR_EDIT, NOTHING_TO_REPLY_TO } from './errors.js';
import { feishuEventOf, type MergedEvent, verifiedEvent } from './events.js';
import { FEISHU_FORMS } from './forms.js';
import { FeishuHistory } from './history.js';
import { FeishuPeople } from './people.js';
import { connectToFeishu } from './socket.js';

const MB = 2 ** 20;
const LARGEST_IMAGE = 10 * MB;
const PREVIEW_CHARACTERS = 100;
/** Feishu posts each `uuid` once within an hour. */
const UUID_HOLDS_MS = 55 * 60_000;

const Posted = dataOf({ message_id: PlatformId });
const Named = dataOf({ name: z.string().optional() });
const Public = dataOf({ chat_type: z.literal('public') });

function messageOf(posting: Posting): { msg_type: string; content: string; uuid: string } {
  const as = (msg_type: string, content: object): ReturnType<typeof messageOf> => ({
    msg_type,
    content: JSON.stringify(content),
    uuid: posting.key,
  });
  if ('card' in posting) return { msg_type: 'interactive', content: feishuCard(posting.card), uuid: posting.key };
  if ('file' in posting) return as(posting.file.form, { [`${posting.file.form}_key`]: posting.upload });
  const text = FEISHU_FORMS.render(posting.form, posting.blocks);
  if (posting.form !== 'card') return as('text', { text });
  // Without a summary, the list of chats says only that a card has come.
  const preview = shorten(posting.blocks.map((block) => toString(block)).join(' '), PREVIEW_CHARACTERS);
  return as('interactive', {
    schema: '2.0',
    config: {
      update_multi: true,
      summary: { content: FEISHU_FORMS.render('text', [{ type: 'text', value: preview }]) },
    },
    body: { elements: [{ tag: 'markdown', content: text }] },
  });
}

export class FeishuAdapter implements Adapter {
  readonly manners: Adapter['manners'];
  /** A card takes five edits a second, which is less than the app's 1,000 a minute. */
  readonly limits = { fileBytes: 30 * MB, paceMs: 250, editPaceMs: 250, settleMs: 0 };
  readonly documents: FeishuDocuments;
  private readonly api: FeishuApi;
  private readonly past: FeishuHistory;
  private readonly people: FeishuPeople;

  constructor(
    private readonly credentials: FeishuCredentials,
    private readonly app: App,
    private readonly outbound: Outbound,
  ) {
    this.api = new FeishuApi(credentials, outbound);
    this.documents = new FeishuDocuments(this.api, app.name);
    this.past = new FeishuHistory(this.api, app);
    this.people = new FeishuPeople(this.api, this.past);
    this.manners = {
      prefix: '/',
      language: this.api.domain.includes('larksuite') ? 'en' : 'zh',
      replyIn: 'place-unless-busy',
    };
  }

  async takeWebhook(request: WebhookRequest, take: Take): Promise<object | undefined> {
    const verified = verifiedEvent(request, this.credentials);
    return 'challenge' in verified ? verified : this.receive(verified.merged, take);
  }

  connect(take: Take, signal: AbortSignal): Promise<{ closed: Promise<void> }> {
    return connectToFeishu(this.credentials, this.api, this.outbound, (merged) => this.receive(merged, take), signal);
  }

  async chats(signal: AbortSignal): Promise<Chat[]> {
    return (await this.past.groups(signal)).map(({ chat_id, name }) => ({ chat: chat_id, room: 'group', name }));
  }

  async chatName(chat_id: string): Promise<string | undefined> {
    return (await this.api.call(Named, (client) => client.im.chat.get({ path: { chat_id } }))).name;
  }

  async isPrivate(chat_id: string): Promise<boolean> {
    const info = await this.api
      .call(z.unknown(), (client) => client.im.chat.get({ path: { chat_id } }))
      .catch(unlessPassing);
    return !Public.safeParse(info).success;
  }

  history(chat: Chat, threads: string[], since: Date, signal: AbortSignal): Promise<ChatEvent[]> {
    return this.past.since(chat, threads, since, signal);
  }

  thread(chat: Chat, root: string, signal: AbortSignal): Promise<ChatMessage[]> {
    return this.past.thread(chat, root, signal);
  }

  identify(message: ChatMessage): Promise<Person> {
    return this.people.identify(message);
  }

  complete(content: Content, signal: AbortSignal): Promise<Content> {
    return withEnclosures(content, { history: this.past, people: this.people, app: this.app }, signal);
  }

  download({ source }: FileLink): Promise<Readable> {
    const { messageId, key, type } = FileSource.parse(JSON.parse(source));
    return this.api.call(z.instanceof(Readable), async (client) =>
      (
        await client.im.messageResource.get({ path: { message_id: messageId, file_key: key }, params: { type } })
      ).getReadableStream(),
    );
  }

  async acknowledge({ id }: ChatMessage): Promise<void> {
    const reaction = { path: { message_id: id }, data: { reaction_type: { emoji_type: 'OnIt' } } };
    await this.api.call(z.unknown(), (client) => client.im.messageReaction.create(reaction));
  }

  layOut(markdown: string): Promise<Layout | undefined> {
    return layOutAside({ platform: 'feishu', markdown });
  }

  simplify(layout: Layout): Promise<Layout | undefined> {
    return layOutAside({ platform: 'feishu', layout });
  }

  async upload({ name, form }: OutgoingFile, bytes: Buffer): Promise<string> {
    if (form === 'file') {
      const data = { file_type: 'stream', file_name: name, file: bytes } as const;
      return (await this.api.call(z.object({ file_key: PlatformId }), (client) => client.im.file.create({ data })))
        .file_key;
    }
    if (bytes.length > LARGEST_IMAGE)
      throw new PlatformError('rejected', 'file_too_large', 'Feishu shows pictures of up to 10 MB.');
    const data = { image_type: 'message', image: bytes } as const;
    return (await this.api.call(z.object({ image_key: PlatformId }), (client) => client.im.image.create({ data })))
      .image_key;
  }

  /**
   * Where the question has been recalled, it goes to the thread's root, and failing that to the chat. Each try has the same
   * `uuid`, as an earlier attempt may have arrived before the recall.
   */
  async post({ chat, room, thread, replyTo }: Target, posting: Posting): Promise<string> {
    const message = messageOf(posting);
    const anchors = new Set(thread ? [replyTo, thread] : room === 'group' ? [replyTo] : []);
    for (const message_id of anchors) {
      if (!message_id) continue;
      const reply = { path: { message_id }, data: { ...message, reply_in_thread: thread !== null } };
      try {
        return (await this.api.call(Posted, (client) => client.im.message.reply(reply))).message_id;
      } catch (error) {
        if (!(error instanceof PlatformError && [NOTHING_TO_REPLY_TO, NO_THREAD_OR_EDIT].includes(error.code)))
          throw error;
      }
    }
    const plain = { params: { receive_id_type: 'chat_id' }, data: { ...message, receive_id: chat } } as const;
    return (await this.api.call(Posted, (client) => client.im.message.create(plain))).message_id;
  }

  async edit(_place: Place, message_id: string, card: Card): Promise<void> {
    const patch = { path: { message_id }, data: { content: feishuCard(card) } };
    await this.api
      .call(z.unknown(), (client) => client.im.message.patch(patch))
      .catch((error: PlatformError) => {
        throw error.code === NO_THREAD_OR_EDIT ? new PlatformError('rejected', CANNOT_EDIT, error.message) : error;
      });
  }

  trace(_target: Target, _posting: Posting, since: Date): Promise<'safe' | 'unknown'> {
    return Promise.resolve(Date.now() - since.getTime() < UUID_HOLDS_MS ? 'safe' : 'unknown');
  }

  /** Resolves with what the acknowledgement carries, if anything. */
  private async receive(merged: MergedEvent, take: Take): Promise<object | undefined> {
    const { event, company } = feishuEventOf(merged, this.app);
    this.people.company = company ?? this.people.company;
    if (event?.type === 'click') return answerFeishuClick(event.click, take, this.manners.language);
    if (event) await take(event);
    return undefined;
  }
}
