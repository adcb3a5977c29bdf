import { createHmac } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { fromMarkdown } from 'mdast-util-from-markdown';
import type { WebSocket } from 'ws';
import {
  type Answer,
  App,
  type Call,
  type Chat,
  ChatPlatform,
  type Controls,
  type Happening,
  type Message,
  type Operation,
  type Person,
  randomId,
  type Transport,
} from './platform.js';
import { isCard, readSlackCard, slackActions } from './slack-cards.js';

const TEAM = 'T0COMPANY';
/** How long after the acknowledgement a whisper is waited for. */
const WHISPER_WITHIN_MS = 600;
const SCOPES = [
  ...['channels', 'groups', 'im', 'mpim'].flatMap((kind) => [`${kind}:history`, `${kind}:read`]),
  ...'chat:write reactions:write reactions:read files:read files:write users:read'.split(' '),
];

/** Each method's operation, the scope that it needs, and its calls a minute. */
const METHODS: Record<string, [Operation, string?, number?]> = {
  'auth.test': ['check'],
  'apps.connections.open': ['connect'],
  'users.info': ['person', 'users:read', 100],
  'users.conversations': ['chats', 'channels:read', 50],
  'conversations.info': ['chats', 'channels:read', 50],
  'conversations.history': ['history', 'channels:history', 50],
  'conversations.replies': ['history', 'channels:history', 50],
  'chat.postMessage': ['post', 'chat:write'],
  'chat.update': ['edit', 'chat:write', 50],
  'chat.postEphemeral': ['whisper', 'chat:write', 100],
  'reactions.add': ['react', 'reactions:write', 50],
  'files.getUploadURLExternal': ['upload', 'files:write', 100],
  'files.completeUploadExternal': ['post', 'files:write', 100],
};

const ok = (fields: object = {}): Answer => ({ body: { ok: true, ...fields } });
const escaped = (text: string) => text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
const isClick = (event: object) => 'type' in event && event.type === 'block_actions';
const tsOf = (at: number) => (at / 1000).toFixed(6);

/** Slack's Web API, Events API and Socket Mode. */
export class SlackStandIn extends ChatPlatform {
  readonly name = 'slack';
  readonly errors = { form: 'invalid_blocks', notInRoom: 'not_in_channel', scope: 'missing_scope' };
  /** Every ephemeral message, oldest first. */
  readonly whispers: { chat: Chat; thread: Message | undefined; user: string; text: string }[] = [];
  private readonly awaitedWhispers = new Set<{ card: Message; user: string; resolve: (text: string) => void }>();
  private readonly slots = new Map<string, { name: string; length: number; bytes?: Buffer }>();

  credentials(app: App, transport: Transport) {
    const proof = transport === 'socket' ? { appToken: `xapp-${app.secret}` } : { signingSecret: app.secret };
    return { platform: 'slack', transport, botToken: `xoxb-${app.secret}`, apiUrl: `${this.url}/api/`, ...proof };
  }

  webhookRequest(app: App, event: object, at = Date.now()) {
    const [json, timestamp] = [JSON.stringify(event), String(Math.floor(at / 1000))];
    const body = isClick(event) ? new URLSearchParams({ payload: json }).toString() : json;
    const signature = `v0=${createHmac('sha256', app.secret).update(`v0:${timestamp}:${body}`).digest('hex')}`;
    return {
      body,
      headers: {
        'content-type': isClick(event) ? 'application/x-www-form-urlencoded' : 'application/json',
        'x-slack-request-timestamp': timestamp,
        'x-slack-signature': signature,
      },
    };
  }

  envelope(app: App, event: object) {
    return {
      type: 'event_callback',
      team_id: TEAM,
      api_app_id: `A${app.id}`,
      event_id: randomId('Ev'),
      event_time: Math.floor(Date.now() / 1000),
      event,
    };
  }

  eventOf(app: App, happening: Happening) {
    if (happening.type === 'thumb' && app.missingScopes.has('reactions:read')) return undefined;
    return this.envelope(app, this.innerEvent(app, happening));
  }

