import { createCipheriv, hash, randomBytes } from 'node:crypto';
import protobuf from 'protobufjs';
import type { WebSocket } from 'ws';
import { editRefusal, feishuAction, readFeishuCard } from './feishu-cards.js';
import { FeishuDrive } from './feishu-drive.js';
import { FeishuRegistrations } from './feishu-registrations.js';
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

const COMPANY = 'tk_company';
const MB = 2 ** 20;
const CLIENT_CONFIG = { PingInterval: 10, ReconnectCount: -1, ReconnectInterval: 120, ReconnectNonce: 30 };
const SCOPES = `im:message.group_msg im:message.group_at_msg:readonly im:message.p2p_msg:readonly im:message:readonly
  im:message:send_as_bot im:message.reactions:write_only im:resource im:chat:read contact:user.basic_profile:readonly
  contact:contact.base:readonly im:message.reactions:read`.split(/\s+/);

const Frame = protobuf
  .parse(
    `syntax = "proto2";
     message Header { required string key = 1; required string value = 2; }
     message Frame {
       required uint64 SeqID = 1; required uint64 LogID = 2; required int32 service = 3; required int32 method = 4;
       repeated Header headers = 5; optional bytes payload = 8;
     }`,
  )
  .root.lookupType('Frame');

const frame = (method: number, headers: Record<string, string>, payload: Buffer) =>
  Frame.encode({
    SeqID: 0,
    LogID: 0,
    service: 7,
    method,
    headers: Object.entries(headers).map(([key, value]) => ({ key, value })),
    payload,
  }).finish();

const ok = (data: object): Answer => ({ body: { code: 0, msg: 'success', data } });
const encryptKeyOf = (app: App) => `key-${app.secret}`;
const tokenOf = (app: App) => `token-${app.secret}`;
/** A person has another one in each app. */
const openId = (app: App, { id }: Person | App) => `ou_${hash('md5', app.id + id)}`;
const threadId = (root: Message) => root.id.replace('om_', 'omt_');
const envelope = (app: App, event_type: string, event: object) => ({
  schema: '2.0',
  header: {
    event_id: randomId(''),
    event_type,
    create_time: String(Date.now()),
    token: tokenOf(app),
    app_id: app.id,
    tenant_key: COMPANY,
  },
  event,
});

type Route = [
  method: string,
  path: RegExp,
  Operation,
  scope: string | undefined,
  (app: App, ids: string[], body, call: Call) => Answer | Promise<Answer>,
];

/** Feishu's open API, its encrypted webhooks and its long connection. */
export class FeishuStandIn extends ChatPlatform {
  readonly name = 'feishu';
  readonly errors = { form: 230099, notInRoom: 230002, scope: 99991672 };
  /** Clear it to end every access token. */
  readonly accessTokens = new Map<string, App>();
  readonly registrations = new FeishuRegistrations();
  readonly drive = new FeishuDrive(openId);

