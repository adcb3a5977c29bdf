import { createCipheriv, hash, randomBytes } from 'node:crypto';
import { editRefusal, feishuAction, readFeishuCard } from './feishu-cards.js';
import { FeishuDrive } from './feishu-drive.js';
import { COMPANY, envelope, eventOf, itemOf, openId, threadId, tokenOf } from './feishu-events.js';
import { CLIENT_CONFIG, greet, sendEvent } from './feishu-frames.js';
import { FeishuRegistrations } from './feishu-registrations.js';
import {
  type Answer,
  type App,
  type Call,
  type Chat,
  ChatPlatform,
  type Controls,
  type Message,
  type Operation,
  type Person,
  randomId,
  type Transport,
} from './platform.js';

const MB = 2 ** 20;
const SCOPES = `im:message.group_msg im:message.group_at_msg:readonly im:message.p2p_msg:readonly im:message:readonly
  im:message:send_as_bot im:message.reactions:write_only im:resource im:chat:read contact:user.basic_profile:readonly
  contact:contact.base:readonly im:message.reactions:read`.split(/\s+/);

const ok = (data: object): Answer => ({ body: { code: 0, msg: 'success', data } });
const encryptKeyOf = (app: App) => `key-${app.secret}`;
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
  readonly eventOf = eventOf;
  protected readonly greet = greet;
  protected readonly sendEvent = sendEvent;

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
      items: messages.slice(Number(page_token), end).map((each) => itemOf(app, each)),
      has_more: end < messages.length,
      page_token: String(end),
    });
  }

  private get(app: App, id: string, idType: string | null) {
    const message = this.findMessage(app, id);
    if (!message) return this.errorAnswer(230002);
    const inner = (message.forward ?? []).map((each) => ({
      ...itemOf(app, { ...each, id: randomId('om_'), chat: message.chat, at: message.at }),
      upper_message_id: id,
    }));
    return ok({ items: [itemOf(app, message, idType), ...inner] });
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
