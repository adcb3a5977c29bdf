import { setTimeout as sleep } from 'node:timers/promises';
import { asRead, cardOf, FLAGS, isWithinLimits, sideEffectsOf } from './discord-bodies.js';
import { DiscordServers, type Thread } from './discord-servers.js';
import {
  type Answer,
  type App,
  type Call,
  type Chat,
  type Controls,
  type Message,
  type Operation,
  type Person,
  type Press,
  randomId,
} from './platform.js';

const ANSWER_WITHIN_MS = 3000;
/** Discord cannot tell a silent answer from one that a whisper will follow. An app that answers sooner is done. */
const DEFERRED_AFTER_MS = 1400;
const FOLLOW_UP_WITHIN_MS = 5000;
const NONCE_LASTS_MS = 120_000;
const FILE_BYTES = 10 * 2 ** 20;

const STATUSES = { 30046: 429, 40005: 413, 50001: 403, 50007: 403, 50013: 403, 160005: 403 };
const NO_CONTENT: Answer = { status: 204, body: '' };

interface Interaction {
  app: App;
  sentAt: number;
  isAnswered: boolean;
  answer: PromiseWithResolvers<string | undefined>;
  followUp: PromiseWithResolvers<string>;
}

/** A channel or a thread. */
interface Place {
  chat: Chat;
  thread: Thread | undefined;
}

/** Discord's REST API and its interactions. */
export class DiscordStandIn extends DiscordServers {
  readonly name = 'discord';
  readonly errors = { form: 50035, notInRoom: 50001, scope: 50013 };
  /** The pings and link previews that bots have caused. */
  readonly sideEffects: string[] = [];
  private readonly nonces = new Map<string, Message>();
  /** The ids of the interactions that have had their first answer. */
  readonly answered = new Set<string>();
  private readonly interactions = new Map<string, Interaction>();

  credentials(app: App) {
    return { platform: 'discord', botToken: this.tokenOf(app), apiUrl: `${this.url}/api` };
  }

  async press(
    card: Message,
    person: Person,
    label: string,
    { picks = [], controls = card.controls }: { picks?: number[]; controls?: Controls } = {},
  ): Promise<Press> {
    const button = controls?.buttons.find((each) => each.label === label);
    if (!controls || !button) throw new Error(`The card has no button "${label}".`);
    let whisperOfPick: string | undefined;
    for (const [index, pick] of picks.entries()) {
      const select = controls.selects[index];
      const option = select?.options[pick];
      if (!option) throw new Error(`Select ${index} has no option ${pick}.`);
      const data = { component_type: 3, custom_id: select.action, values: [option.value] };
      whisperOfPick = (await this.interact(card, person, this.newId(), data)) ?? whisperOfPick;
    }
    const id = this.newId();
    const replay = () => this.interact(card, person, id, { component_type: 2, custom_id: button.action });
    return { whisper: (await replay()) ?? whisperOfPick, replay };
  }

  protected errorAnswer(error: number | string): Answer {
    const code = Number(error);
    if (code === 429)
      return { status: 429, headers: { 'retry-after': '1' }, body: { message: 'Rate limited.', retry_after: 1 } };
    if (code < 600) return { status: code, body: code < 500 ? { code: 0, message: `${code}` } : 'Server error' };
    const status = STATUSES[code] ?? (code < 20000 ? 404 : 400);
    return { status, headers: status === 429 ? { 'retry-after': '5' } : {}, body: { code, message: 'Refused' } };
  }

