import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { type WebSocket, WebSocketServer } from 'ws';

export type Transport = 'webhook' | 'socket';
export type Operation =
  | 'check'
  | 'connect'
  | 'person'
  | 'chats'
  | 'history'
  | 'post'
  | 'edit'
  | 'whisper'
  | 'thread'
  | 'react'
  | 'upload'
  | 'download'
  | 'document';

export const randomId = (prefix: string) => prefix + randomBytes(8).toString('hex');

const ACK_WITHIN_MS = 3000;

export interface Person {
  id: string;
  name: string;
  isOutsider?: boolean;
  isGuest?: boolean;
  isBot?: boolean;
  /** Only Slack tells it. */
  timeZone?: string;
}

export interface Chat {
  id: string;
  name: string;
  isDirect: boolean;
  isPrivate?: boolean;
  apps: App[];
  messages: Message[];
}

export interface File {
  id: string;
  name: string;
  bytes: Buffer;
  isImage: boolean;
}

export interface Saying {
  mention?: (App | Person)[];
  everyone?: boolean;
  thread?: Message;
  quote?: Message;
  file?: { name: string; bytes: Buffer; isImage?: boolean };
  forward?: { author: Person; text: string; raw?: object }[];
  /** Fields in the platform's own terms, for what only it has. */
  raw?: object;
}

/** The controls of a bot's message, as read back from the platform's own format. */
export interface Controls {
  buttons: { label: string; action: string }[];
  selects: { label: string; action: string; options: { label: string; value: string }[] }[];
}

export interface Press {
  /** What only the person who pressed was shown. */
  whisper: string | undefined;
  /** Delivers the very same click again, and resolves with its whisper. */
  replay(): Promise<string | undefined>;
}

export interface Message extends Omit<Saying, 'file'> {
  id: string;
  chat: Chat;
  author: Person | App;
  text: string;
  at: number;
  file?: File | undefined;
  editedAt?: number;
  isRecalled?: boolean;
  /** Of a bot's post: the platform's name for its form, and the request that made it. */
  form?: string;
  request?;
  /** Set for a card, even one whose controls are gone. Its `text` is then what people read in it, without markup. */
  controls?: Controls;
  edits?: number;
}

/** `error` is an HTTP status, `drop` for a connection that is cut, `hang` for no answer, or one of the platform's own errors. */
export interface Fault {
  error: number | string;
  /** The call is carried out before it fails. */
  afterwards?: boolean;
  times?: number;
  when?: (request) => boolean;
}

/** A bot's app, as its platform knows it. */
export class App {
  readonly secret = randomId('');
  readonly sockets = new Set<WebSocket>();
  readonly faults: (Fault & { operation: Operation })[] = [];
  readonly calls: Operation[] = [];
  readonly reactedTo = new Set<Message>();
  readonly missingScopes = new Set<string>();
  readonly buckets = new Map<string, { tokens: number; at: number }>();
  webhookUrl: string | undefined;
  /** Where it is told to open its socket. */
  socketHost: string | undefined;
  isRevoked = false;
  /** How often it has gone over a documented rate. */
  timesLimited = 0;
  connections = 0;
  /** Stands in for an acknowledgement, on a platform that has none. Resolves with whether the event was stored. */
  untilStored: (happening: Happening) => Promise<boolean> = () => Promise.resolve(true);

  constructor(
    readonly id: string,
    readonly name: string,
  ) {}

  fail(operation: Operation, fault: Fault) {
    this.faults.push({ times: 1, ...fault, operation });
  }

  count(operation: Operation) {
    return this.calls.filter((call) => call === operation).length;
  }

  dropSockets() {
    for (const socket of this.sockets) socket.terminate();
  }

  /** They stay open, and nothing passes either way. */
  muteSockets() {
    for (const socket of this.sockets) socket.pause();
    this.sockets.clear();
  }
}

export interface Answer {
  status?: number;
  headers?: Record<string, string>;
  body: object | Buffer | string;
}

export interface Call {
  method: string;
  url: URL;
  headers: IncomingMessage['headers'];
  body: Buffer;
}