  private readonly routes: Route[] = [
    [
      'GET',
      /^bot\/v3\/info$/,
      'check',
      undefined,
      (app) => ({ body: { code: 0, bot: { open_id: openId(app, app), app_name: app.name } } }),
    ],
    [
      'GET',
      /^application\/v6\/scopes$/,
      'check',
      undefined,
      (app) =>
        ok({
          scopes: SCOPES.map((scope_name) => ({ scope_name, grant_status: app.missingScopes.has(scope_name) ? 2 : 1 })),
        }),
    ],
    [
      'POST',
      /^contact\/v3\/users\/basic_batch$/,
      'person',
      'contact:user.basic_profile:readonly',
      (app, _ids, body) => this.names(app, body.user_ids),
    ],
    ['GET', /^im\/v1\/chats$/, 'chats', 'im:chat:read', (app) => ok({ has_more: false, items: this.groupsOf(app) })],
    [
      'GET',
      /^im\/v1\/chats\/(\w+)$/,
      'chats',
      'im:chat:read',
      (app, [id]) => ok(this.groupsOf(app).find(({ chat_id }) => chat_id === id) ?? {}),
    ],
    [
      'GET',
      /^im\/v1\/messages$/,
      'history',
      'im:message:readonly',
      (app, _ids, _body, { url }) => this.list(app, Object.fromEntries(url.searchParams)),
    ],
    [
      'GET',
      /^im\/v1\/messages\/(\w+)$/,
      'history',
      'im:message:readonly',
      (app, [id = ''], _body, { url }) => this.get(app, id, url.searchParams.get('user_id_type')),
    ],
    [
      'GET',
      /^im\/v1\/messages\/(\w+)\/resources\/(\w+)$/,
      'download',
      'im:message:readonly',
      (app, [id = '', key]) => this.download(app, id, key),
    ],
    [
      'PATCH',
      /^im\/v1\/messages\/(\w+)$/,
      'edit',
      'im:message:send_as_bot',
      (app, [id = ''], body, call) => this.patch(app, id, body, call),
    ],
    [
      'POST',
      /^im\/v1\/messages$/,
      'post',
      'im:message:send_as_bot',
      (app, _ids, body, call) =>
        this.post(
          app,
          this.chats.find(({ id }) => id === body.receive_id),
          undefined,
          body,
          call,
        ),
    ],
    [
      'POST',
      /^im\/v1\/messages\/(\w+)\/reply$/,
      'post',
      'im:message:send_as_bot',
      (app, [id = ''], body, call) => this.reply(app, id, body, call),
    ],
    [
      'POST',
      /^im\/v1\/messages\/(\w+)\/reactions$/,
      'react',
      'im:message.reactions:write_only',
      (app, [id = '']) => this.react(app, id),
    ],
    [
      'POST',
      /^im\/v1\/(file|image)s$/,
      'upload',
      'im:resource',
      (_app, [kind = ''], _body, call) => this.upload(kind, call),
    ],
    ...this.drive.routes.map(([method, path, scope, work]): Route => [
      method,
      path,
      'document',
      scope,
      (app, ids, body, { url }) => work(app, ids, Object.fromEntries(url.searchParams), body),
    ]),
  ];

  credentials(app: App, transport: Transport) {
    const proof = transport === 'webhook' && { encryptKey: encryptKeyOf(app), verificationToken: tokenOf(app) };
    return { platform: 'feishu', transport, appId: app.id, appSecret: app.secret, apiUrl: this.url, ...proof };
  }

  /** Confirms the code in a QR code's URL, which makes an app. */
  scan(url: string): App {
    const app = this.app(new URL(url).searchParams.get('name') ?? undefined);
    this.registrations.settle(url, app);
    return app;
  }

  webhookRequest(app: App, event: object, at = Date.now()) {
    const iv = randomBytes(16);
    const cipher = createCipheriv('aes-256-cbc', hash('sha256', encryptKeyOf(app), 'buffer'), iv);
    const encrypt = Buffer.concat([iv, cipher.update(JSON.stringify(event)), cipher.final()]).toString('base64');
    // With a space, which is lost if the receiver writes the JSON anew before it hashes.
    const [body, timestamp, nonce] = [`{"encrypt": "${encrypt}"}`, String(Math.floor(at / 1000)), randomId('')];
    const signature = hash('sha256', timestamp + nonce + encryptKeyOf(app) + body);
    const headers = {
      'x-lark-request-timestamp': timestamp,
      'x-lark-request-nonce': nonce,
      'x-lark-signature': signature,
    };
    return { body, headers: { 'content-type': 'application/json', ...headers } };
  }

  challenge(app: App, challenge: string) {
    return this.webhookRequest(app, { type: 'url_verification', challenge, token: tokenOf(app) }).body;
  }

  eventOf(app: App, happening: Happening) {
    const as = (event_type: string, event: object) => envelope(app, event_type, event);
    if (happening.type === 'unknown') return as('drive.file.read_v1', { file_token: 'x' });
    if (happening.type === 'joined') return as('im.chat.member.bot.added_v1', { chat_id: happening.chat.id });
    if (happening.type === 'departure')
      return as('contact.user.deleted_v3', {
        object: { open_id: openId(app, happening.person), union_id: happening.person.id },
      });
    const { id, chat, author } = happening.message;
    if (happening.type === 'recall') return as('im.message.recalled_v1', { message_id: id, chat_id: chat.id });
    if (happening.type === 'thumb') {
      const { person, direction, isRemoved } = happening;
      return as(`im.message.reaction.${isRemoved ? 'deleted' : 'created'}_v1`, {
        message_id: id,
        reaction_type: { emoji_type: direction === 'up' ? 'THUMBSUP' : 'ThumbsDown' },
        action_time: String(Date.now()),
        ...(person.isBot
          ? { operator_type: 'app', app_id: person.id }
          : { operator_type: 'user', user_id: { open_id: openId(app, person), union_id: person.id } }),
      });
    }
    // Feishu has no event for an edit.
    if (happening.type === 'edit') return undefined;
    const { msg_type, body, mentions, sender, ...common } = this.item(app, happening.message);
    return as('im.message.receive_v1', {
      sender: {
        sender_id: { open_id: openId(app, author), union_id: author.id },
        sender_type: sender.sender_type,
        tenant_key: sender.tenant_key,
      },
      message: {
        ...common,
        chat_type: chat.isDirect ? 'p2p' : 'group',
        message_type: msg_type,
        content: body.content,
        mentions: mentions.map((mention) => ({ ...mention, id: { open_id: mention.id } })),
      },
    });
  }

