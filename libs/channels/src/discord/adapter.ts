import type { Readable } from 'node:stream';
import { z } from 'zod';
import {
  type Adapter,
  type App,
  type Chat,
  type ChatEvent,
  type ChatMessage,
  type Content,
  type FileLink,
  type Layout,
  type OutgoingFile,
  type Place,
  type Posting,
  type Take,
  type Target,
} from '#libs/conversations';
import { notFound, type Outbound } from '#libs/foundation';
import type { Person } from '#libs/identity';
import type { Card } from '#libs/turn-view';
import type { DiscordCredentials } from '../credentials.js';
import { layOutAside } from '../lay-out.js';
import { DiscordApi } from './api.js';
import { DiscordDirectory } from './directory.js';
import { EventReader } from './events.js';
import { downloadFile } from './files.js';
import { DiscordGateway } from './gateway.js';
import { DiscordHistory } from './history.js';
import { takeInteraction } from './interactions.js';
import { listenerFor } from './listener.js';
import { MessageReader } from './messages.js';
import { DiscordPeople } from './people.js';
import { DiscordPosts } from './posts.js';

const EYES = encodeURIComponent('👀');

export class DiscordAdapter implements Adapter {
  /** A leading slash opens Discord's command picker. */
  readonly manners = { prefix: '!', language: 'en', replyIn: 'thread' } as const;
  /** A channel takes about five posts and five edits in five seconds. */
  readonly limits = { fileBytes: 10 * 2 ** 20, paceMs: 1100, editPaceMs: 1100, settleMs: 1000 };
  private readonly api: DiscordApi;
  private readonly gateway: DiscordGateway;
  private readonly directory: DiscordDirectory;
  private readonly people: DiscordPeople;
  private readonly events: EventReader;
  private readonly past: DiscordHistory;
  private readonly posts: DiscordPosts;

  constructor(
    credentials: DiscordCredentials,
    app: App,
    private readonly outbound: Outbound,
  ) {
    const guilds = credentials.guildIds ?? app.ids.guilds?.split(',') ?? [];
    this.api = new DiscordApi(credentials, outbound);
    this.gateway = new DiscordGateway(this.api, credentials.botToken);
    this.directory = new DiscordDirectory(this.api, app.ids.user ?? '', guilds);
    this.people = new DiscordPeople(this.api, guilds);
    const messages = new MessageReader(app, this.directory, this.people);
    this.events = new EventReader(this.directory, messages, this.people);
    this.past = new DiscordHistory(this.api, this.directory, messages);
    this.posts = new DiscordPosts(this.api, app, this.past);
  }

  /** Everything comes over the gateway. */
  takeWebhook(): Promise<never> {
    return Promise.reject(notFound('channel'));
  }

  connect(take: Take, signal: AbortSignal): Promise<{ closed: Promise<void> }> {
    const listener = listenerFor(this.events, take, (event) => takeInteraction(event, take, this.api, this.people));
    return this.gateway.connect(listener, signal);
  }

  chats(signal: AbortSignal): Promise<Chat[]> {
    return this.past.chats(signal);
  }

  async chatName(chat: string): Promise<string | undefined> {
    return (await this.directory.spot(chat)).name;
  }

  isPrivate(chat: string): Promise<boolean> {
    return this.directory.isPrivate(chat);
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

  /** A message comes with its names, its quote and what it forwards. */
  complete(content: Content): Promise<Content> {
    return Promise.resolve(content);
  }

  download(file: FileLink, signal: AbortSignal): Promise<Readable> {
    return downloadFile(file, { api: this.api, history: this.past, outbound: this.outbound }, signal);
  }

  async acknowledge({ chat, thread, id }: ChatMessage): Promise<void> {
    await this.api.call(z.unknown(), (rest) =>
      rest.put(`/channels/${thread ?? chat}/messages/${id}/reactions/${EYES}/@me`),
    );
  }

  layOut(markdown: string): Promise<Layout | undefined> {
    return layOutAside({ platform: 'discord', markdown });
  }

  simplify(layout: Layout): Promise<Layout | undefined> {
    return layOutAside({ platform: 'discord', layout });
  }

  /** Discord takes a file only with its message, which another process may post. So the file is its own name. */
  upload(_file: OutgoingFile, bytes: Buffer): Promise<string> {
    return Promise.resolve(bytes.toString('base64'));
  }

  post(target: Target, posting: Posting): Promise<string> {
    return this.posts.post(target, posting);
  }

  edit(place: Place, id: string, card: Card): Promise<void> {
    return this.posts.edit(place, id, card);
  }

  trace(target: Target, posting: Posting, since: Date): Promise<{ id: string } | 'safe' | 'unknown'> {
    return this.posts.trace(target, posting, since);
  }
}
