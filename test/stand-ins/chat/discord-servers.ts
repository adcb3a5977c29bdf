import { extname } from 'node:path';
import type { WebSocket } from 'ws';
import { type Dispatch, Gateway } from './discord-gateway.js';
import {
  App,
  type Chat,
  ChatPlatform,
  type File,
  type Happening,
  type Message,
  type Person,
  randomId,
  type Saying,
} from './platform.js';

const EPOCH_MS = 1_420_070_400_000;
const VIEW_CHANNEL = String(1 << 10);
const IS_GUEST = 1 << 4;

export interface Server {
  id: string;
  apps: App[];
}

/** A thread has the id of its root. That of a private one is no message that anyone sees. */
export interface Thread {
  root: Message;
  name: string;
  isArchived?: boolean;
  isLocked?: boolean;
  isPrivate?: boolean;
}

/** Discord's servers, threads and people, and what its gateway tells of them. */
export abstract class DiscordServers extends ChatPlatform {
  private serial = 0;
  /** The company's. It has every app, every person but outsiders, and every group that no other server has. */
  readonly home: Server = { id: this.newId(), apps: [] };
  readonly threads = new Map<string, Thread>();
  readonly gateway = new Gateway((app, sessionId) => this.greeting(app, sessionId));
  /** Addresses of files that were signed with an earlier one have expired. */
  signature = randomId('');
  private readonly servers = [this.home];
  private readonly elsewhere = new Map<Chat, Server>();

  override app(name?: string) {
    const app = super.app(name);
    this.home.apps.push(app);
    return app;
  }

  /** Another server, with one group, to which someone adds the app. */
  otherServer(app: App) {
    const [server, chat] = [{ id: this.newId(), apps: [app] }, this.group('general', app)];
    this.servers.push(server);
    this.elsewhere.set(chat, server);
    this.gateway.dispatch(app, { t: 'GUILD_CREATE', d: this.guild(app, server) });
    return { id: server.id, chat };
  }

  privateThread(chat: Chat, author: Person) {
    const root = Object.assign(this.write(chat, author, ''), { isRecalled: true });
    this.startThread({ root, name: 'between us', isPrivate: true });
    return root;
  }

  /** The role that Discord makes for a bot. */
  roleOf(app: App) {
    return String(BigInt(app.id) + (1n << 21n));
  }

  override write(chat: Chat, author: Person | App, text: string, saying: Saying = {}) {
    if (saying.thread && !this.threads.has(saying.thread.id)) this.startThread({ root: saying.thread, name: 'talk' });
    return super.write(chat, author, text, saying);
  }

  webhookRequest(): never {
    throw new Error('Discord sends no messages by webhook.');
  }

  /** Nothing is acknowledged here, so an event counts as taken once the app's own records have it. */
  override announce(apps: App[], happening: Happening) {
    return Promise.all(
      apps.map(async (app) => {
        const event = this.eventOf(app, happening);
        return !!event && (await this.deliver(app, event)) && app.untilStored(happening);
      }),
    );
  }

  override deliver(app: App, event: object) {
    return Promise.resolve(this.gateway.dispatch(app, event as Dispatch));
  }

  eventOf(app: App, happening: Happening): Dispatch | undefined {
    if (happening.type === 'unknown') return { t: 'HOLOGRAM_CREATE', d: {} };
    // Only an app with the privileged intent for members is told.
    if (happening.type === 'departure') return undefined;
    if (happening.type === 'joined') return { t: 'CHANNEL_UPDATE', d: this.channel(app, happening.chat) };
    const { message } = happening;
    const { id, chat, author } = message;
    const place = { channel_id: (message.thread ?? chat).id, guild_id: this.serverOf(chat)?.id };
    if (happening.type === 'recall') return { t: 'MESSAGE_DELETE', d: { id, ...place } };
    if (happening.type === 'thumb') {
      const emoji = { id: null, name: happening.direction === 'up' ? '👍' : '👎' };
      const t = happening.isRemoved ? 'MESSAGE_REACTION_REMOVE' : 'MESSAGE_REACTION_ADD';
      return { t, d: { user_id: happening.person.id, message_id: id, emoji, ...place } };
    }
    const member = chat.isDirect ? undefined : this.member(author);
    const t = happening.type === 'edit' ? 'MESSAGE_UPDATE' : 'MESSAGE_CREATE';
    return { t, d: { member, ...this.wire(message), ...place } };
  }

  protected newId(_kind?: string, at = Date.now()) {
    return String((BigInt(Math.floor(at) - EPOCH_MS) << 22n) + BigInt(++this.serial));
  }

  protected tokenOf(app: App) {
    return `token.${app.secret}`;
  }

  protected gatewayUrl(app: App) {
    return `${this.socketOrigin(app)}/${app.secret}`;
  }

  protected greet(socket: WebSocket) {
    const app = this.apps.find(({ sockets }) => sockets.has(socket)) as App;
    this.gateway.serve(app, socket, this.tokenOf(app));
  }

  protected sendEvent(): never {
    throw new Error('Discord sends events within a session.');
  }

  protected serversOf(app: App) {
    return this.servers.filter(({ apps }) => apps.includes(app));
  }

  protected serverOf(chat: Chat) {
    return chat.isDirect ? undefined : (this.elsewhere.get(chat) ?? this.home);
  }

