import { randomUUID } from 'node:crypto';
import type { FeishuStandIn } from '../stand-ins/chat/feishu.js';
import { say, sendFile, shell } from '../stand-ins/model/scripted-model.js';
import { json } from '../stand-ins/model/utility.js';
import { Forge } from '../stand-ins/outside/forge.js';
import { Client } from './client.js';
import { type Company, modelNamed } from './company.js';
import { closeMonth } from './usage.js';
import { gate, until } from './waiting.js';
import type { useWorld } from './world.js';

type World = ReturnType<typeof useWorld>;

export interface Route {
  /** As in `GET /bots/{bot}`, without `/api/v1`. */
  name: string;
  method: string;
  path: string;
  operation;
}

export async function routesOf({ installation }: World): Promise<Route[]> {
  const { paths } = await new Client(installation, undefined).get('/openapi.json');
  return Object.entries<object>(paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([lowerCase, operation]) => {
      const method = lowerCase.toUpperCase();
      return { name: `${method} ${path.replace(/^\/api\/v1/, '')}`, method, path, operation };
    }),
  );
}

const PARAMETER = /([\w-]+)\/\{\w+\}/g;
const IN_GROUP = { room: 'all', kind: 'group', mentioned: true };
const unique = () => `x${randomUUID().slice(0, 8)}`;

/** The kind of each id in a route. It is the word before it, unless the route needs a special one. */
export function kindsIn({ name, method, path }: Route) {
  return Array.from(path.matchAll(PARAMETER), ([, kind]) => {
    if (kind === 'turns' && name.endsWith('/stop')) return 'running turns';
    if (kind === 'bots' && name.endsWith('/reflections')) return 'rested bots';
    if (kind === 'providers' && name.includes('/operator/')) return 'offers';
    if (kind === 'connectors' && method === 'PATCH') return 'own connectors';
    if (kind === 'workspaces' && name.includes('/upstream/')) return 'following workspaces';
    if (kind === 'files' && method !== 'GET') return 'spare files';
    return kind === 'memory' && name.includes('/me/') ? 'own memory' : kind;
  });
}

/** One of everything in a company, made when it is first asked for, under names that no other tenant has. */
export class Furnishing {
  /** The test's own OpenID Connect provider. */
  issuer = '';
  private readonly made = new Map<string, Promise<unknown>>();

  /** `author` does the talking, in a group that everyone who may use the bot can read. */
  constructor(
    private readonly world: World,
    readonly company: Company,
    private readonly author: Client = company,
    private readonly botFields: object = {},
  ) {}

  /** Every id but the operator's. */
  async all() {
    const skipped =
      /^(tenants|operators|plans|offers|invite|webhooks|running turns|rested bots|following workspaces|(spare )?files)$/;
    const ids = [this.company.id];
    for (const kind of Object.keys(this.kinds)) if (!skipped.test(kind)) ids.push(await this.id(kind));
    return ids;
  }

  /** `holder` matters for what is personal. */
  id(kind: string, holder: Client = this.company): Promise<string> {
    const make = this.kinds[kind];
    if (!make) throw new Error(`Add "${kind}" to Furnishing`);
    return this.once(this.keyOf(kind, holder), () => make(holder));
  }

  /** Makes a valid request, from the document's own examples where they will do. `ids` are taken as they are. */
  async call(client: Client, route: Route, { holder = this.company as Client, ids = {} } = {}) {
    const { name, method, path, operation } = route;
    const kinds = kindsIn(route);
    const values: string[] = [];
    for (const kind of kinds) values.push(ids[kind] ?? (await this.id(kind, holder)));
    const exampleOf = (schema) => schema?.example ?? schema?.examples?.[0];
    const query = (operation.parameters ?? [])
      .filter((parameter) => parameter.in === 'query' && parameter.required)
      .map((parameter) => [parameter.name, exampleOf(parameter.schema)]);
    const example = () => exampleOf(operation.requestBody.content['application/json']?.schema) ?? {};
    const body = operation.requestBody && (await this.once(name, async () => this.bodies[name]?.() ?? example()));
    const filled = path.replace(PARAMETER, (_, word) => `${word}/${values.shift()}`);
    const answer = await client.request(method, `/${filled}?${new URLSearchParams(query).toString()}`, body);
    if (answer.status < 300) this.forgetUsed(route, kinds.at(-1) ?? '', holder);
    return answer;
  }

  private forgetUsed({ name, method }: Route, kind: string, holder: Client) {
    this.made.delete(name);
    if (kind === 'bots') return;
    if (
      method !== 'DELETE' &&
      !/^POST .*\/(release|stop|undo|erase|revert|retry|deletion|reflections|answer|close|(approvals|proposals)\/.*)$/.test(
        name,
      )
    )
      return;
    const ofOneTurn = ['turn', 'turns', 'holds', 'approvals', 'attachments'];
    for (const used of ofOneTurn.includes(kind) ? ofOneTurn : [this.keyOf(kind, holder)]) this.made.delete(used);
  }