/** What a chat platform's server is, apart from its wire protocol: people, chats, apps, deliveries and faults. */
export abstract class ChatPlatform {
  abstract readonly name: 'feishu' | 'slack' | 'discord';
  /** The platform's own errors for what every platform can do wrong. */
  abstract readonly errors: Record<'form' | 'notInRoom' | 'scope', number | string>;
  url = '';
  /** The pauses before an event that was not acknowledged comes again. The real ones are minutes and hours. */
  redeliveryMs: number[] = [];
  /** Asked on every call that has no fault of its own. */
  chaos: (operation: Operation) => Fault | undefined = () => undefined;
  protected readonly apps: App[] = [];
  protected readonly people: Person[] = [];
  protected readonly chats: Chat[] = [];
  protected readonly files = new Map<string, File>();
  private readonly acks = new Map<string, (answer: string | undefined) => void>();
  private readonly webSockets = new WebSocketServer({ noServer: true });
  private lastAt = 0;
  private readonly server = createServer((request, response) => void this.serve(request, response)).on(
    'upgrade',
    (request, socket, head) => {
      const app = this.apps.find(({ secret }) => request.url?.includes(secret));
      if (!app) return socket.destroy();
      this.webSockets.handleUpgrade(request, socket, head, (webSocket) => {
        app.connections++;
        app.sockets.add(webSocket.on('error', () => undefined).on('close', () => app.sockets.delete(webSocket)));
        this.greet(webSocket, (id, isOk, body = '') => this.acks.get(id)?.(isOk ? body : undefined));
      });
    },
  );

  /** The body of `POST /bots/{bot}/channels`. */
  abstract credentials(app: App, transport: Transport): object;
  /** A request as the platform would send it, signed at `at`. */
  abstract webhookRequest(app: App, event: object, at?: number): { headers: Record<string, string>; body: string };
  abstract eventOf(app: App, happening: Happening): object | undefined;
  /**
   * Picks from the card's selects in turn, by the options' places, and then presses the button with this label.
   * `controls` are those that the person's client still shows. Rejects if the app does not answer in time.
   */
  abstract press(
    card: Message,
    person: Person,
    label: string,
    options?: { picks?: number[]; controls?: Controls },
  ): Promise<Press>;
  protected abstract newId(kind: 'app' | 'person' | 'group' | 'direct' | 'message' | 'file', at?: number): string;
  protected abstract answer(call: Call): Promise<Answer | 'drop'>;
  protected abstract errorAnswer(error: number | string): Answer;
  protected abstract greet(socket: WebSocket, onAck: (id: string, isOk: boolean, body?: string) => void): void;
  protected abstract sendEvent(socket: WebSocket, id: string, event: object): void;

  async start(host = '127.0.0.1') {
    await once(this.server.listen(0, host), 'listening');
    this.url = `http://${host}:${(this.server.address() as AddressInfo).port}`;
    return this;
  }

  stop() {
    this.redeliveryMs = [];
    for (const socket of this.webSockets.clients) socket.terminate();
    this.server.closeAllConnections();
    this.server.close();
  }

  app(name = 'ada') {
    return this.apps[this.apps.push(new App(this.newId('app'), name)) - 1] as App;
  }

  person(name: string, traits: Omit<Person, 'id' | 'name'> = {}) {
    return this.people[this.people.push({ id: this.newId('person'), name, ...traits }) - 1] as Person;
  }

  group(name: string, ...apps: App[]) {
    return this.chats[
      this.chats.push({ id: this.newId('group'), name, isDirect: false, apps, messages: [] }) - 1
    ] as Chat;
  }

  direct(app: App) {
    return this.chats[
      this.chats.push({ id: this.newId('direct'), name: '', isDirect: true, apps: [app], messages: [] }) - 1
    ] as Chat;
  }

  /** Puts a message into a chat's history, and tells no app. */
  write(chat: Chat, author: Person | App, text: string, { file, ...saying }: Saying = {}): Message {
    const at = (this.lastAt = Math.max(Date.now(), this.lastAt + 0.002));
    const stored = file && this.store(file.name, file.bytes, file.isImage);
    const message = { ...saying, id: this.newId('message', at), chat, author, text, at, file: stored };
    chat.messages.push(message);
    return message;
  }

  /** Resolves once every app in the chat has had its first chance to acknowledge. */
  async say(chat: Chat, author: Person, text: string, saying: Saying = {}) {
    const message = this.write(chat, author, text, saying);
    await this.announce(chat.apps, { type: 'message', message });
    return message;
  }

  edit(message: Message, text: string) {
    Object.assign(message, { text, editedAt: Date.now() });
    return this.announce(message.chat.apps, { type: 'edit', message });
  }

  recall(message: Message) {
    message.isRecalled = true;
    return this.announce(message.chat.apps, { type: 'recall', message });
  }

  thumb(message: Message, person: Person, direction: 'up' | 'down', isRemoved = false) {
    return this.announce(message.chat.apps, { type: 'thumb', message, person, direction, isRemoved });
  }

  invite(app: App, chat: Chat) {
    chat.apps.push(app);
    return this.announce([app], { type: 'joined', chat });
  }