  protected async answer(call: Call): Promise<Answer | 'drop'> {
    const { pathname, searchParams } = call.url;
    if (pathname.startsWith('/attachments/')) return this.download(call);
    const path = decodeURIComponent(pathname.replace(/^\/api\/v10/, ''));
    const ids = path.match(/(?<=\/)\d+(?=\/|$)/g) ?? [];
    const request = { ...Object.fromEntries(searchParams), ...(await this.payloadOf(call)), path };
    if (/^\/(interactions|webhooks)\//.test(path)) return this.respond(path, request);
    const app = this.apps.find((each) => call.headers.authorization === `Bot ${this.tokenOf(each)}`);
    if (!app || app.isRevoked) return this.errorAnswer(401);
    if (this.isOverRate(app, 'global', 50, 50)) return this.errorAnswer(429);
    const route = `${call.method} ${path.replace(/\/\d+(?=\/|$)/g, '/:id')}`;
    const [operation, work] = this.inAccount(app, route, ids) ?? this.inChannel(app, route, ids, request);
    return operation ? this.perform(app, operation, request, work) : work();
  }

  private async payloadOf(call: Call) {
    if (!call.headers['content-type']?.startsWith('multipart/'))
      return call.body.length > 0 ? JSON.parse(call.body.toString()) : {};
    const form = await this.formData(call);
    const file = form.get('files[0]') as File;
    const files = [{ name: file.name, bytes: Buffer.from(await file.arrayBuffer()) }];
    return { ...JSON.parse(form.get('payload_json') as string), files };
  }

  private inAccount(app: App, route: string, [guildId, userId]: string[]): [Operation, () => Answer] | undefined {
    const server = this.serversOf(app).find(({ id }) => id === guildId);
    const ofGuild = (part: (guild: ReturnType<DiscordStandIn['guild']>) => object) => () =>
      server ? { body: part(this.guild(app, server)) } : this.errorAnswer(10004);
    switch (route) {
      case 'GET /users/@me':
        return ['check', () => ({ body: this.user(app) })];
      case 'GET /users/@me/guilds':
        return ['check', () => ({ body: this.serversOf(app).map(({ id }) => ({ id })) })];
      case 'GET /gateway/bot': {
        const remaining = this.gateway.lineOf(app).sessionsLeft;
        const session_start_limit = { total: 1000, remaining, reset_after: 600_000, max_concurrency: 1 };
        return ['connect', () => ({ body: { url: this.gatewayUrl(app), shards: 1, session_start_limit } })];
      }
      case 'GET /guilds/:id/roles':
        return ['chats', ofGuild(({ roles }) => roles)];
      case 'GET /guilds/:id/channels':
        return ['chats', ofGuild(({ channels }) => channels)];
      case 'GET /guilds/:id/threads/active':
        return ['chats', ofGuild(({ threads }) => ({ threads, members: [] }))];
      case 'GET /guilds/:id/members/:id': {
        if (userId === app.id) return ['chats', ofGuild(({ members }) => members[0] ?? {})];
        const person = this.people.find(({ id, isOutsider }) => id === userId && !isOutsider);
        if (!person) return ['person', () => this.errorAnswer(server ? 10007 : 10004)];
        return ['person', ofGuild(() => ({ user: this.user(person), ...this.member(person) }))];
      }
      default:
        return undefined;
    }
  }

  private inChannel(
    app: App,
    route: string,
    [id = '', messageId]: string[],
    request,
  ): [Operation | null, () => Answer] {
    const refusal = (error: number): [null, () => Answer] => [null, () => this.errorAnswer(error)];
    if (!route.includes(' /channels/')) return refusal(404);
    const thread = this.threads.get(id);
    const chat = thread?.root.chat ?? this.chats.find((each) => each.id === id);
    if (!chat) return refusal(10003);
    if (!chat.apps.includes(app)) return refusal(50001);
    const standing = chat.messages.filter((each) => !each.isRecalled && each.thread === thread?.root);
    const named = standing.find((each) => each.id === messageId);
    const withNamed = (work: (message: Message) => Answer) => () => (named ? work(named) : this.errorAnswer(10008));
    switch (route) {
      case 'GET /channels/:id':
        return ['chats', () => ({ body: thread ? this.thread(thread) : this.channel(app, chat) })];
      case 'PATCH /channels/:id':
        if (!thread || thread.isLocked) return refusal(50013);
        return [null, () => ({ body: this.thread(Object.assign(thread, { isArchived: request.archived })) })];
      case 'GET /channels/:id/messages':
        return ['history', () => this.page(app.missingScopes.has('history') ? [] : standing, request)];
      case 'POST /channels/:id/messages':
        return ['post', () => this.metered(app, 'post', id, () => this.post(app, { chat, thread }, request))];
      case 'PATCH /channels/:id/messages/:id':
        return [
          'edit',
          withNamed((message) => this.metered(app, 'edit', id, () => this.replace(app, thread, message, request))),
        ];
      case 'PUT /channels/:id/messages/:id/reactions/👀/@me':
        return ['react', withNamed((message) => (app.reactedTo.add(message), NO_CONTENT))];
      case 'POST /channels/:id/messages/:id/threads':
        if (thread || chat.isDirect) return refusal(50024);
        if (app.missingScopes.has('threads')) return refusal(50013);
        if (!request.name?.trim() || request.name.length > 100) return refusal(50035);
        return ['thread', withNamed((root) => this.openThread({ root, name: request.name }))];
      default:
        return refusal(404);
    }
  }

  /** Five in five seconds for each channel. */
  private metered(app: App, bucket: string, channel: string, work: () => Answer): Answer {
    const key = `${bucket} ${channel}`;
    const answer = this.isOverRate(app, key, 1, 5) ? this.errorAnswer(429) : work();
    const left = app.buckets.get(key)?.tokens ?? 0;
    const headers = {
      'x-ratelimit-bucket': bucket,
      'x-ratelimit-limit': '5',
      'x-ratelimit-remaining': String(Math.floor(left)),
      'x-ratelimit-reset-after': (1 - (left % 1)).toFixed(3),
    };
    return { ...answer, headers: { ...headers, ...answer.headers } };
  }

  private openThread(thread: Thread): Answer {
    if (this.threads.has(thread.root.id)) return this.errorAnswer(160004);
    this.startThread(thread);
    return { status: 201, body: this.thread(thread) };
  }

  private page(messages: Message[], { after, limit = '50' }): Answer {
    if (Number(limit) > 100) return this.errorAnswer(50035);
    const page = after
      ? messages.filter(({ id }) => BigInt(id) > BigInt(after)).slice(0, Number(limit))
      : messages.slice(-Number(limit));
    return { body: page.reverse().map((message) => this.wire(message)) };
  }

  private post(app: App, { chat, thread }: Place, request): Answer {
    const { content = '', embeds, files: [file] = [], nonce, enforce_nonce, message_reference: reference } = request;
    if (!isWithinLimits(request)) return this.errorAnswer(50035);
    if (!content.trim() && !embeds?.length && !file) return this.errorAnswer(50006);
    if (file?.bytes.length > FILE_BYTES) return this.errorAnswer(40005);
    if (thread?.isLocked) return this.errorAnswer(160005);
    if (thread?.isArchived) return this.errorAnswer(50083);
    if (reference && app.missingScopes.has('history')) return this.errorAnswer(160002);
    const earlier = enforce_nonce && this.nonces.get(`${app.id} ${nonce}`);
    if (earlier && Date.now() - earlier.at < NONCE_LASTS_MS) return { body: this.wire(earlier) };
    const quote = chat.messages.find(({ id, isRecalled }) => id === reference?.message_id && !isRecalled);
    if (reference && !quote && reference.fail_if_not_exists !== false) return this.errorAnswer(50035);

    const isImage = /\.(png|jpe?g|gif|webp)$/.test(file?.name);
    const message = this.write(chat, app, content.trim(), {
      thread: thread?.root,
      quote,
      file: file && { ...file, isImage },
    });
    const isCard = embeds?.length > 0 && !(request.flags & FLAGS.suppressEmbeds);
    Object.assign(message, { request, form: isCard ? 'card' : file ? 'file' : 'text' });
    if (isCard) Object.assign(message, cardOf(request), { edits: 0 });
    if (nonce) this.nonces.set(`${app.id} ${nonce}`, message);
    return this.shown('message', message, request);
  }

  private replace(app: App, thread: Thread | undefined, message: Message, changes): Answer {
    if (message.author !== app) return this.errorAnswer(50005);
    if (thread?.isArchived) return this.errorAnswer(50083);
    const request = { ...message.request, ...changes };
    if (!isWithinLimits(request)) return this.errorAnswer(50035);
    Object.assign(message, cardOf(request), { request, editedAt: Date.now(), edits: (message.edits ?? 0) + 1 });
    return this.shown('edit', message, changes);
  }

  private shown(type: 'message' | 'edit', message: Message, request: object): Answer {
    this.sideEffects.push(...sideEffectsOf(request));
    for (const app of message.chat.apps) void this.deliver(app, this.eventOf(app, { type, message }) ?? {});
    return { body: this.wire(message) };
  }

  private download({ url, headers }: Call) {
    const file = this.files.get(url.pathname.split('/')[2] ?? '');
    const chat = this.chats.find(({ messages }) => messages.some((message) => message.file === file));
    const app = chat?.apps[0];
    if (!app || !file || headers.authorization || url.searchParams.get('hm') !== this.signature)
      return { status: 404, body: 'This content is no longer available.' };
    return this.perform(app, 'download', file.id, () => ({ body: file.bytes }));
  }

  /** Resolves with what only the person was shown. */
  private async interact(card: Message, person: Person, id: string, data: object) {
    const [app, token, guild_id] = [card.author as App, randomId('itok'), this.serverOf(card.chat)?.id];
    const interaction: Interaction = {
      app,
      sentAt: Date.now(),
      isAnswered: false,
      answer: Promise.withResolvers(),
      followUp: Promise.withResolvers(),
    };
    this.interactions.set(token, interaction);
    const user = this.user(person);
    const who = guild_id ? { guild_id, member: { user, ...this.member(person) } } : { user };
    const place = { channel_id: (card.thread ?? card.chat).id, message: this.wire(card) };
    const d = { id, application_id: app.id, type: 3, token, version: 1, data, entitlements: [], ...place, ...who };
    this.gateway.dispatch(app, { t: 'INTERACTION_CREATE', d });
    const within = <Value>(ms: number, value: Promise<Value>) =>
      Promise.race([value, sleep(ms, undefined, { ref: false })]);
    const whisper = await within(ANSWER_WITHIN_MS, interaction.answer.promise);
    if (!interaction.isAnswered) throw new Error('This interaction failed.');
    const isDeferred = whisper === undefined && Date.now() - interaction.sentAt > DEFERRED_AFTER_MS;
    return isDeferred ? within(FOLLOW_UP_WITHIN_MS, interaction.followUp.promise) : whisper;
  }

  private respond(path: string, request) {
    const [, area, id = '', token = ''] = path.split('/');
    const interaction = this.interactions.get(token);
    const isFollowUp = area === 'webhooks';
    if (isFollowUp && !interaction?.isAnswered) return this.errorAnswer(10015);
    if (!interaction || (!isFollowUp && Date.now() - interaction.sentAt > ANSWER_WITHIN_MS))
      return this.errorAnswer(10062);
    if (!isFollowUp && interaction.isAnswered) return this.errorAnswer(40060);
    const settle = (whisper?: string) => {
      interaction.isAnswered = true;
      if (!isFollowUp) this.answered.add(id);
      (isFollowUp ? interaction.followUp : interaction.answer).resolve(whisper as string);
      return NO_CONTENT;
    };
    if (request.type === 6) return settle();
    const body = isFollowUp ? request : request.type === 4 && request.data;
    return this.perform(interaction.app, 'whisper', request, () => {
      if (!body?.content?.trim() || !isWithinLimits(body)) return this.errorAnswer(50035);
      this.sideEffects.push(...sideEffectsOf(body), ...(body.flags & FLAGS.ephemeral ? [] : ['public answer']));
      return settle(asRead(body.content));
    });
  }
}
