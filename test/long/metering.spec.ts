import { setTimeout as sleep } from 'node:timers/promises';
import { createPostgresBackend, Queue, setDefaultBackendFactory } from 'bullmq';
import { Mailbox } from '../stand-ins/mailbox.js';
import { repeatOutput, say, shell } from '../stand-ins/model/scripted-model.js';
import { CALLING_BOT, installCallingAgent, order } from '../support/calling.js';
import { Client } from '../support/client.js';
import { type Company, modelNamed } from '../support/company.js';
import { Office } from '../support/office.js';
import { gate, until } from '../support/waiting.js';
import { useWorld } from '../support/world.js';

let mailbox: Mailbox;
beforeAll(async () => void (mailbox = await Mailbox.start()));
const world = useWorld('bubblewrap', (folder) => (installCallingAgent(folder), mailbox.env));
afterAll(() => mailbox.stop());

const APIS = ['openai-chat', 'openai-responses', 'anthropic'];
const costing = (output: number) => ({ text: 'Done.', counts: { input: 0, cacheRead: 0, cacheWrite: 0, output } });
/** A call reserves 1.00, and a token of output costs 0.001. */
const ROUND = { ...modelNamed('m1'), maxOutputTokens: 1000, price: { input: '0', output: '1000' } };

const callsOf = async (company: Company) =>
  (await company.get('/usage/entries')).items.filter(({ purpose }) => purpose === 'turn');
const reservationsOf = (company: Company) =>
  company.sql('select from reservation where tenant_id = $1 and held_until is not null', [company.id]);

async function withRoundPrices(options?: Record<string, unknown>) {
  const company = await world.company(options);
  await company.patch('/providers/main', { models: [ROUND] });
  return company;
}

describe.each(APIS)('over %s', (api) => {
  async function call(letters: string, label: string) {
    const company = await world.company({ api });
    await company.ask(await company.bot(CALLING_BOT), order('calls', { api, letters, label }));
    expect(await reservationsOf(company)).toEqual([]);
    return callsOf(company);
  }

  it("a stream left before its usage is one row: the provider's count if it comes, or else an estimate", async () => {
    const text = 'Counted the stock. '.repeat(9);
    const counts = { input: 11, cacheRead: 22, cacheWrite: 33, output: 44 };
    const script = world.script(() => ({ text, counts, pause: sleep(50) }), {
      text,
      pause: new Promise(() => undefined),
    });
    const calls = await call('ll', script);
    expect(calls).toMatchObject([{ estimated: false, tokens: counts }, { estimated: true }]);
    expect(calls[1].tokens.output).toBeGreaterThan(1);
  });

  it('a prompt that is nearly all a cache hit has each token priced once, in its own class', async () => {
    const counts = { input: 10, cacheRead: 99_000, cacheWrite: 200, output: 5 };
    const row = { tokens: counts, cost: '0.030555000005', estimated: false };
    expect(await call('sw', world.script({ text: 'Hit.', counts }))).toMatchObject([row, row]);
  });
});

it('refuses the requests that do not fit, of many that come together, and frees what a failed one held', async () => {
  const company = await withRoundPrices({ concurrentTurns: 8 });
  const bot = await company.lightBot({ remembers: false });
  await company.ok('PUT', '/budget', { monthly: '3.50' });
  const failing = gate({ status: 401 });
  const script = world.script(failing.step);
  const codes: string[] = [];
  const turns = Array.from({ length: 8 }, async (_, room) =>
    codes.push((await company.ask(bot, script, { room: `r${room}` })).error?.code),
  );
  await until('the refusals', () => codes.length === 5);
  expect(codes).toEqual(Array(5).fill('budget_exceeded'));
  expect(await reservationsOf(company)).toHaveLength(3);
  failing.open();
  await Promise.all(turns);
  expect(world.model.requestsWith(script)).toHaveLength(3);
  expect(await reservationsOf(company)).toEqual([]);
  expect((await company.ask(bot, world.script(costing(1000)))).status).toBe('done');
  expect((await company.get('/usage')).cost).toBe('1.00');
});

it('refuses a request or a job with no tenant, and writes nothing', async () => {
  const { installation } = world;
  const count = () =>
    installation.sql(
      'select (select count(*) from usage_entry) as a, (select count(*) from budget) as b, (select count(*) from turn) as c',
    );
  const before = await count();
  for (const client of [new Client(installation, undefined), installation.operator]) {
    for (const path of ['/usage', '/usage/csv', '/invoices', '/billing'])
      expect([401, 403]).toContain((await client.request('GET', path)).status);
    expect([401, 403]).toContain((await client.request('PUT', '/budget', { monthly: '1' })).status);
  }
  setDefaultBackendFactory(createPostgresBackend);
  const queue = new Queue('turns', { connection: { connectionString: installation.postgres.superuserUrl } });
  for (const data of [{}, { tenantId: '' }]) await queue.add('wake', data);
  await queue.close();
  await until('both to fail', () => installation.logs.filter(({ msg }) => msg === 'a wake-up failed').length === 2);
  expect(await count()).toEqual(before);
});