  async press(
    card: Message,
    person: Person,
    label: string,
    { picks = [], controls = card.controls }: { picks?: number[]; controls?: Controls } = {},
  ) {
    if (!controls) throw new Error('The message is not a card.');
    const app = card.author as App;
    const tenant_key = person.isOutsider ? 'tk_other' : COMPANY;
    const click = envelope(app, 'card.action.trigger', {
      operator: { open_id: openId(app, person), union_id: person.id, tenant_key },
      token: randomId('c-'),
      action: feishuAction(controls, label, picks),
      host: 'im_message',
      context: { open_message_id: card.id, open_chat_id: card.chat.id },
    });
    const replay = async (): Promise<string | undefined> => {
      const answer = await this.exchange(app, click);
      if (answer === undefined) throw new Error('The app did not answer the click in time.');
      return JSON.parse(answer || '{}').toast?.content;
    };
    return { whisper: await replay(), replay };
  }

  protected newId(kind: string) {
    return randomId({ app: 'cli_', person: 'on_', message: 'om_', file: 'file_' }[kind] ?? 'oc_');
  }

  protected greet(socket: WebSocket, onAck: (id: string, isOk: boolean, body: string) => void) {
    socket.on('message', (data: Buffer) => {
      const { method, headers, payload } = Frame.toObject(Frame.decode(data));
      if (method === 0) return socket.send(frame(0, { type: 'pong' }, Buffer.from(JSON.stringify(CLIENT_CONFIG))));
      const { code, data: answer = '' } = JSON.parse(Buffer.from(payload).toString());
      onAck(
        headers.find(({ key }) => key === 'message_id').value,
        code === 200,
        Buffer.from(answer, 'base64').toString(),
      );
    });
  }

  /** In two parts, as Feishu sends long events. */
  protected sendEvent(socket: WebSocket, id: string, event: object) {
    const bytes = Buffer.from(JSON.stringify(event));
    for (const [seq, part] of [bytes.subarray(0, 100), bytes.subarray(100)].entries())
      socket.send(frame(1, { type: 'event', message_id: id, sum: '2', seq: String(seq), trace_id: id }, part));
  }

  protected errorAnswer(error: number | string, msg = 'Injected'): Answer {
    if (error === 429 || error === 99991400)
      return {
        status: error === 429 ? 429 : 400,
        headers: { 'x-ogw-ratelimit-reset': '1' },
        body: { code: 99991400, msg: 'request trigger frequency limit' },
      };
    return Number(error) < 600
      ? { status: Number(error), body: 'Server error' }
      : { status: 400, body: { code: error, msg } };
  }

