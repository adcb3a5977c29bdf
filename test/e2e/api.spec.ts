import { once } from 'node:events';
import { request } from 'node:http';
import { repeatOutput, type Reply, say, sendFile, shell, type Step } from '../stand-ins/model/scripted-model.js';
import { Client } from '../support/client.js';
import { type Company, modelNamed } from '../support/company.js';
import { untilTidy } from '../support/memory.js';
import { useWorld } from '../support/world.js';

const world = useWorld('bubblewrap');
let company: Company;
let bot: string;
beforeAll(async () => {
  company = await world.company();
  bot = await company.lightBot();
});

describe('roles', () => {
  const ROLES = ['admin', 'maintainer', 'billing', 'auditor', 'member'];
  const people: Record<string, Client & { id: string }> = {};
  let maintained: string;
  let closed: string;
  beforeAll(async () => {
    for (const role of ROLES) people[role] = await company.member(role);
    maintained = await company.lightBot({ maintainers: [people.maintainer?.id] });
    closed = await company.lightBot({ members: [people.billing?.id] });
  });
  const invitee = (role: string) => () => ({ email: `${crypto.randomUUID()}@firm.example`, role });
  const hello =
    (fields = {}) =>
    () => ({ room: 'roles', text: 'Hello', ...fields });

  // The table of every role against every route is in tenant-isolation.spec.ts. These cases depend on more than the route.
  it.each<[string, string, () => string, (() => unknown) | undefined, string[]]>([
    ['invite an owner', 'POST', () => '/members', invitee('owner'), []],
    ['talk to an open bot', 'POST', () => `/bots/${bot}/messages`, hello(), ROLES],
    [
      'speak for someone else',
      'POST',
      () => `/bots/${bot}/messages`,
      hello({ author: { id: '1', name: 'Lin' } }),
      ['admin'],
    ],
    ['see a closed bot', 'GET', () => `/bots/${closed}`, undefined, ['admin', 'billing', 'auditor']],
    ['talk to a closed bot', 'POST', () => `/bots/${closed}/messages`, hello(), ['admin', 'billing']],
    [
      "read a closed bot's workspace",
      'GET',
      () => `/workspaces/${closed}/files/AGENTS.md`,
      undefined,
      ['admin', 'billing'],
    ],
  ])('decide who may %s', async (_what, method, path, body, allowed) => {
    const outcomes = await Promise.all(
      ROLES.map(async (role) => `${role} ${(await people[role]?.request(method, path(), body?.()))?.status}`),
    );
    expect(outcomes).toEqual(
      ROLES.map((role) => expect.stringMatching(allowed.includes(role) ? / 20\d$/ : / 40[34]$/)),
    );
  });

  it("keep a maintainer from moving a bot to someone else's workspace", async () => {
    expect((await people.maintainer?.request('PATCH', `/bots/${maintained}`, { workspace: closed }))?.status).toBe(403);
  });

  it('keep a direct chat from everyone else, even under the same room key', async () => {
    const turn = await people.member?.ask(bot, 'my private words', { room: 'shared-name' });
    for (const other of [company, people.admin, people.auditor]) {
      for (const tail of ['', '/events', '/stream'])
        expect((await other?.request('GET', `/turns/${turn.id}${tail}`))?.status).toBe(404);
    }
    const own = await company.ask(bot, 'Hello', { room: 'shared-name' });
    expect(JSON.stringify(await company.events(own.id))).not.toContain('my private words');
  });

  it('follow the list of a bot the moment it changes', async () => {
    const turn = await people.billing?.ask(closed, 'Hello');
    await company.patch(`/bots/${closed}`, { members: [] });
    expect((await people.billing?.request('GET', `/turns/${turn.id}`))?.status).toBe(404);
    expect((await people.billing?.get('/bots'))?.items.map(({ slug }) => slug)).not.toContain(closed);
  });
});