  private keyOf(kind: string, holder: Client) {
    return ['tokens', 'own memory', 'own connectors', 'schedules', 'goals'].includes(kind)
      ? `${kind} of ${holder.token}`
      : kind;
  }

  private once<Value>(key: string, make: () => Promise<Value>) {
    if (!this.made.has(key)) this.made.set(key, make());
    return this.made.get(key) as Promise<Value>;
  }

  private async atBot(tail: string) {
    return `/bots/${await this.id('bots')}/${tail}`;
  }

  /** It has saved one file, proposed a change to a protected one, and sent that. */
  private turn() {
    return this.once('turn', async () => {
      const steps = [shell(`echo ${unique()} | tee AGENTS.md docs/a.md`), sendFile('AGENTS.md'), say('Done.')];
      const { id } = await this.author.ask(await this.id('bots'), this.world.script(...steps), IN_GROUP);
      return this.author.get(`/turns/${id}/record`);
    });
  }

  private async ofTurn(list: string) {
    const { id } = await this.turn();
    return (await this.author.get(list)).items.find(({ turnId }) => turnId === id).id;
  }

  private slackApp() {
    return this.once('app', async () => {
      const { slack } = this.world.platforms;
      const app = slack.app();
      const channel = await this.company.post(await this.atBot('channels'), slack.credentials(app, 'webhook'));
      return Object.assign(app, { webhookUrl: channel.webhookUrl });
    });
  }

  private async feishuFolder() {
    const feishu = this.world.platforms.feishu as FeishuStandIn;
    await this.once('Feishu app', async () =>
      this.company.post(await this.atBot('channels'), feishu.credentials(feishu.app(), 'webhook')),
    );
    // The bot may have been given an app before this one, and reads through its first.
    return { url: feishu.drive.add({ type: 'folder', title: unique(), apps: feishu.apps }).url };
  }

  private async subscribe(tenantId: string) {
    await this.world.installation.operator.ok('PUT', `/operator/tenants/${tenantId}/plan`, {
      plan: await this.id('plans'),
    });
    return tenantId;
  }

  /** One that may reflect, and is not doing so. */
  private async restedBot() {
    const bot = await this.company.lightBot({ remembers: false, ...this.botFields });
    await this.company.ok('PUT', `/bots/${bot}/reflection`, { monthly: '5' });
    return bot;
  }

  /** Its one proposal did better on the only turn there is, and waits for a maintainer. */
  private async reflection() {
    const [bot, { company, world }] = [await this.restedBot(), this];
    const answer = ({ raw }) => say(raw.includes('Be kind.') ? 'Gladly.' : 'No.');
    const { id } = await company.ask(bot, world.script(answer), IN_GROUP);
    await company.ok('PUT', `/turns/${id}/feedback`, { rating: 'down' });
    const proposal = {
      title: 'Kindness',
      why: 'It was curt.',
      turns: [1],
      edit: { kind: 'role', replace: 'Be kind.' },
    };
    world.model.jobsFor(company.key, {
      reflect: () => json({ proposals: [proposal] }),
      compare: ({ first }) => json({ better: first.reply === 'Gladly.' ? 'first' : 'second' }),
    });
    return company.get(`/reflections/${(await company.post(`/bots/${bot}/reflections`)).id}?wait=120`);
  }

  private async invitee() {
    return (await this.company.post('/members', { email: `${unique()}@firm.example` })).id;
  }