  protected async answer(call: Call): Promise<Answer | 'drop'> {
    const body = call.headers['content-type']?.includes('json') ? JSON.parse(call.body.toString() || '{}') : {};
    const path = call.url.pathname.replace('/open-apis/', '');
    const claimed = this.apps.find(
      ({ id, secret, isRevoked }) =>
        id === (body.app_id ?? body.AppID) && secret === (body.app_secret ?? body.AppSecret) && !isRevoked,
    );
    if (path === '/oauth/v1/app/registration') return this.registrations.answer(call);
    if (path === '/callback/ws/endpoint') {
      if (!claimed) return { body: { code: 514, msg: 'auth failed', data: {} } };
      const URL = `${this.socketOrigin(claimed)}/ws?device_id=${claimed.secret}&service_id=7`;
      return this.perform(claimed, 'connect', body, () => ok({ URL, ClientConfig: CLIENT_CONFIG }));
    }
    if (path === 'auth/v3/tenant_access_token/internal') {
      if (!claimed) return { body: { code: 10014, msg: 'app secret invalid' } };
      const token = randomId('t-');
      this.accessTokens.set(token, claimed);
      return { body: { code: 0, tenant_access_token: token, expire: 7200 } };
    }
    const app = this.accessTokens.get(call.headers.authorization?.replace('Bearer ', '') ?? '');
    if (!app || app.isRevoked) return this.errorAnswer(99991663, 'Invalid access token');
    const [, pattern, operation, scope, work] =
      this.routes.find(([method, each]) => method === call.method && each.test(path)) ?? [];
    if (!pattern || !operation || !work) return { status: 404, body: '404 page not found' };
    if (scope && app.missingScopes.has(scope))
      return this.errorAnswer(99991672, `Access denied. One of the following scopes is required: [${scope}].`);
    if (this.isOverRate(app, call.method + pattern.source, 1000 / 60, 50)) return this.errorAnswer(429);
    const hasOwnRate = /raw_content|files.*download/.test(path);
    if (hasOwnRate && this.isOverRate(app, `own ${pattern.source}`, 5, 5)) return this.errorAnswer(99991400);
    return this.perform(app, operation, operation === 'document' ? { path } : body, () =>
      work(app, pattern.exec(path)?.slice(1) ?? [], body, call),
    );
  }

  private groupsOf(app: App) {
    const groups = this.chats.filter(({ apps, isDirect }) => apps.includes(app) && !isDirect);
    return groups.map(({ id, name, isPrivate }) => ({
      chat_id: id,
      name,
      chat_type: isPrivate ? 'private' : 'public',
      external: false,
      tenant_key: COMPANY,
    }));
  }

  private names(app: App, ids: string[]) {
    if (ids.length > 10) return this.errorAnswer(99992402, 'field validation failed');
    const users = this.people.map((person) => ({ user_id: openId(app, person), name: person.name }));
    return ok({ users: users.filter(({ user_id }) => ids.includes(user_id)) });
  }

  private item(app: App, message: Message, idType: string | null = 'open_id') {
    const {
      id,
      chat,
      author,
      text,
      at,
      thread,
      quote,
      file,
      forward,
      mention = [],
      everyone,
      editedAt,
      isRecalled,
      request,
      raw,
    } = message;
    const mentions = mention.map((who, index) => ({
      key: `@_user_${index + 1}`,
      id: openId(app, who),
      name: who.name,
    }));
    const words = [...(everyone ? ['@_all'] : []), ...mentions.map(({ key }) => key), text].join(' ').trim();
    let [type, content]: [string, unknown] = forward
      ? ['merge_forward', 'Merged and Forwarded Message']
      : ['text', { text: words }];
    if (file && words)
      [type, content] = [
        'post',
        { title: '', content: [[{ tag: 'text', text: words }], [{ tag: 'img', image_key: file.id }]] },
      ];
    else if (file)
      [type, content] = file.isImage
        ? ['image', { image_key: file.id }]
        : ['file', { file_key: file.id, file_name: file.name }];
    const root = thread ?? (chat.messages.some((each) => each.thread === message) ? message : undefined);
    const parent = thread ?? quote;
    return {
      message_id: id,
      chat_id: chat.id,
      create_time: String(Math.floor(at)),
      ...(parent && { root_id: parent.id, parent_id: parent.id }),
      ...(root && { thread_id: threadId(root) }),
      ...(editedAt && { updated: true, update_time: String(editedAt) }),
      deleted: !!isRecalled,
      msg_type: request?.msg_type ?? type,
      body: { content: isRecalled ? 'This message was recalled' : (request?.content ?? JSON.stringify(content)) },
      sender:
        author instanceof App || author.isBot
          ? { id: author.id, sender_type: 'app', tenant_key: COMPANY }
          : {
              id: idType === 'union_id' ? author.id : openId(app, author),
              sender_type: 'user',
              tenant_key: author.isOutsider ? 'tk_other' : COMPANY,
            },
      mentions,
      ...raw,
    };
  }