describe('credentials', () => {
  it("of the operator's set-up end when the owner accepts, and an invitation works once", async () => {
    const fresh = await world.company();
    const { token: spare } = await fresh.post('/tokens', { name: 'Kept by the operator' });
    expect(await (await fetch(fresh.created.inviteUrl)).text()).toContain(`workmate login ${fresh.created.inviteUrl}`);
    const anyone = new Client(world.installation, undefined);
    const accept = () =>
      anyone.request('POST', '/invitations/accept', { code: fresh.created.inviteUrl.split('/').at(-1), name: 'Olive' });
    const answers = await Promise.all([accept(), accept()]);
    expect(answers.map(({ status }) => status).sort((a, b) => a - b)).toEqual([200, 404]);

    const as = (token: string) => new Client(world.installation, token).request('GET', '/me');
    expect([(await as(fresh.created.ownerToken)).status, (await as(spare)).status]).toEqual([401, 401]);
    expect((await as(answers.find(({ status }) => status === 200)?.body.token)).body).toMatchObject({
      name: 'Olive',
      role: 'owner',
      status: 'active',
    });
  });

  it('end with their member, but the last owner stays', async () => {
    const member = await company.member();
    await company.ok('DELETE', `/members/${member.id}`);
    expect((await member.request('GET', '/me')).status).toBe(401);
    const { id } = await company.get('/me');
    expect(await company.request('PATCH', `/members/${id}`, { role: 'member' })).toMatchObject({
      status: 409,
      body: { code: 'last_owner' },
    });
    expect((await (await company.member('admin')).request('POST', `/members/${id}/invitation`)).status).toBe(403);
  });

  it('made for one role do not open a higher one, and an owner who has not joined is no stand-in for the last', async () => {
    const { id, inviteUrl } = await (await company.member('admin')).post('/members', { email: 'later@firm.example' });
    await company.patch(`/members/${id}`, { role: 'owner' });
    expect((await company.request('POST', '/invitations/accept', { code: inviteUrl.split('/').at(-1) })).status).toBe(
      404,
    );
    const me = `/members/${(await company.get('/me')).id}`;
    expect((await company.request('PATCH', me, { role: 'admin' })).status).toBe(409);
    expect((await (await company.member('owner')).request('POST', `${me}/invitation`)).status).toBe(409);
  });

  it('of a provider are never shown, and do not follow it to another server', async () => {
    expect(JSON.stringify(await company.get('/providers'))).not.toMatch(/sk-|key/i);
    expect(await company.request('PATCH', '/providers/main', { baseUrl: 'http://127.0.0.1:9/v1' })).toMatchObject({
      status: 400,
      body: { code: 'api_key_required' },
    });
  });
});

describe('bots', () => {
  it('get a revision for each change of settings, and a new role opens a new session', async () => {
    const changing = await company.lightBot();
    const first = await company.ask(changing, 'Remember the turnips.');
    expect(await company.patch(`/bots/${changing}`, { members: 'all', name: 'Ada' })).toMatchObject({ revision: 1 });
    expect(await company.patch(`/bots/${changing}`, { role: 'You keep the books.' })).toMatchObject({
      revision: 2,
      runtime: 'light',
      tier: 'auto',
    });
    const second = await company.ask(changing, 'Hello');
    expect([first.revision, second.revision, first.sessionId === second.sessionId]).toEqual([1, 2, false]);
    expect((await company.events(second.id, 'prompt'))[0].payload).toMatch(/You keep the books[^]*turnips/);
    expect((await company.get(`/bots/${changing}/revisions`)).items.map(({ settings }) => settings.role)).toEqual([
      'You keep the stock.',
      'You keep the books.',
    ]);
  });

  it('have the defaults of the interface, and are listed page by page', async () => {
    const fresh = await world.company();
    expect(await fresh.post('/bots', { slug: ' Sales ', name: 'N', role: 'R', model: 'Main/m1' })).toMatchObject({
      slug: 'sales',
      runtime: 'opencode',
      tier: 'allowlist',
      workspace: 'sales',
      members: 'all',
    });
    const slugs = ['sales', await fresh.bot(), await fresh.bot({ workspace: 'sales' })];
    const first = await fresh.get('/bots?limit=2');
    const second = await fresh.get(`/bots?limit=2&after=${first.next}`);
    expect([[...first.items, ...second.items].map(({ slug }) => slug), second.next]).toEqual([slugs, null]);
  });
});