  private readonly kinds: Record<string, (holder: Client) => Promise<string>> = {
    bots: () => this.company.lightBot({ remembers: false, ...this.botFields }),
    workspaces: () => this.id('bots'),
    'following workspaces': async () => {
      const [slug, forge] = [unique(), await Forge.start('github', { 'a.txt': 'a' }, undefined, '127.0.0.1')];
      await this.company.post('/workspaces', { slug, url: forge.url, forge: 'github', password: forge.token });
      forge.stop();
      await this.company.lightBot({ workspace: slug, ...this.botFields });
      return slug;
    },
    sources: async () =>
      (await this.company.post(`/workspaces/${await this.id('bots')}/knowledge/sources`, await this.feishuFolder())).id,
    commits: async () => this.company.git(await this.id('bots'), 'rev-parse', 'main'),
    files: () => Promise.resolve('AGENTS.md'),
    'spare files': async () => {
      const path = `${unique()}.md`;
      await this.company.putFile(await this.id('bots'), path, 'Spare.');
      return path;
    },
    turns: async () => (await this.turn()).id,
    'running turns': async () =>
      this.author.send(await this.id('bots'), this.world.script(gate(say('Never.')).step), {
        ...IN_GROUP,
        room: 'busy',
      }),
    conversations: async () => (await this.turn()).conversationId,
    attachments: async () => (await this.turn()).files[0].id,
    messages: () => this.id('conversations').then((id) => this.ofTurn(`/conversations/${id}/messages`)),
    approvals: () => this.ofTurn('/approvals?status=open'),
    holds: async () => this.ofTurn(`/workspaces/${await this.id('bots')}/holds`),
    groups: async () => (await this.company.post('/groups', await this.group())).id,
    schedules: async (holder) => (await holder.post('/schedules', await this.schedule(await this.botOf(holder)))).id,
    hooks: async () =>
      (await this.company.post('/hooks', { ...(await this.hook()), conversationId: await this.id('conversations') }))
        .id,
    connectors: async () => (await this.company.post(await this.atBot('connectors'))).id,
    'own connectors': async (holder) => (await holder.post(`/bots/${await this.botOf(holder)}/connectors`)).id,
    goals: async (holder) => {
      const { id } = await holder.post('/goals', await this.goal(await this.botOf(holder)));
      await this.company.sql(`update goal set status = 'asking', due_at = null where id = $1`, [id]);
      return id;
    },
    sessions: async () => (await this.turn()).sessionId,
    replays: async () => (await this.author.replay(await this.id('turns'))).id,
    checks: async () => (await this.company.post(await this.atBot('checks'), await this.check())).id,
    'rested bots': () => this.restedBot(),
    reflections: async () => (await this.once('reflection', () => this.reflection())).id,
    proposals: async () => {
      const { proposals } = await this.once('reflection', () => this.reflection());
      this.made.delete('reflection');
      return proposals[0].id;
    },
    memory: async () => (await this.company.post(await this.atBot('memory'), { scope: 'bot', text: unique() })).id,
    'own memory': async (holder) =>
      (await holder.post(`/bots/${await this.botOf(holder)}/memory`, { scope: 'person', text: unique() })).id,
    erasures: async () => (await this.company.post(`/members/${await this.invitee()}/erase`, { confirm: true })).id,
    channels: async () =>
      (await this.company.post(await this.atBot('channels'), this.bodies['POST /bots/{bot}/channels']())).id,
    deliveries: async () => {
      const [{ slack }, app] = [this.world.platforms, await this.slackApp()];
      const group = slack.group('stock', app);
      app.fail('post', { error: slack.errors.notInRoom, when: ({ channel }) => channel === group.id });
      await slack.say(group, slack.person('Lin'), '/help');
      const failed = async () => (await this.company.get(await this.atBot('deliveries?status=failed'))).items;
      return (await until('a failure', async () => (await failed()).find(({ chat }) => chat === group.id))).id;
    },
    rooms: async () => {
      await this.id('deliveries');
      return (await this.company.get(await this.atBot('rooms'))).items.find(({ channelId }) => channelId).id;
    },
    providers: async () => (await this.company.post('/providers', this.bodies['POST /providers']())).slug,
    integrations: async () => (await this.company.post('/integrations', this.bodies['POST /integrations']())).slug,
    members: () => this.invitee(),
    tokens: async (holder) => (await holder.post('/tokens', { name: 'Spare' })).id,
    plans: async () =>
      (await this.world.installation.operator.post('/operator/plans', this.bodies['POST /operator/plans']())).slug,
    offers: async () =>
      (await this.world.installation.operator.post('/operator/providers', this.bodies['POST /operator/providers']()))
        .slug,
    invoices: async () => {
      await this.subscribe(this.company.id);
      return (await closeMonth(this.company)).id;
    },
    tenants: async () => this.subscribe((await this.world.company()).id),
    operators: async () => {
      const { operator, url } = this.world.installation;
      const code = new URL((await operator.post('/operator/links')).url).hash.slice(1);
      const email = `${unique()}@host.example`;
      await fetch(`${url}/api/v1/session/first-start`, {
        method: 'POST',
        headers: { 'x-workmate-console': '' },
        body: JSON.stringify({ code, email, name: 'Otto', password: randomUUID() }),
      });
      return (await operator.get('/operator/operators')).items.find((each) => each.email === email).id;
    },
    invite: () => Promise.resolve(this.company.created.inviteUrl.split('/').at(-1)),
    webhooks: () => this.id('channels'),
  };