  async press(
    card: Message,
    person: Person,
    label: string,
    { picks = [], controls = card.controls }: { picks?: number[]; controls?: Controls } = {},
  ) {
    if (!controls) throw new Error('The message is not a card.');
    const clickOf = ({ action, state }: { action: object; state: object }) => ({
      type: 'block_actions',
      api_app_id: `A${card.author.id}`,
      team: { id: TEAM },
      user: { id: person.id, team_id: person.isOutsider ? 'T0OTHER' : TEAM },
      channel: { id: card.chat.id },
      container: { type: 'message', channel_id: card.chat.id, message_ts: card.id },
      message: this.wire(card),
      trigger_id: randomId(''),
      state,
      actions: [{ ...action, action_ts: tsOf(Date.now()) }],
    });
    const { picking, pressing } = slackActions(controls, label, picks);
    let whisper: string | undefined;
    for (const step of picking) whisper = (await this.click(card, person, clickOf(step))) ?? whisper;
    const click = clickOf(pressing);
    const replay = () => this.click(card, person, click);
    return { whisper: (await replay()) ?? whisper, replay };
  }

  innerEvent(app: App, happening: Happening): object {
    if (happening.type === 'unknown') return { type: 'emoji_changed', subtype: 'add' };
    if (happening.type === 'joined') return { type: 'member_joined_channel', user: app.id, channel: happening.chat.id };
    if (happening.type === 'departure')
      return { type: 'user_change', user: { id: happening.person.id, deleted: true } };
    const { message } = happening;
    if (happening.type === 'thumb')
      return {
        type: happening.isRemoved ? 'reaction_removed' : 'reaction_added',
        user: happening.person.id,
        reaction: happening.direction === 'up' ? '+1' : '-1',
        item: { type: 'message', channel: message.chat.id, ts: message.id },
        item_user: message.author.id,
        event_ts: tsOf(Date.now()),
      };
    const place = { type: 'message', channel: message.chat.id, channel_type: message.chat.isDirect ? 'im' : 'channel' };
    if (happening.type === 'message') return { ...this.wire(message), ...place };
    const change = { ...place, hidden: true, ts: tsOf(Date.now()) };
    return happening.type === 'edit'
      ? { ...change, subtype: 'message_changed', message: this.wire(message) }
      : { ...change, subtype: 'message_deleted', deleted_ts: message.id };
  }

  protected newId(kind: string, at = 0) {
    const prefix = { app: 'U', person: 'U', group: 'C', direct: 'D', file: 'F' }[kind];
    return prefix ? randomId(prefix).toUpperCase() : tsOf(at);
  }

  protected greet(socket: WebSocket, onAck: (id: string, isOk: boolean) => void) {
    socket.on('message', (data: Buffer) => onAck(JSON.parse(data.toString()).envelope_id, true));
    socket.send(JSON.stringify({ type: 'hello' }));
  }

  protected sendEvent(socket: WebSocket, id: string, payload: object) {
    const type = isClick(payload) ? 'interactive' : 'events_api';
    socket.send(JSON.stringify({ envelope_id: id, type, accepts_response_payload: false, payload }));
  }

  protected errorAnswer(error: number | string, needed = 'chat:write'): Answer {
    if (error === 429)
      return { status: 429, headers: { 'retry-after': '1' }, body: { ok: false, error: 'ratelimited' } };
    if (typeof error === 'number') return { status: error, body: 'Server error' };
    return { body: { ok: false, error, ...(error === 'missing_scope' && { needed }) } };
  }

  protected async answer(call: Call): Promise<Answer | 'drop'> {
    const [, area, name = ''] = call.url.pathname.split('/');
    if (area === 'upload') return this.receiveUpload(name, call);
    const token = call.headers.authorization?.replace('Bearer ', '');
    const app = this.apps.find(
      ({ secret }) => token === `${name === 'apps.connections.open' ? 'xapp' : 'xoxb'}-${secret}`,
    );
    if (area === 'files') return this.download(app, name);
    if (!app) return this.errorAnswer('invalid_auth');
    if (app.isRevoked) return this.errorAnswer('token_revoked');
    const [operation, scope, perMinute] = METHODS[name] ?? [];
    if (!operation) return this.errorAnswer('unknown_method');
    if (scope && app.missingScopes.has(scope)) return this.errorAnswer('missing_scope', scope);
    if (perMinute && this.isOverRate(app, name, perMinute / 60, perMinute)) return this.errorAnswer(429);
    const args = Object.fromEntries(new URLSearchParams(call.body.toString()));
    return this.perform(app, operation, args, () => this.carryOut(app, name, args));
  }

  private async click(card: Message, { id: user }: Person, payload: object) {
    const { promise, resolve } = Promise.withResolvers<string>();
    const awaited = { card, user, resolve };
    this.awaitedWhispers.add(awaited);
    try {
      if ((await this.exchange(card.author as App, payload)) === undefined)
        throw new Error('The app did not acknowledge the click in time.');
      return await Promise.race([promise, sleep(WHISPER_WITHIN_MS, undefined)]);
    } finally {
      this.awaitedWhispers.delete(awaited);
    }
  }