it('holds a bot and a member each to its own budget, and nobody else', async () => {
  const company = await withRoundPrices();
  const [bot, other] = [await company.lightBot({ remembers: false }), await company.lightBot({ remembers: false })];
  const member = await company.member('admin');
  const ask = async (client: Client, slug: string) =>
    (await client.ask(slug, world.script(costing(600)))).error?.message ?? 'done';
  await company.ok('PUT', `/bots/${bot}/budget`, { monthly: '1.50' });
  expect(await ask(company, bot)).toBe('done');
  expect(await ask(member, bot)).toContain("too little is left of this bot's budget");

  await company.ok('PUT', '/budget', { monthly: null, perMember: '1.50' });
  expect(await ask(company, other)).toContain('too little is left of your budget');
  expect(await ask(member, other)).toBe('done');
  expect(await ask(member, other)).toContain('too little is left of your budget');
  await company.ok('PUT', `/members/${member.id}/budget`, { monthly: '5' });
  expect(await ask(member, other)).toBe('done');
});

it('stops a turn at its own budget, and starts the next one afresh', async () => {
  const company = await withRoundPrices();
  const bot = await company.lightBot({ remembers: false });
  await company.ok('PUT', '/budget', { monthly: null, perTurn: '2' });
  const endless = world.script({ ...shell('true'), counts: costing(600).counts });
  expect((await company.ask(bot, endless)).error.message).toContain('the budget for one request');
  expect((await company.get('/usage')).cost).toBe('1.20');
  expect((await company.ask(bot, world.script(costing(600)))).status).toBe('done');
});

it('warns at 80% once, by mail and in chat, and shows the sums at /usage', async () => {
  const company = await withRoundPrices({ ownerEmail: 'warned@firm.example' });
  const office = await Office.open(world.platforms.slack, world.model, company, 'socket', {
    bot: { remembers: false },
  });
  const admin = await company.member('admin');
  const chat = office.platform.direct(office.app);
  const code = /\w{5}-\w{5}/.exec(await office.command(office.lin, '/link', { chat }))?.[0];
  await admin.post('/me/chat-identities', { code });
  await company.ok('PUT', '/budget', { monthly: '10' });
  const spend = (output: number) => company.ask(office.bot, world.script(costing(output)));
  const warnings = () => company.sql('select level, is_sent from budget_warning where tenant_id = $1', [company.id]);
  await spend(7999);
  expect(await warnings()).toEqual([]);
  await spend(1);
  const words = "has spent 8.00 of this month's budget of 10.00";
  expect((await mailbox.untilMail('warned@firm.example', /budget/)).text).toContain(words);
  await spend(500);
  expect(await warnings()).toEqual([{ level: 'near', is_sent: true }]);
  expect((await office.settled(chat)).filter(({ text }) => text.includes(words))).toHaveLength(1);
  expect(mailbox.to('warned@firm.example', /budget/)).toHaveLength(1);

  expect(await office.command(office.lin, '/usage', { chat })).toContain('The company: 8.50 of 10.00');
  expect(await office.command(office.lin, '/usage', { mention: [office.app] })).toBe(
    'This conversation, since it began: 0.00',
  );
});

it('charges each call of a turn at the price then in force', async () => {
  const company = await withRoundPrices();
  const script = world.script(async () => {
    await company.patch('/providers/main', { models: [{ ...ROUND, price: { input: '0', output: '2000' } }] });
    return { ...shell('true'), counts: costing(100).counts };
  }, costing(100));
  await company.ask(await company.lightBot({ remembers: false }), script);
  expect(await callsOf(company)).toMatchObject([
    { cost: '0.10', price: { output: '1000' } },
    { cost: '0.20', price: { output: '2000' } },
  ]);
});

it('refuses a model with no price, and a picture that lies elsewhere, before the provider hears of either', async () => {
  const company = await world.company();
  const unpriced = await company.request('PATCH', '/providers/main', { models: [{ ...ROUND, price: undefined }] });
  expect(JSON.stringify(unpriced.body)).toMatch(/invalid_input.*price/);
  const bot = await company.bot(CALLING_BOT);
  const parts = [{ type: 'image_url', image_url: { url: `${world.model.url}/cat.png` } }];
  expect(JSON.stringify(await company.ask(bot, order('calls', { letters: 'w', parts })))).toContain('unpriced_feature');
  await company.patch('/providers/main', { models: [modelNamed('m2')] });
  expect((await company.ask(bot, order('calls', { letters: 'w' }))).error.code).toBe('model_unknown');
  expect(world.model.requests.filter(({ key }) => key === company.key)).toEqual([]);
  expect(await callsOf(company)).toEqual([]);
});

it('lets OpenCode go on with its work after a stop at a budget', async () => {
  const company = await withRoundPrices();
  const bot = await company.bot({ remembers: false });
  await company.ok('PUT', '/budget', { monthly: '1.50' });
  const first = world.script({ ...shell('echo half > plan.md'), counts: costing(600).counts }, say('Too far.'));
  expect((await company.ask(bot, first)).error.code).toBe('budget_exceeded');
  await company.ok('PUT', '/budget', { monthly: '50' });
  expect((await company.ask(bot, world.script(shell('echo whole >> plan.md'), repeatOutput))).status).toBe('done');
  expect(await company.file(bot, 'plan.md')).toBe('half\nwhole\n');
});
