import { parse } from 'csv-parse/sync';
import { type Company, modelNamed } from '../support/company.js';
import { closeMonth } from '../support/usage.js';
import { gate } from '../support/waiting.js';
import { useWorld } from '../support/world.js';

const world = useWorld('bubblewrap');
const costing = (cents: number) => ({
  text: 'Done.',
  counts: { input: 0, cacheRead: 0, cacheWrite: 0, output: cents },
});
const MODEL = { ...modelNamed('=m1'), price: { input: '0', output: '10000' } };
const HOUSE_BOT = { model: 'house/=m1', remembers: false };

beforeAll(async () => {
  const { operator } = world.installation;
  for (const plan of [
    { slug: 'small', monthlyFee: '10', concurrentTurns: 1 },
    { slug: 'large', monthlyFee: '100' },
  ])
    await operator.post('/operator/plans', { name: `=${plan.slug}`, currency: 'USD', ...plan });
  const offer = { slug: 'house', currency: 'USD', api: 'openai-chat', baseUrl: world.model.url, models: [MODEL] };
  await operator.post('/operator/providers', { ...offer, apiKey: world.model.newKey() });
});

const subscribe = (company: Company, plan: string) =>
  world.installation.operator.ok('PUT', `/operator/tenants/${company.id}/plan`, { plan });

async function customer(options?: Record<string, unknown>) {
  const company = await world.company(options);
  await subscribe(company, 'small');
  return company;
}

it('puts what is settled after its month has closed on the next invoice, with the rest of a credit', async () => {
  const company = await customer();
  const bot = await company.lightBot(HOUSE_BOT);
  await world.installation.operator.post(`/operator/tenants/${company.id}/credits`, { amount: '12', reason: 'Sorry' });
  await company.ask(bot, world.script(costing(50)));
  const slow = gate(costing(700));
  const turnId = await company.send(bot, world.script(slow.step));
  await slow.reached;
  await company.sql(`update reservation set day = date_trunc('month', day)::date - 1 where tenant_id = $1`, [
    company.id,
  ]);
  const invoice = await closeMonth(company);
  expect(invoice.lines.map(({ amount }) => amount)).toEqual(['10.00', '0.50', '-10.50']);
  slow.open();
  await company.outcome(turnId);

  expect((await company.get('/invoices')).items).toEqual([invoice]);
  expect((await company.get('/billing')).upcoming).toMatchObject({
    total: '15.50',
    lines: [{ kind: 'fee' }, { kind: 'model', lateFrom: invoice.month, amount: '7.00' }, { amount: '-1.50' }],
  });
});

it('charges each plan for its own days', async () => {
  const company = await customer();
  const { month } = await closeMonth(company);
  await subscribe(company, 'large');
  await company.sql(
    `update subscription set since = date_trunc('month', since)::date + 10 where tenant_id = $1 and plan = 'large'`,
    [company.id],
  );
  const [year, number] = month.split('-').map(Number);
  const days = new Date(Date.UTC(year, number + 1, 0)).getUTCDate();
  const share = (cents: number, held: number) => ({
    days: held,
    amount: (Math.floor((cents * held) / days) / 100).toFixed(2),
  });
  expect((await company.get('/billing')).upcoming.lines).toMatchObject([share(1000, 10), share(10_000, days - 10)]);
});

// They are 25 hours apart, so one of them is always on another day than UTC.
it.each(['Pacific/Kiritimati', 'Pacific/Pago_Pago'])('keeps the books by the calendar of %s', async (timeZone) => {
  const company = await world.company();
  await company.patch('/company', { timeZone });
  await subscribe(company, 'small');
  await company.ask(await company.lightBot(HOUSE_BOT), world.script(costing(1)));
  const { items } = await company.get('/usage/entries');
  expect(items[0].day).toBe(new Date(items[0].at).toLocaleDateString('sv', { timeZone }));
  expect(await closeMonth(company)).toMatchObject({ timeZone, total: '10.01' });
  const sql = `select check_at <= (date_trunc('month', now() at time zone $2) + interval '1 month') at time zone $2 as "isInTime"
    from account where tenant_id = $1`;
  expect(await company.sql(sql, [company.id, timeZone])).toEqual([{ isInTime: true }]);
});

it('keeps a cell that begins with = text, in the usage and in an invoice', async () => {
  const company = await customer({ name: '=Firm' });
  await company.ask(await company.lightBot(HOUSE_BOT), world.script(costing(1)));
  const cellsOf = async (path: string) => parse(await company.get(path), { bom: true }).flat();
  const usage = await cellsOf('/usage/csv');
  const invoice = await cellsOf(`/invoices/${(await closeMonth(company)).id}/csv`);
  expect(usage).toContain("'=m1");
  expect(invoice).toEqual(expect.arrayContaining(["'=Firm", "'=small", "'=m1"]));
  expect([...usage, ...invoice].filter((cell) => cell.startsWith('='))).toEqual([]);
});

it("runs no more turns at once than the company's plan allows", async () => {
  const company = await customer();
  const bot = await company.lightBot(HOUSE_BOT);
  const [first, second] = [gate(costing(1)), gate(costing(1))];
  await company.send(bot, world.script(first.step), { room: 'one' });
  await first.reached;
  const waiting = await company.send(bot, world.script(second.step), { room: 'two' });
  expect((await company.get(`/turns/${waiting}?wait=3`)).status).toBe('queued');
  await subscribe(company, 'large');
  await second.reached;
  for (const { open } of [first, second]) open();
  expect((await company.outcome(waiting)).status).toBe('done');
});

it.each([401, 402])(
  "calls a %i from the operator's provider the operator's fault, and charges nothing",
  async (status) => {
    const company = await customer();
    const script = world.script({ status, error: { message: 'Account 4711 is closed' } });
    const turn = await company.ask(await company.lightBot(HOUSE_BOT), script);
    expect(turn.error.code).toBe('operator_model_unavailable');
    expect(JSON.stringify([turn, await company.events(turn.id)])).not.toContain('Account 4711');
    expect((await company.get('/usage')).cost).toBe('0.00');
  },
);
