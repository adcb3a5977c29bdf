import { join } from 'node:path';
import { say, shell } from '../stand-ins/model/scripted-model.js';
import { useBrowser, type Visitor } from '../support/browser.js';
import { untilTidy } from '../support/memory.js';
import { closeMonth } from '../support/usage.js';
import { until } from '../support/waiting.js';
import { useWorld } from '../support/world.js';

const world = useWorld('bubblewrap');
const arrive = useBrowser(() => world.installation);

/** With SCREENSHOTS set to a folder, the page is also saved there. */
async function look(visitor: Visitor, name: string) {
  await visitor.settled();
  if (process.env.SCREENSHOTS)
    await visitor.page.screenshot({ path: join(process.env.SCREENSHOTS, `billing-${name}.png`), fullPage: true });
  expect(await visitor.barriers()).toEqual([]);
}

async function operatorsTab() {
  const visitor = await arrive();
  await visitor.page.goto((await world.installation.operator.post('/operator/links')).url);
  await visitor.fill({
    'Your name': 'Olive',
    'E-mail address': 'olive@host.example',
    Password: 'a long enough password',
  });
  await visitor.page.getByRole('checkbox').uncheck();
  await visitor.page.keyboard.press('Enter');
  await visitor.page.waitForURL(/\/operator/);
  return visitor;
}

it("leads from the operator's plan and prices to a printed invoice, which outlives its company", async () => {
  const company = await world.company({ name: 'Example Teahouse', slug: 'teahouse' });
  const operator = await operatorsTab();
  await operator.follow('Plans and prices');
  await operator.press('New plan');
  await operator.fill({ Name: 'Team', 'Monthly fee': '1,200', Currency: 'eur', 'A sandbox hour': '3,6', Bots: '5' });
  await operator.press('Save');
  expect(await operator.complaintAt('Monthly fee')).toMatch(/thousands or a fraction/);
  await operator.fill({ 'Monthly fee': '1 200' });
  await operator.press('Save');
  await operator.see('€1,200.00 a month · €3.60 a sandbox hour · 5 bots');
  await operator.press('Offer models');
  await operator.fill({
    'API key': world.model.newKey(),
    Address: world.model.url,
    'Short name': 'house',
    Currency: 'EUR',
    'Model ID': 'm1',
    'Input price': '300',
    'Output price': '1500',
    'Input cost': '123',
    'Output cost': '456',
  });
  await look(operator, 'offer');
  await operator.press('Save');
  await operator.see('Cost: 123 in · 456 out');
  await operator.fill({ 'Your name, address, tax number and how to pay': 'Example Hosting Ltd\n2 Example Road' });
  await operator.press('Save');
  await look(operator, 'plans');

  await operator.follow('Companies');
  await operator.act('Example Teahouse', 'Plan and credits');
  await operator.choose('Plan', 'Team (EUR)');
  await operator.press('Change from today');
  await operator.fill({ 'Credit, in EUR': '25', Reason: '=Welcome' });
  await operator.press('Grant the credit');
  await operator.see('€25.00 left of €25.00');
  await look(operator, 'account');

  const owner = await (await arrive()).signInAs(company);
  await owner.open('/setup/model');
  await owner.see('300 in · 1500 out');
  expect(await owner.page.locator('main').innerText()).not.toMatch(/123|456/);
  await look(owner, 'setup');
  await owner.press('Use these');
  await owner.choose('Model', 'house/m1');
  await owner.fill({ Name: 'Ada' });
  await owner.press('Create the bot');
  await owner.see('is about a thousand turns');
  await look(owner, 'proposal');
  await owner.press('Skip');
  await company.patch('/bots/ada', { runtime: 'light' });
  const noor = await company.member();
  await company.ask('ada', world.script(say('word '.repeat(300))));
  await noor.ask(await company.lightBot({ slug: 'bo', name: 'Bo' }), world.script(say('Hello.')));
  await untilTidy(company);

  await owner.follow('Billing');
  const charted = (label: string) => owner.page.getByRole('list', { name: label }).getByRole('listitem');
  await charted('By purpose').first().waitFor();
  await owner.settled();
  expect(await charted('By bot').allInnerTexts()).toEqual(
    [/^Ada\s+€/, /^Bo\s+€/].map((it) => expect.stringMatching(it)),
  );
  expect(await charted('By model').first().innerText()).toMatch(/^m1/);
  expect(await charted('By member').count()).toBe(2);
  const { cost, calls } = await company.get('/usage');
  expect(await charted('By day').filter({ hasNotText: '€0.00' }).allTextContents()).toEqual([
    expect.stringContaining(`€${Number(cost).toFixed(2)}`),
  ]);
  await look(owner, 'usage');
  const ledger = (await owner.download('Download CSV')).bytes.toString();
  expect(ledger.match(/\bm1\b/g)).toHaveLength(calls);

  await owner.follow('Invoices');
  await owner.fill({ 'Your address and tax number on future invoices': '1 Example Street\nExampleton' });
  await owner.press('Save');
  await owner.see('Saved');
  await look(owner, 'upcoming');
  const invoice = await closeMonth(company);
  const total = `€${Number(invoice.total).toLocaleString('en', { minimumFractionDigits: 2 })}`;
  await owner.open('/billing/invoices');
  await owner.page.getByRole('table', { name: 'Invoices' }).getByRole('link').click();
  await owner.see('Example Hosting Ltd');
  await look(owner, 'invoice');
  expect((await owner.download('Download CSV')).bytes.toString()).toContain(`"'=Welcome"`);
  // Bo is on the company's own key, so only its sandbox time is invoiced.
  const invoiced = (await owner.download('Download each call')).bytes.toString();
  expect([invoiced.match(/"\w+","bo"/g), invoiced.includes('"turn","ada"')]).toEqual([['"sandbox","bo"'], true]);
  await owner.page.emulateMedia({ media: 'print', colorScheme: 'dark' });
  const printed = await owner.page.locator('body').innerText();
  expect([printed.startsWith('Invoice 1'), printed.trim().endsWith(total), printed]).toEqual([
    true,
    true,
    expect.stringContaining('1 Example Street\nExampleton'),
  ]);
  if (process.env.SCREENSHOTS) await owner.page.pdf({ path: join(process.env.SCREENSHOTS, 'billing-invoice.pdf') });

  const phone = await (await arrive({ locale: 'zh-CN', viewport: { width: 390, height: 800 } })).signInAs(company);
  for (const [name, path] of Object.entries({
    usage: `/billing?month=${invoice.month}`,
    invoices: '/billing/invoices',
    invoice: `/billing/invoices/${invoice.id}`,
  })) {
    await phone.open(path);
    await look(phone, `phone-${name}`);
  }

  await operator.open('/operator');
  await operator.act('Example Teahouse', 'Delete');
  await operator.fill({ 'Type "teahouse" to confirm': 'teahouse' });
  await operator.press('Delete the company');
  await until(
    'its end',
    async () => (await company.sql('select from tenant where id = $1', [company.id])).length === 0,
  );
  await operator.open(`/revenue?month=${invoice.month}`);
  await operator.see(total);
  await look(operator, 'revenue');
  await operator.follow('Example Teahouse');
  await operator.see('Credit: =Welcome');
}, 600_000);