describe('messages', () => {
  it('in a group cost nothing until the bot is mentioned, and are then given to it once', async () => {
    const group = { room: 'ops', kind: 'group' };
    const before = world.model.requests.length;
    const observed = { ...group, id: 'o1', text: '上海库存最近很低', author: { id: 'u1', name: '小林' } };
    const receipt = await company.post(`/bots/${bot}/messages`, observed);
    expect([receipt, world.model.requests.length]).toEqual([
      { messageId: expect.any(String), attention: 'observe' },
      before,
    ]);
    const promptOf = async () =>
      (await company.events((await company.ask(bot, '帮忙看看', { ...group, mentioned: true })).id, 'prompt'))[0]
        .payload;
    expect(await promptOf()).toMatch(/<wm-room>[^]*小林[^]*上海库存最近很低[^]*<wm-request>/);
    expect(await promptOf()).not.toContain('上海');
    expect(await company.post(`/bots/${bot}/messages`, observed)).toEqual(receipt);
  });

  it('that are commands are answered in the reply, once', async () => {
    const send = (text: string, fields = {}) =>
      company.post(`/bots/${bot}/messages`, { room: 'commands', text, ...fields });
    const first = await company.ask(bot, 'Hello', { room: 'commands' });
    const receipt = await send('/NEW', { id: 'c1' });
    expect(receipt).toEqual({
      messageId: expect.any(String),
      attention: 'trigger',
      reply: expect.stringMatching(/^Session 2 has started/),
    });
    expect(await send('/NEW', { id: 'c1' })).toEqual(receipt);
    expect((await company.ask(bot, 'Hello', { room: 'commands' })).sessionId).not.toBe(first.sessionId);
    expect((await send('/switch #1')).reply).toBe('Now in session 1.');
    expect((await company.ask(bot, 'Hello', { room: 'commands' })).sessionId).toBe(first.sessionId);
    expect((await send('@Ada /help', { kind: 'group', mentioned: true })).reply).toContain('`/stop`');
  });

  it("follow their room's settings, which are checked when they are saved", async () => {
    const send = (fields = {}) =>
      company.post(`/bots/${bot}/messages`, { room: 'set', kind: 'group', text: 'stock', ...fields });
    await send();
    const { id } = (await company.get(`/bots/${bot}/rooms`)).items.find(({ name }) => name === 'set');
    const set = async (settings: object) =>
      (await company.request('PATCH', `/bots/${bot}/rooms/${id}`, { settings })).body;
    expect((await set({ attention: 'keywords' })).detail).toMatch(/^keywords: give at least one/);
    expect((await set({ attention: 'loud' })).detail).toMatch(/^settings\.attention: .*"mention-only"/);
    expect((await set({ max_messages: 5 })).detail).toContain('max_messages');
    expect((await set({ attention: ' OFF' })).settings).toEqual({ attention: 'off' });
    const ignored = await send({ id: 'i1', mentioned: true });
    expect([ignored.attention, await send({ id: 'i1', mentioned: true })]).toEqual(['ignore', ignored]);
  });

  it('get the files that the agent sends, and the agent is told of what cannot be sent', async () => {
    const told: string[] = [];
    const after =
      (step: Reply): Step =>
      ({ toolOutput }) => (told.push(toolOutput), step);
    const make = 'cd $TMPDIR; mkdir a b; echo 1 >a/库存.csv; echo 2 >b/库存.csv; : >empty; ln -s /etc/hosts link';
    const sends = ['a/库存.csv', 'b/库存.csv', 'empty', 'link', 'none'].map((path) => sendFile(`../home/tmp/${path}`));
    const turn = await company.ask(bot, world.script(shell(make), ...[...sends, say('Sent.')].map(after)), {
      room: 'files',
    });
    expect(told.slice(1)).toEqual(
      [/will be posted/, /another "name"/, /is empty/, /Only a file in your working folder/, /no file at/].map(
        (words) => expect.stringMatching(words),
      ),
    );
    expect([turn.sentFiles, await company.get(`/turns/${turn.id}/files/${encodeURIComponent('库存.csv')}`)]).toEqual([
      ['库存.csv'],
      '1\n',
    ]);
    expect(await company.events(turn.id, 'tool_call')).toHaveLength(5);
  });

  it('get no reply from an agent that stays silent', async () => {
    const turn = await company.ask(bot, world.script(say('NO_REPLY')), { room: 'quiet' });
    expect([turn.status, turn.reply, await company.outcomesIn(bot, 'quiet')]).toEqual(['silent', undefined, []]);
  });

  it('with NUL, half surrogates, emoji and Chinese are stored and answered, and such keys stay apart', async () => {
    const odd = 'a\0b \ud83d 🙂 库存';
    const turns = [];
    for (const key of [odd, odd.replace('\0', '\uFFFD'), odd.replace('\ud83d', '\ud83e'), '../../x']) {
      turns.push(
        await company.ask(bot, `${odd} ${world.script(shell(`printf 'x\\0y'`), say(odd))}`, {
          room: key,
          id: key,
          author: { id: key, name: key },
        }),
      );
    }
    expect(turns.map(({ reply }) => reply)).toEqual(Array(4).fill('a\uFFFDb \uFFFD 🙂 库存'));
    expect(new Set(turns.map(({ sessionId }) => sessionId)).size).toBe(4);
    expect((await company.events(turns[0].id, 'prompt'))[0].payload).toContain('a\uFFFDb \uFFFD 🙂 库存');
  });

  it('may have 100,000 characters, counted as people count them', async () => {
    const send = (text: string) => company.request('POST', `/bots/${bot}/messages`, { room: 'long', text });
    const escaped = JSON.stringify({ room: 'long', text: '🙂'.repeat(100_000) }).replaceAll('🙂', '\\ud83d\\ude42');
    const { body } = await company.request('POST', `/bots/${bot}/messages`, escaped);
    expect(await company.outcome(body.turnId)).toMatchObject({ status: 'done' });
    expect(await send('x'.repeat(100_001))).toMatchObject({ status: 413, body: { code: 'message_too_long' } });
    expect(await send('x'.repeat(3_000_000))).toMatchObject({ status: 413, body: { code: 'body_too_large' } });
    expect(await company.request('PUT', `/workspaces/${bot}/files/big`, Buffer.alloc(51 * 2 ** 20))).toMatchObject({
      status: 413,
    });
  });

  it('that come without a length are refused as soon as they pass the limit', async () => {
    const upload = request(`${world.installation.url}/api/v1/bots/${bot}/messages`, {
      method: 'POST',
      headers: { authorization: `Bearer ${company.token}` },
    });
    upload.write(Buffer.alloc(3_000_000, ' '));
    const [response] = await once(upload, 'response');
    upload.destroy();
    expect(response.statusCode).toBe(413);
  });

  it.each(['9999-12-31T23:59:59-08:00', '2026-03-01 09:30', '01/03/2026'])(
    'are refused with the time %s',
    async (sentAt) => {
      expect(
        (await company.request('POST', `/bots/${bot}/messages`, { room: 'r', text: 'Hi', sentAt })).body.detail,
      ).toMatch(/^sentAt: must be a time/);
    },
  );

  it('grow the log by what is new, not by the whole history each time', async () => {
    const fresh = await world.company();
    const talker = await fresh.lightBot();
    const size = async () =>
      (
        await world.installation.sql('select sum(length(body))::int as size from payload where tenant_id = $1', [
          fresh.id,
        ])
      )[0].size;
    const sizes: number[] = [];
    for (let index = 0; index < 12; index++) {
      await fresh.ask(talker, `${index} `.repeat(1000).slice(0, 2000));
      await untilTidy(fresh);
      sizes.push(await size());
    }
    const growth = (index: number) => (sizes[index] ?? 0) - (sizes[index - 1] ?? 0);
    expect(growth(11)).toBeLessThan(growth(1) * 1.1);
  });
});