  private whisper(chat: Chat, thread: Message | undefined, args): Answer {
    if (!this.people.some(({ id }) => id === args.user)) return this.errorAnswer('user_not_in_channel');
    const read = readSlackCard(args);
    if ('error' in read) return this.errorAnswer(read.error);
    this.whispers.push({ chat, thread, user: args.user, text: read.text });
    const awaited = [...this.awaitedWhispers].find(
      ({ card, user }) => user === args.user && card.chat === chat && card.thread === thread,
    );
    if (awaited && this.awaitedWhispers.delete(awaited)) awaited.resolve(read.text);
    return ok({ message_ts: tsOf(Date.now()) });
  }

  private update(app: App, message: Message | undefined, args): Answer {
    if (!message || message.isRecalled) return this.errorAnswer('message_not_found');
    if (message.author !== app) return this.errorAnswer('cant_update_message');
    const read = readSlackCard(args);
    if ('error' in read) return this.errorAnswer(read.error);
    const request = { ...message.request, ...args };
    Object.assign(message, read, { request, edits: (message.edits ?? 0) + 1, editedAt: Date.now() });
    void this.announce(message.chat.apps, { type: 'edit', message });
    return ok({ channel: message.chat.id, ts: message.id });
  }

  private carryOut(app: App, method: string, args): Answer {
    switch (method) {
      case 'auth.test':
        return {
          ...ok({ user_id: app.id, user: app.name, bot_id: `B${app.id}`, team_id: TEAM }),
          headers: { 'x-oauth-scopes': SCOPES.filter((scope) => !app.missingScopes.has(scope)).join(',') },
        };
      case 'apps.connections.open':
        return ok({ url: `${this.socketOrigin(app)}/link?ticket=${app.secret}` });
      case 'users.info': {
        const other = this.apps.find(({ id }) => id === args.user);
        if (other) return ok({ user: { id: other.id, real_name: other.name, team_id: TEAM, is_bot: true } });
        const person = this.people.find(({ id }) => id === args.user);
        if (!person) return this.errorAnswer('user_not_found');
        return ok({
          user: {
            id: person.id,
            real_name: person.name,
            team_id: person.isOutsider ? 'T0OTHER' : TEAM,
            tz: person.timeZone,
            is_bot: !!person.isBot,
            is_restricted: !!person.isGuest,
          },
        });
      }
      case 'users.conversations':
        return ok({
          channels: this.chats
            .filter(({ apps }) => apps.includes(app))
            .map(({ id, name, isDirect }) => ({ id, name, is_im: isDirect })),
        });
      case 'files.getUploadURLExternal': {
        const id = this.newId('file');
        this.slots.set(id, { name: args.filename, length: Number(args.length) });
        return Number(args.length) > 0
          ? ok({ file_id: id, upload_url: `${this.url}/upload/${id}` })
          : this.errorAnswer('invalid_arguments');
      }
      default:
        return this.inChannel(app, method, args);
    }
  }