  announce(apps: App[], happening: Happening) {
    return Promise.all(
      apps.map(async (app) => {
        const event = this.eventOf(app, happening);
        return event ? this.deliver(app, event) : false;
      }),
    );
  }

  /** Resolves with whether the first attempt was acknowledged. */
  async deliver(app: App, event: object, attempt = 0): Promise<boolean> {
    const isAcked = (await this.exchange(app, event)) !== undefined;
    const pauseMs = this.redeliveryMs[attempt];
    if (!isAcked && pauseMs !== undefined)
      void sleep(pauseMs, undefined, { ref: false }).then(() => this.deliver(app, event, attempt + 1));
    return isAcked;
  }

  postsOf(app: App, chat: Chat) {
    return chat.messages.filter(({ author }) => author === app);
  }

  /** One attempt. Resolves with the body of its acknowledgement, if one came in time. */
  protected exchange(app: App, event: object) {
    return app.webhookUrl ? this.overWebhook(app, app.webhookUrl, event) : this.overSocket(app, event);
  }

  protected socketOrigin(app: App) {
    return `ws://${app.socketHost ?? new URL(this.url).hostname}:${new URL(this.url).port}`;
  }

  protected store(name: string, bytes: Buffer, isImage = false) {
    const file = { id: this.newId('file'), name, bytes, isImage };
    this.files.set(file.id, file);
    return file;
  }

  protected findMessage(app: App, id: string, chatId?: string) {
    const chats = this.chats.filter((chat) => chat.apps.includes(app) && chat.id === (chatId ?? chat.id));
    return chats.flatMap(({ messages }) => messages).find((message) => message.id === id);
  }

  /** A token bucket. True if the call is over the rate. */
  protected isOverRate(app: App, key: string, perSecond: number, burst: number) {
    const { tokens, at } = app.buckets.get(key) ?? { tokens: burst, at: Date.now() };
    const left = Math.min(burst, tokens + ((Date.now() - at) / 1000) * perSecond);
    app.buckets.set(key, { tokens: left >= 1 ? left - 1 : left, at: Date.now() });
    if (left < 1) app.timesLimited++;
    return left < 1;
  }

  /** Carries a call out, unless a fault comes between. */
  protected async perform(app: App, operation: Operation, request: unknown, work: () => Answer | Promise<Answer>) {
    app.calls.push(operation);
    const planned = app.faults.find(
      (each) => each.operation === operation && each.times !== 0 && (each.when?.(request) ?? true),
    );
    if (planned?.times) planned.times--;
    const fault = planned ?? this.chaos(operation);
    if (!fault) return work();
    if (fault.afterwards) await work();
    if (fault.error === 'hang') return new Promise<never>(() => undefined);
    return fault.error === 'drop' ? 'drop' : this.errorAnswer(fault.error);
  }

  protected formData({ headers, body }: Call) {
    return new Response(new Uint8Array(body), {
      headers: { 'content-type': String(headers['content-type']) },
    }).formData();
  }

  private async serve(request: IncomingMessage, response: ServerResponse) {
    const body = await buffer(request).catch(() => undefined);
    if (!body) return;
    const answer = await this.answer({
      method: request.method ?? '',
      url: new URL(request.url ?? '', this.url),
      headers: request.headers,
      body,
    });
    if (answer === 'drop') return void response.destroy();
    const isJson = typeof answer.body === 'object' && !Buffer.isBuffer(answer.body);
    response.writeHead(answer.status ?? 200, {
      'content-type': isJson ? 'application/json' : 'application/octet-stream',
      ...answer.headers,
    });
    response.end(isJson ? JSON.stringify(answer.body) : answer.body);
  }

  private overWebhook(app: App, url: string, event: object) {
    return fetch(url, {
      method: 'POST',
      ...this.webhookRequest(app, event),
      signal: AbortSignal.timeout(ACK_WITHIN_MS),
    }).then(
      (response) => response.text().then((body) => (response.ok ? body : undefined)),
      () => undefined,
    );
  }

  private async overSocket(app: App, event: object) {
    const socket = [...app.sockets].at(-1);
    if (!socket) return undefined;
    const id = randomId('');
    const acked = new Promise<string | undefined>((resolve) => this.acks.set(id, resolve));
    this.sendEvent(socket, id, event);
    return Promise.race([acked, sleep(ACK_WITHIN_MS, undefined, { ref: false })]).finally(() => this.acks.delete(id));
  }
}

export type Happening =
  | { type: 'message' | 'edit' | 'recall'; message: Message }
  | { type: 'thumb'; message: Message; person: Person; direction: 'up' | 'down'; isRemoved: boolean }
  | { type: 'joined'; chat: Chat }
  | { type: 'departure'; person: Person }
  | { type: 'unknown' };