  private list(
    app: App,
    { container_id_type, container_id, sort_type, page_size = '20', page_token = '0' }: Record<string, string>,
  ) {
    if (Number(page_size) > 50) return this.errorAnswer(99992402, 'field validation failed');
    const visible = this.chats.filter(({ apps }) => apps.includes(app)).flatMap(({ messages }) => messages);
    const messages = visible.filter((message) =>
      container_id_type === 'chat'
        ? message.chat.id === container_id && !message.thread
        : threadId(message.thread ?? message) === container_id,
    );
    if (sort_type === 'ByCreateTimeDesc') messages.reverse();
    const end = Number(page_token) + Number(page_size);
    return ok({
      items: messages.slice(Number(page_token), end).map((each) => this.item(app, each)),
      has_more: end < messages.length,
      page_token: String(end),
    });
  }

  private get(app: App, id: string, idType: string | null) {
    const message = this.findMessage(app, id);
    if (!message) return this.errorAnswer(230002);
    const inner = (message.forward ?? []).map((each) => ({
      ...this.item(app, { ...each, id: randomId('om_'), chat: message.chat, at: message.at }),
      upper_message_id: id,
    }));
    return ok({ items: [this.item(app, message, idType), ...inner] });
  }

  private download(app: App, id: string, key: string | undefined): Answer {
    const file = this.findMessage(app, id)?.file;
    if (!file || file.id !== key) return this.errorAnswer(234003, 'File not in msg');
    return file.bytes.length > 100 * MB ? this.errorAnswer(234037) : { body: file.bytes };
  }

  private react(app: App, id: string) {
    const message = this.findMessage(app, id);
    return message ? (app.reactedTo.add(message), ok({ reaction_id: randomId('') })) : this.errorAnswer(231003);
  }

  private async upload(kind: string, call: Call) {
    const form = await this.formData(call);
    const bytes = Buffer.from(await (form.get(kind) as Blob).arrayBuffer());
    if (bytes.length === 0) return this.errorAnswer(234010);
    if (bytes.length > (kind === 'file' ? 30 : 10) * MB) return this.errorAnswer(234006);
    return ok({
      [`${kind}_key`]: this.store((form.get('file_name') as string | null) ?? 'image', bytes, kind === 'image').id,
    });
  }

  private reply(app: App, id: string, body, call: Call) {
    const anchor = this.findMessage(app, id);
    return anchor?.isRecalled ? this.errorAnswer(230011) : this.post(app, anchor?.chat, anchor, body, call);
  }

  private patch(app: App, id: string, { content }, call: Call) {
    const message = this.findMessage(app, id);
    if (message?.author !== app) return this.errorAnswer(230001);
    const refusal = this.isOverRate(app, id, 5, 5) ? 230020 : editRefusal(message, call.body.length);
    const card = refusal ? { error: refusal } : readFeishuCard(JSON.parse(content));
    if ('error' in card) return this.errorAnswer(card.error);
    Object.assign(message, card, { request: { ...message.request, content }, edits: (message.edits ?? 0) + 1 });
    return ok({});
  }

  private post(app: App, chat: Chat | undefined, anchor: Message | undefined, body, call: Call) {
    if (!chat?.apps.includes(app)) return this.errorAnswer(230002);
    if (body.uuid?.length > 50) return this.errorAnswer(99992402, 'field validation failed');
    const earlier = this.postsOf(app, chat).find(
      ({ request, at }) => body.uuid && request?.uuid === body.uuid && Date.now() - at < 3600_000,
    );
    if (earlier) return ok({ message_id: earlier.id });
    if (this.isOverRate(app, chat.id, 5, 5)) return this.errorAnswer(230020);
    if (call.body.length > (body.msg_type === 'text' ? 150 : 30) * 1024) return this.errorAnswer(230025);

    const content = JSON.parse(body.content);
    const card = content.header && readFeishuCard(content);
    if (card?.error) return this.errorAnswer(card.error);
    const text = content.text ?? content.body?.elements.map((element) => element.content).join('\n') ?? '';
    if (body.msg_type === 'interactive' && (text.match(/^\|( -+ \|)+$/gm)?.length ?? 0) > 3)
      return this.errorAnswer(
        230099,
        'Failed to create card content, ext=ErrCode: 11310; ErrMsg: card table number over limit',
      );
    const thread = anchor?.thread ?? (body.reply_in_thread ? anchor : undefined);
    const message = this.write(chat, app, text, thread ? { thread } : { quote: anchor });
    Object.assign(message, {
      ...(card && { ...card, edits: 0 }),
      form: body.msg_type,
      request: body,
      file: this.files.get(content.file_key ?? content.image_key),
    });
    return ok({ message_id: message.id, ...(thread && { thread_id: threadId(thread) }) });
  }
}
