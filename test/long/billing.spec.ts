import { repeatOutput, say, shell } from '../stand-ins/model/scripted-model.js';
import { modelNamed } from '../support/company.js';
import { untilTidy } from '../support/memory.js';
import { closeMonth } from '../support/usage.js';
import { useWorld } from '../support/world.js';

const world = useWorld('bubblewrap');

it('stops at a budget, keeps the work, and goes on when it is raised', async () => {
  const company = await world.company();
  const bot = await company.lightBot({ remembers: false });
  const script = world.script(async () => {
    await company.ok('PUT', '/budget', { monthly: '0.01' });
    return shell('echo half > plan.md');
  });
  const stopped = await company.ask(bot, script);
  expect(stopped).toMatchObject({ status: 'failed', error: { code: 'budget_exceeded' } });
  expect(await company.file(bot, 'plan.md')).toBeUndefined();
  expect((await company.get('/budget')).state).toBe('reached');

  await company.ok('PUT', '/budget', { monthly: '1,000.00' });
  const resumed = await company.ask(bot, world.script(shell('echo whole >> plan.md; cat plan.md'), repeatOutput));
  expect(resumed.status).toBe('done');
  expect(await company.file(bot, 'plan.md')).toBe('half\nwhole\n');
  expect(await company.holds(bot)).toEqual([]);
  const { reply } = await company.post(`/bots/${bot}/messages`, { room: 'main', text: '/usage' });
  expect(reply).toMatch(/The company: 0\.\d+ of 1,000\.00/);
});

it("invoices the operator's model and sandbox time, and not the company's own key", async () => {
  const { operator } = world.installation;
  const company = await world.company();
  await operator.post('/operator/plans', {
    slug: 'team',
    name: 'Team',
    currency: 'usd',
    monthlyFee: '99',
    sandboxHour: '3.60',
    bots: 2,
  });
  await operator.post('/operator/providers', {
    slug: 'house',
    currency: 'USD',
    api: 'openai-chat',
    baseUrl: world.model.url,
    apiKey: world.model.newKey(),
    models: [{ ...modelNamed('m1'), cost: { input: '1', output: '2' } }],
  });
  await operator.ok('PUT', `/operator/tenants/${company.id}/plan`, { plan: 'team' });
  await operator.post(`/operator/tenants/${company.id}/credits`, { amount: '10', reason: '=Outage' });
  expect((await company.get('/providers/offered')).items[0].models).toEqual([modelNamed('m1')]);
  for (const model of ['main/m1', 'house/m1'])
    expect((await company.ask(await company.lightBot({ model }), world.script(say('Hello.')))).status).toBe('done');
  await expect(company.lightBot()).rejects.toThrow('quota_exceeded');
  await untilTidy(company);
  const { cost, invoicedCost, sandboxCost } = await company.get('/usage');
  expect(Number(sandboxCost)).toBeGreaterThan(0);
  expect(Number(invoicedCost)).toBeGreaterThan(Number(sandboxCost));
  expect(Number(cost)).toBeGreaterThan(Number(invoicedCost));

  const invoice = await closeMonth(company);
  expect(invoice).toMatchObject({ number: 1, total: (89 + Number(invoicedCost)).toFixed(2) });
  expect(invoice.lines.map(({ kind }) => kind)).toEqual(['fee', 'model', 'sandbox', 'rounding', 'credit']);
  expect(await company.get(`/invoices/${invoice.id}/csv`)).toContain(`"'=Outage"`);
  expect((await company.get('/billing')).credits).toMatchObject([{ left: '0.00' }]);
  expect((await operator.get(`/operator/revenue?month=${invoice.month}`)).totals).toMatchObject([
    { revenue: invoice.total },
  ]);
});

it('keeps 50 turns at once within a budget that is nearly spent', async () => {
  const company = await world.company({ concurrentTurns: 50 });
  const bot = await company.lightBot({ remembers: false });
  await company.ok('PUT', '/budget', { monthly: '0.3' });
  const script = world.script(say('word '.repeat(5500)));
  const turns = await Promise.all(
    Array.from({ length: 50 }, (_, room) => company.ask(bot, script, { room: `r${room}` })),
  );
  expect(new Set(turns.map(({ status, error }) => error?.code ?? status))).toEqual(
    new Set(['done', 'budget_exceeded']),
  );
  expect(Number((await company.get('/usage')).cost)).toBeLessThanOrEqual(0.3);
  expect(await company.sql('select from reservation where tenant_id = $1', [company.id])).toEqual([]);
});
