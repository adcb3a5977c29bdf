import { createHmac } from 'node:crypto';
import { fromMarkdown } from 'mdast-util-from-markdown';
import type { WebSocket } from 'ws';
import {
  type Answer,
  App,
  type Call,
  ChatPlatform,
  type Happening,
  type Message,
  type Operation,
  randomId,
  type Transport,
} from './platform.js';

const TEAM = 'T0COMPANY';
const SCOPES = [
  ...['channels', 'groups', 'im', 'mpim'].flatMap((kind) => [`${kind}:history`, `${kind}:read`]),
  ...'chat:write reactions:write files:read files:write users:read'.split(' '),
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
  'reactions.add': ['react', 'reactions:write', 50],
  'files.getUploadURLExternal': ['upload', 'files:write', 100],
  'files.completeUploadExternal': ['post', 'files:write', 100],
};

const ok = (fields: object = {}): Answer => ({ body: { ok: true, ...fields } });
const escaped = (text: string) => text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
const tsOf = (at: number) => (at / 1000).toFixed(6);

/** Slack's Web API, Events API and Socket Mode. */
export class SlackStandIn extends ChatPlatform {
  readonly name = 'slack';
  readonly errors = { form: 'invalid_blocks', notInRoom: 'not_in_channel', scope: 'missing_scope' };
  private readonly slots = new Map<string, { name: string; length: number; bytes?: Buffer }>();

  credentials(app: App, transport: Transport) {
    const proof = transport === 'socket' ? { appToken: `xapp-${app.secret}` } : { signingSecret: app.secret };
    return { platform: 'slack', transport, botToken: `xoxb-${app.secret}`, apiUrl: `${this.url}/api/`, ...proof };
  }

  webhookRequest(app: App, event: object, at = Date.now()) {
    const [body, timestamp] = [JSON.stringify(event), String(Math.floor(at / 1000))];
    const signature = `v0=${createHmac('sha256', app.secret).update(`v0:${timestamp}:${body}`).digest('hex')}`;
    return {
      body,
      headers: {
        'content-type': 'application/json',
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
    return this.envelope(app, this.innerEvent(app, happening));
  }

  innerEvent(app: App, happening: Happening): object {
    if (happening.type === 'unknown') return { type: 'emoji_changed', subtype: 'add' };
    if (happening.type === 'joined') return { type: 'member_joined_channel', user: app.id, channel: happening.chat.id };
    if (happening.type === 'departure')
      return { type: 'user_change', user: { id: happening.person.id, deleted: true } };
    const { message } = happening;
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
    socket.send(JSON.stringify({ envelope_id: id, type: 'events_api', accepts_response_payload: false, payload }));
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
        const person = this.people.find(({ id }) => id === args.user);
        if (!person) return this.errorAnswer('user_not_found');
        return ok({
          user: {
            id: person.id,
            real_name: person.name,
            team_id: person.isOutsider ? 'T0OTHER' : TEAM,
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
        return ok({ channel: { id: chat.id, name: chat.name } });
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