  /** For what has to be new each time, and for all that Workmate would take to a server: it names one of the test's own. */
  private readonly bodies: Record<string, () => unknown> = {
    'POST /bots': () => ({ slug: unique(), name: 'Ada', role: 'You count.', model: 'main/m1' }),
    'POST /operator/plans': () => ({ slug: unique(), name: 'Team', currency: 'USD', monthlyFee: '99' }),
    'POST /operator/providers': () => ({
      ...this.provider(),
      slug: unique(),
      currency: 'EUR',
      models: [modelNamed('m1')],
    }),
    'PATCH /billing': () => this.subscribe(this.company.id).then(() => ({ billTo: '1 Example Street' })),
    'POST /company/deletion': () => ({ confirm: this.company.created.slug }),
    'POST /operator/tenants/{id}/deletion': async () => ({
      confirm: (await this.company.sql('select slug from tenant where id = $1', [await this.id('tenants')]))[0].slug,
    }),
    'POST /workspaces': () => ({ slug: unique() }),
    'PATCH /workspaces/{workspace}/settings': () => ({ setUp: 'true' }),
    'POST /workspaces/{workspace}/knowledge/sources': () => this.feishuFolder(),
    'POST /members': () => ({ email: `${unique()}@firm.example` }),
    'POST /members/import': () => `email\n${unique()}@firm.example\n`,
    'POST /providers': () => ({ ...this.provider(), slug: unique(), models: [modelNamed('m1')] }),
    'POST /providers/test': () => ({ ...this.provider(), model: modelNamed('m1') }),
    'POST /integrations': () => ({ slug: unique(), kind: 'http', url: this.world.installation.url, secret: unique() }),
    'PUT /company/single-sign-on': () => ({ issuer: this.issuer, clientId: 'workmate', clientSecret: 'secret' }),
    'POST /groups': () => this.group(),
    'POST /schedules': () => this.schedule(),
    'POST /hooks': () => this.hook(),
    'POST /goals': () => this.goal(),
    'PATCH /goals/{id}': () => ({ budget: '6' }),
    'POST /bots/{bot}/checks': () => this.check(),
    'POST /bots/{bot}/memory': () => ({ scope: 'bot', text: unique() }),
    'PATCH /bots/{bot}/memory/{id}': () => ({ text: unique() }),
    'POST /bots/{bot}/messages': () => ({ room: 'all', kind: 'group', text: 'Hello' }),
    'POST /bots/{bot}/messages/expected': () => ({ room: 'soon' }),
    'POST /bots/{bot}/messages/with-files': () => {
      const form = new FormData();
      form.set('message', JSON.stringify({ room: 'files', kind: 'group', text: 'Hello' }));
      form.set('files', new File(['a'], 'a.txt'));
      return form;
    },
    'POST /bots/{bot}/channels': () => {
      const { slack } = this.world.platforms;
      return slack.credentials(slack.app(), 'webhook');
    },
    'POST /bots/{bot}/feishu-registrations': () => ({ apiUrl: this.world.platforms.feishu.url }),
    'POST /bots/{bot}/feishu-registrations/finish': async () => {
      const feishu = this.world.platforms.feishu as FeishuStandIn;
      const { url, ticket } = await this.company.post(await this.atBot('feishu-registrations'), { apiUrl: feishu.url });
      feishu.scan(url);
      return { ticket };
    },
    'POST /me/chat-identities': async () => {
      const [{ slack }, app] = [this.world.platforms, await this.slackApp()];
      const chat = slack.direct(app);
      await slack.say(chat, slack.person('Lin'), '!link');
      const { text } = await until('a code', () => slack.postsOf(app, chat)[0]);
      return { code: /[A-Z\d]{5}-[A-Z\d]{5}/.exec(text)?.[0] };
    },
  };

  /** One that even a guest may use. */
  private botOf(holder: Client) {
    return this.once(`bot of ${holder.token}`, async () =>
      this.company.lightBot({ members: [(await holder.get('/me')).id] }),
    );
  }

  private async group() {
    const bots = await this.once('pair', () =>
      Promise.all([1, 2].map(() => this.company.lightBot({ remembers: false, ...this.botFields }))),
    );
    return { name: unique(), bots };
  }

  private async schedule(bot?: string) {
    return { bot: bot ?? (await this.id('bots')), task: unique(), at: '2099-01-01 09:00' };
  }

  private async hook() {
    return { bot: await this.id('bots'), name: unique(), task: 'Look at it.' };
  }

  private async goal(bot?: string) {
    return {
      bot: bot ?? (await this.id('bots')),
      outcome: unique(),
      measure: 'Cups',
      deadline: '2099-01-01',
      budget: '5',
      rhythm: '0 9 29 2 *',
    };
  }

  private async check() {
    return {
      name: unique(),
      turnId: await this.id('turns'),
      expectations: [{ kind: 'file_exists', path: 'docs/a.md' }],
    };
  }

  private provider() {
    return { api: 'openai-chat', baseUrl: this.world.model.url, apiKey: this.company.key };
  }
}