  protected startThread(thread: Thread) {
    this.threads.set(thread.root.id, thread);
    for (const app of thread.root.chat.apps) this.gateway.dispatch(app, { t: 'THREAD_CREATE', d: this.thread(thread) });
  }

  protected user(who: Person | App) {
    const bot = who instanceof App || who.isBot;
    return { id: who.id, username: bot ? who.name : `user${who.id}`, global_name: bot ? null : who.name, bot };
  }

  /** Whoever speaks in a server without belonging to it is a guest there. */
  protected member(who: Person | App) {
    if (who instanceof App) return { roles: [this.roleOf(who)], flags: 0 };
    return { roles: [], nick: null, flags: who.isOutsider || who.isGuest ? IS_GUEST : 0 };
  }

  /** A server lists every channel, even those that the app may not see. */
  protected guild(app: App, server: Server) {
    const isHere = (chat: Chat) => this.serverOf(chat) === server;
    const threads = [...this.threads.values()].filter(
      ({ root: { chat }, isArchived }) => !isArchived && isHere(chat) && chat.apps.includes(app),
    );
    return {
      id: server.id,
      name: 'Example Firm',
      unavailable: false,
      roles: [
        { id: server.id, name: '@everyone', permissions: VIEW_CHANNEL },
        { id: this.roleOf(app), name: app.name, permissions: '309237763136', tags: { bot_id: app.id } },
      ],
      members: [{ user: this.user(app), ...this.member(app) }],
      channels: this.chats.filter(isHere).map((chat) => ({ ...this.channel(app, chat), guild_id: undefined })),
      threads: threads.map((thread) => this.thread(thread)),
    };
  }

  protected channel(app: App, chat: Chat) {
    const guild_id = this.serverOf(chat)?.id;
    if (!guild_id) return { id: chat.id, type: 1 };
    const [allowed, denied] = [
      { allow: VIEW_CHANNEL, deny: '0' },
      { allow: '0', deny: VIEW_CHANNEL },
    ];
    const permission_overwrites = [
      ...(chat.isPrivate ? [{ id: guild_id, type: 0, ...denied }] : []),
      { id: app.id, type: 1, ...(chat.apps.includes(app) ? allowed : denied) },
    ];
    return { id: chat.id, type: 0, guild_id, name: chat.name, parent_id: null, permission_overwrites };
  }

  protected thread({ root, name, isArchived = false, isLocked = false, isPrivate }: Thread) {
    return {
      id: root.id,
      type: isPrivate ? 12 : 11,
      guild_id: this.serverOf(root.chat)?.id,
      parent_id: root.chat.id,
      name,
      last_message_id: root.chat.messages.findLast(({ thread }) => thread === root)?.id ?? null,
      thread_metadata: { archived: isArchived, locked: isLocked },
    };
  }

  /** As the history has it, which is without its server and its author's membership. */
  protected wire(message: Message, isQuoted = false): object {
    const { id, author, text, thread, quote, file, forward, mention = [], everyone, editedAt, chat, request } = message;
    const isApp = author instanceof App;
    const tokens = [...(everyone ? ['@everyone'] : []), ...mention.map((who) => `<@${who.id}>`)];
    return {
      id,
      channel_id: (thread ?? chat).id,
      type: quote ? 19 : 0,
      author: this.user(author),
      content: message.controls ? '' : [...tokens, text].join(' ').trim(),
      timestamp: new Date(message.at).toISOString().replace('Z', '000+00:00'),
      edited_timestamp: editedAt ? new Date(editedAt).toISOString().replace('Z', '000+00:00') : null,
      mentions: [...mention, ...(quote && !isApp ? [quote.author] : [])].map((who) => this.user(who)),
      mention_roles: [],
      mention_everyone: !!everyone,
      attachments: file ? [this.attachment(file)] : [],
      embeds: request?.embeds?.map((embed) => ({ type: 'rich', ...embed })) ?? [],
      components: request?.components ?? [],
      ...(quote && { message_reference: { type: 0, message_id: quote.id } }),
      ...(quote && !isQuoted && { referenced_message: quote.isRecalled ? null : this.wire(quote, true) }),
      ...(forward && {
        message_reference: { type: 1, message_id: this.home.id },
        message_snapshots: forward.map((each) => ({ message: { type: 0, content: each.text, ...each.raw } })),
      }),
      ...message.raw,
    };
  }

  private attachment({ id, name, bytes }: File) {
    const ending = extname(name);
    const title = name.slice(0, name.length - ending.length);
    const stem = title.replace(/[^\w-]+/g, '_');
    const url = `${this.url}/attachments/${id}?hm=${this.signature}`;
    return { id, filename: stem + ending, ...(stem !== title && { title }), size: bytes.length, url };
  }

  private greeting(app: App, session_id: string): Dispatch[] {
    const servers = this.serversOf(app);
    const ready = {
      v: 10,
      user: this.user(app),
      guilds: servers.map(({ id }) => ({ id, unavailable: true })),
      session_id,
      resume_gateway_url: this.gateway.lineOf(app).resumeUrl ?? this.gatewayUrl(app),
      application: { id: app.id, flags: 0 },
    };
    return [{ t: 'READY', d: ready }, ...servers.map((server) => ({ t: 'GUILD_CREATE', d: this.guild(app, server) }))];
  }
}