it('shows work that has stopped at a budget, which goes on when the budget is raised there', async () => {
  const company = await world.company();
  await company.lightBot({ slug: 'ada', name: 'Ada', tier: 'auto', remembers: false });
  const [owner, noor] = [await (await arrive()).signInAs(company), await company.member()];
  const chat = await (await arrive()).signInAs(noor);
  await chat.write(
    world.script(async () => {
      await company.ok('PUT', '/bots/ada/budget', { monthly: '0.01' });
      return shell('echo half >docs/plan.md');
    }),
  );
  await chat.see(/budget/);
  await look(chat, 'chat');

  await owner.open('/');
  await owner.see('Work has stopped at the budget of: Ada.');
  await look(owner, 'overview');
  await owner.follow('Open the budgets');
  await owner.see('Stopped');
  await look(owner, 'budgets');
  await owner.page.getByRole('table', { name: "Bots' budgets" }).getByRole('button').click();
  await owner.fill({ 'A month': '$50' });
  await owner.press('Save');
  expect(await owner.complaintAt('A month')).toMatch(/currency symbol/);
  await owner.fill({ 'A month': '50,00' });
  await owner.press('Save');
  await owner.see('of 50.00');
  expect(await owner.page.getByText('Work has stopped').count()).toBe(0);

  await chat.write(world.script(shell('grep half docs/plan.md >docs/whole.md'), say('Finished.')));
  await chat.see('docs/whole.md');

  const auditor = await (await arrive()).signInAs(await company.member('auditor'));
  await auditor.open('/billing/budgets');
  await auditor.see('of 50.00');
  expect(await auditor.page.locator('main').getByRole('button').count()).toBe(0);
}, 600_000);