describe('the gateway', () => {
  const callGateway = async (body: object) => {
    const program = `fetch(process.env.WORKMATE_GATEWAY_URL + "/chat/completions", { method: "POST", headers: { authorization: "Bearer " + process.env.WORKMATE_TOKEN }, body: process.argv[1] }).then(async (r) => console.log(r.status, await r.text()))`;
    const json = JSON.stringify({ model: 'm1', messages: [{ role: 'user', content: 'direct' }], ...body });
    return (
      await company.ask(bot, world.script(shell(`node -e '${program}' '${json}'`), repeatOutput), { room: 'gateway' })
    ).reply;
  };

  it('asks for the usage of a stream, and keeps it from a client that did not', async () => {
    const reply = await callGateway({ stream: true, max_tokens: 1e9, n: 5 });
    expect(reply).toMatch(/^200 data: [^]*\[DONE\]$/);
    expect(reply).not.toContain('prompt_tokens');
    const sent = JSON.parse(world.model.requests.at(-2)?.raw ?? '');
    expect([sent.max_tokens, sent.n, sent.stream_options]).toEqual([8192, undefined, { include_usage: true }]);
  });

  it("refuses a model other than the bot's, and what has no price", async () => {
    expect(await callGateway({ model: 'm2' })).toMatch(/^404 .*model_unknown/);
    expect(await callGateway({ web_search_options: {} })).toMatch(/^400 .*unpriced_feature/);
  });
});