  private inChannel(app: App, method: string, args): Answer {
    const chat = this.chats.find(({ id }) => id === (args.channel ?? args.channel_id));
    if (!chat) return this.errorAnswer('channel_not_found');
    if (!chat.apps.includes(app)) return this.errorAnswer('not_in_channel');
    const named = this.findMessage(app, args.thread_ts ?? args.ts ?? args.timestamp, chat.id);
    const standing = chat.messages.filter(({ isRecalled, id }) => !isRecalled && id > (args.oldest ?? ''));
    switch (method) {
      case 'conversations.info':
        return ok({
          channel: {
            id: chat.id,
            name: chat.name,
            ...(chat.isDirect ? { is_im: true } : { is_private: !!chat.isPrivate }),
          },
        });
      case 'chat.update':
        return this.update(app, named, args);
      case 'chat.postEphemeral':
        return this.whisper(chat, named, args);
      case 'conversations.history':
        return this.page(standing.filter(({ thread }) => !thread).reverse(), args);
      case 'conversations.replies':
        return named
          ? this.page([named, ...standing.filter(({ thread }) => thread === named)], args)
          : this.errorAnswer('thread_not_found');
      case 'reactions.add':
        if (!named) return this.errorAnswer('message_not_found');
        return app.reactedTo.has(named) ? this.errorAnswer('already_reacted') : (app.reactedTo.add(named), ok());
    }
    if (this.isOverRate(app, chat.id, 1, 2)) return this.errorAnswer(429);
    const posted = (text: string, fields: Partial<Message>) => {
      const message = Object.assign(this.write(chat, app, text, { thread: named }), fields, { request: args });
      void this.announce(chat.apps, { type: 'message', message });
      return ok({ channel: chat.id, ts: message.id });
    };
    if (method === 'files.completeUploadExternal') {
      const [{ id }] = JSON.parse(args.files);
      const { name = '', bytes } = this.slots.get(id) ?? {};
      this.slots.delete(id);
      return bytes
        ? posted('', { form: 'file', file: { id, name, bytes, isImage: /\.(png|jpe?g)$/.test(name) } })
        : this.errorAnswer('file_not_found');
    }
    if (isCard(args)) {
      const read = readSlackCard(args);
      return 'error' in read ? this.errorAnswer(read.error) : posted(read.text, { ...read, form: 'card', edits: 0 });
    }
    const markdown = JSON.parse(args.blocks ?? '[]')
      .map(({ text }) => text)
      .join('\n');
    if (!markdown && !args.text) return this.errorAnswer('no_text');
    if (args.text.length > 4000) return this.errorAnswer('msg_too_long');
    if (markdown.length > 12_000) return this.errorAnswer('msg_blocks_too_long');
    if (fromMarkdown(markdown).children.length > 50) return this.errorAnswer('invalid_blocks');
    return posted(markdown || args.text, { form: markdown ? 'markdown' : 'text' });
  }

  private page(messages: Message[], { cursor = '0', limit = '100', include_all_metadata }): Answer {
    const end = Number(cursor) + Number(limit);
    const items = messages.slice(Number(cursor), end).map((message) => {
      const metadata = include_all_metadata === 'true' ? message.request?.metadata : undefined;
      return { ...this.wire(message), ...(metadata && { metadata: JSON.parse(metadata) }) };
    });
    return ok({
      messages: items,
      has_more: end < messages.length,
      response_metadata: { next_cursor: end < messages.length ? String(end) : '' },
    });
  }

  private wire(message: Message) {
    const { id, author, text, thread, file, forward, mention = [], everyone, editedAt, chat, raw } = message;
    const isApp = author instanceof App;
    const replies = chat.messages.filter((each) => each.thread === message);
    return {
      type: 'message',
      ts: id,
      user: author.id,
      team: !isApp && author.isOutsider ? 'T0OTHER' : TEAM,
      text: isApp
        ? text
        : [...(everyone ? ['<!channel>'] : []), ...mention.map((who) => `<@${who.id}>`), escaped(text)]
            .join(' ')
            .trim(),
      ...(message.controls && { text: message.request.text, blocks: JSON.parse(message.request.blocks) }),
      ...((isApp || author.isBot) && { bot_id: `B${author.id}`, bot_profile: { name: author.name } }),
      ...(thread && { thread_ts: thread.id, parent_user_id: thread.author.id }),
      ...(replies.length > 0 && {
        thread_ts: id,
        reply_count: replies.length,
        latest_reply: replies.at(-1)?.id,
        reply_users: [...new Set(replies.map((reply) => reply.author.id))],
      }),
      ...(editedAt && { edited: { user: author.id, ts: tsOf(editedAt) } }),
      ...(file && {
        subtype: 'file_share',
        files: [
          {
            id: file.id,
            name: file.name,
            size: file.bytes.length,
            url_private_download: `${this.url}/files/${file.id}`,
          },
        ],
      }),
      ...(forward && {
        attachments: forward.map((each) => ({
          is_share: true,
          author_name: each.author.name,
          text: escaped(each.text),
        })),
      }),
      ...raw,
    };
  }

  private async receiveUpload(id: string, call: Call): Promise<Answer> {
    const slot = this.slots.get(id);
    const bytes = Buffer.from(await ((await this.formData(call)).get('body') as Blob).arrayBuffer());
    if (slot?.length !== bytes.length) return { status: 400, body: 'Wrong length' };
    slot.bytes = bytes;
    return { body: `OK - ${bytes.length}` };
  }

  private download(app: App | undefined, id: string) {
    if (!app || app.missingScopes.has('files:read'))
      return { headers: { 'content-type': 'text/html' }, body: '<html>Sign in</html>' };
    const file = this.files.get(id);
    return this.perform(app, 'download', id, () => (file ? { body: file.bytes } : { status: 404, body: 'Not found' }));
  }
}