describe('bad input', () => {
  const provider = (fields: object) => () => ({
    slug: 'p',
    api: 'openai-chat',
    baseUrl: world.model.url,
    apiKey: 'k',
    models: [modelNamed('m')],
    ...fields,
  });
  const newBot = (fields: object) => () => ({ slug: 'b', name: 'N', role: 'R', model: 'main/m1', ...fields });

  it.each<[string, () => unknown, number, string, RegExp]>([
    ['/bots', newBot({ slug: '../up' }), 400, 'invalid_input', /^slug: must be/],
    ['/bots', newBot({ workspace: 'a/../../b' }), 400, 'invalid_input', /^workspace: must be/],
    ['/bots', newBot({ model: 'main/m9' }), 400, 'model_unknown', /no model "m9". It has: m1, m2/],
    ['/bots', newBot({ model: 'm1' }), 400, 'invalid_input', /PROVIDER\/MODEL/],
    ['/bots', newBot({ runtime: 'codex' }), 400, 'runtime_unknown', /These are: opencode, pi, light/],
    ['/bots', newBot({ teir: 'auto' }), 400, 'invalid_input', /teir/],
    ['/bots', newBot({ members: [crypto.randomUUID()] }), 404, 'member_not_found', /no member with the id/],
    ['/bots', () => ({ ...newBot({})(), slug: bot }), 409, 'slug_taken', /already a bot/],
    ['/bots', () => '{"slug": ', 400, 'invalid_body', /as JSON/],
    ['/bots', () => `${'['.repeat(200_000)}${']'.repeat(200_000)}`, 400, 'invalid_input', /at most 500 levels/],
    ['/providers', provider({ baseUrl: 'file:///etc/passwd' }), 400, 'invalid_input', /^baseUrl: .*http/],
    [
      '/providers',
      provider({ baseUrl: 'http://127.0.0.1/v1/chat/completions' }),
      400,
      'invalid_input',
      /end with the version/,
    ],
    ['/providers', provider({ baseUrl: 'http://localhost:9/v1' }), 400, 'private_address', /WORKMATE_PRIVATE_HOSTS/],
    ['/providers', provider({ baseUrl: 'http://[::ffff:127.0.0.2]/v1' }), 400, 'private_address', /private/],
    ['/providers', provider({ apiKey: 'two\nlines' }), 400, 'invalid_input', /^apiKey/],
    [
      '/providers',
      provider({ models: [{ ...modelNamed('m'), price: { input: '2,500', output: '1' } }] }),
      400,
      'invalid_input',
      /^models\.0\.price\.input: .*"2.50"/,
    ],
  ])('to POST %s is refused with its cause (%#)', async (path, body, status, code, detail) => {
    expect((await company.request('POST', path, body())).body).toMatchObject({
      status,
      code,
      detail: expect.stringMatching(detail),
    });
  });

  it('that is only untidy is taken', async () => {
    const fresh = await world.company();
    await fresh.post(
      '/providers',
      provider({
        slug: 'Pasted',
        baseUrl: ` ${world.model.url}/ `,
        apiKey: ` ${fresh.key}\n`,
        models: [modelNamed(' m1 ')],
      })(),
    );
    expect(await fresh.ask((await fresh.lightBot({ model: 'pasted/m1' })).toUpperCase(), 'Hello')).toMatchObject({
      status: 'done',
    });
  });

  it.each(['/turns/not-an-id', '/bots/%00', '/bots/..%2F..', '/nothing'])(
    'in the path %s finds nothing',
    async (path) => {
      expect(await company.request('GET', path)).toMatchObject({
        status: 404,
        body: { code: expect.stringMatching(/_not_found$/) },
      });
    },
  );
});
