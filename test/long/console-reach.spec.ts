import { randomUUID } from 'node:crypto';
import { Tracker } from '../stand-ins/outside/services.js';
import { hello, useSites } from '../stand-ins/outside/site.js';
import { useBrowser, type Visitor } from '../support/browser.js';
import { useOpenWorld } from '../support/outside.js';

const { world, run } = useOpenWorld('bubblewrap');
const arrive = useBrowser(() => world.installation);
const startSite = useSites();

const newSecret = () => `key-${randomUUID()}`;

async function administering() {
  const company = await world.company();
  const bot = await company.lightBot({ slug: 'ada', name: 'Ada', remembers: false });
  const visitor = await (await arrive()).signInAs(company);
  return { company, bot, visitor, page: visitor.page };
}

const pick = ({ page }: Visitor, label: string, option: string) =>
  page.getByRole('combobox', { name: label, exact: true }).selectOption({ label: option });

it("lets an admin set a bot's hosts, and allow one that the log shows was refused", async () => {
  const { company, bot, visitor, page } = await administering();
  const site = await startSite(hello);
  await visitor.open(`/bots/${bot}`);
  await visitor.follow('Network');
  await visitor.see('No connections');
  await page.getByRole('checkbox', { name: 'PyPI' }).check();
  await page.getByRole('radio', { name: 'Refuse', exact: true }).check();
  await visitor.fill({ Hosts: 'docs.example *' });
  await visitor.press('Save');
  expect(await visitor.complaintAt('Hosts')).toMatch(/^"\*" covers too much/);
  await visitor.fill({ Hosts: 'HTTPS://Docs.example/guide, *.cdn.example' });
  await visitor.press('Save');
  await visitor.see('It holds from the next connection');
  const hosts = ['*.cdn.example', 'docs.example'];
  expect(await company.get(`/bots/${bot}/egress`)).toEqual({ hosts, presets: ['pypi'], others: 'deny' });
  await page.waitForFunction(`document.querySelector('textarea').value === ${JSON.stringify(hosts.join('\n'))}`);

  await run(company, bot, `curl -s '${site.url}/[1-210]' >/dev/null`);
  await visitor.open(`/bots/${bot}/network`);
  await visitor.see('Not on the list');
  await page.getByRole('checkbox', { name: 'GitHub' }).check();
  await page.getByRole('button', { name: 'Allow' }).first().click();
  await visitor.see('is added to the list');
  await visitor.press('Allow');
  await visitor.see('Listed now');
  expect(await visitor.field('Hosts').inputValue()).toContain(site.host);
  expect(await page.getByRole('checkbox', { name: 'GitHub' }).isChecked()).toBe(true);
  expect((await run(company, bot, `curl -s ${site.url}`)).reply).toBe('hello');

  await visitor.open(`/bots/${bot}/network`);
  await visitor.see('0 B / 5 B');
  expect(await visitor.barriers('reach-network')).toEqual([]);
  await page.evaluate('scrollTo(0, document.body.scrollHeight)');
  await page.locator('[aria-rowcount="212"]').waitFor();
  await page.getByRole('radiogroup', { name: 'Outcome' }).getByText('Allowed').click();
  await page.locator('[aria-rowcount="2"]').waitFor();
});

it('lets an admin add an MCP server, rule on its tools, replace its secret and remove it', async () => {
  const { company, bot, visitor, page } = await administering();
  const tracker = new Tracker(newSecret());
  const { url } = await startSite(tracker.handle);
  await visitor.follow('Integrations');
  await visitor.press('Add an integration');
  await page.getByRole('dialog').getByText('MCP server').click();
  await visitor.fill({ 'Short name': 'Tracker', Address: `${url}/mcp`, Secret: newSecret() });
  await visitor.choose('Bots', 'Ada');
  await visitor.press('Add');
  expect(await visitor.complaintAt('Secret')).toMatch(/refused the credentials/);
  expect(await visitor.barriers('reach-form')).toEqual([]);
  await visitor.fill({ Secret: tracker.secret });
  await visitor.press('Add');

  const inner = await visitor.field('Address for skills and scripts').inputValue();
  for (const [tool, rule] of Object.entries({ find_issues: 'Allow', delete_project: 'Deny' })) {
    await pick(visitor, tool, rule);
    await visitor.see(`Saved the rule for ${tool}`);
  }
  const callBoth = `for t in find_issues delete_project; do curl -s ${inner}/tools/$t -d {}; done`;
  expect((await run(company, bot, callBoth)).reply).toMatch(/Two are open.*\n.*ruled out delete_project/);

  tracker.secret = newSecret();
  tracker.moreTools.close_issue = () => 'Closed.';
  await visitor.press('Check');
  await visitor.see('The server refused the credentials');
  await visitor.press('Edit');
  await visitor.fill({ Secret: tracker.secret });
  await visitor.press('Save');
  await visitor.see('The tool close_issue.');
  await visitor.press('Check');
  await visitor.see('The server has 4 tools.');
  expect(await page.getByRole('combobox', { name: 'delete_project' }).inputValue()).toBe('deny');
  expect(await page.content()).not.toContain(tracker.secret);
  expect(await visitor.barriers('reach-tools')).toEqual([]);

  await visitor.press('Remove');
  await visitor.see('its secret is deleted');
  await visitor.press('Remove');
  await visitor.see('No integration yet');
  expect((await company.get('/integrations')).items).toEqual([]);
});

it("lets an admin move an API's secret through each kind of auth", async () => {
  const { company, visitor, page } = await administering();
  const [api, secret] = [await startSite(hello), newSecret()];
  await visitor.open('/integrations');
  await visitor.press('Add an integration');
  await pick(visitor, 'Authentication', 'In a header');
  await visitor.fill({ 'Short name': 'crm', Address: api.url, Header: 'X-Key', Secret: secret });
  await visitor.press('Add');
  await visitor.see('In a header · X-Key');
  await visitor.press('Check');
  await visitor.see('The server answered with HTTP 200.');
  expect(api.visits[0].headers['x-key']).toBe(secret);

  await visitor.press('Edit');
  await pick(visitor, 'Authentication', 'Bearer token');
  await visitor.press('Save');
  expect(await visitor.complaintAt('Secret')).toMatch(/^Give it again/);
  await visitor.press('Close');

  for (const [option, fields, stored] of [
    ['In the query', { Parameter: 'key', Secret: secret }, { auth: 'query', authName: 'key' }],
    ['User name and password', { 'User name': 'ada', Secret: secret }, { auth: 'basic', authName: 'ada' }],
    ['Bearer token', { Secret: secret }, { auth: 'bearer', authName: null }],
    ['None', {}, { auth: 'none', authName: null }],
  ] as const) {
    await visitor.press('Edit');
    await pick(visitor, 'Authentication', option);
    await visitor.fill(fields);
    await visitor.press('Save');
    await page.getByRole('dialog').waitFor({ state: 'detached' });
    await visitor.see(option);
    expect(await company.get('/integrations/crm')).toMatchObject(stored);
  }
});

describe('in a company that uses both', () => {
  async function furnished() {
    const company = await world.company();
    const maintainer = await company.member('maintainer');
    const maintainers = [(await maintainer.get('/me')).id];
    const bot = await company.lightBot({ slug: 'ada', name: 'Ada', remembers: false, maintainers });
    const tracker = new Tracker(newSecret());
    const { url } = await startSite(tracker.handle);
    const { secret } = tracker;
    await company.post('/integrations', { slug: 'tracker', kind: 'mcp', url: `${url}/mcp`, secret, bots: [bot] });
    await company.patch(`/bots/${bot}/egress`, { hosts: ['docs.example'], others: 'deny' });
    await run(company, bot, `curl -s ${url}`);
    return { company, maintainer };
  }

  it('an auditor reads all, a maintainer the hosts, and a member nothing', async () => {
    const { company, maintainer } = await furnished();
    const seenBy = async (member) => {
      const visitor = await (await arrive()).signInAs(member);
      await visitor.open('/bots/ada');
      const links = visitor.page.getByRole('link', { name: /^(Integrations|Network)$/ });
      return { visitor, links: await links.allInnerTexts() };
    };
    const buttonsOf = ({ page }: Visitor) => page.getByRole('main').getByRole('button').allInnerTexts();
    expect((await seenBy(await company.member('member'))).links).toEqual([]);

    const keeper = await seenBy(maintainer);
    await keeper.visitor.follow('Network');
    expect([keeper.links, await keeper.visitor.field('Hosts').isDisabled()]).toEqual([['Network'], true]);
    expect(await keeper.visitor.page.getByRole('heading', { name: 'Connections' }).count()).toBe(0);

    const { visitor, links } = await seenBy(await company.member('auditor'));
    await visitor.follow('Network');
    await visitor.see('Not on the list');
    expect([links, await buttonsOf(visitor)]).toEqual([['Integrations', 'Network'], []]);
    await visitor.open('/integrations/tracker');
    expect(await visitor.page.getByRole('combobox', { name: 'find_issues' }).isDisabled()).toBe(true);
    expect(await buttonsOf(visitor)).toEqual(['Copy']);
  });

  it('the pages fit a phone, and speak Chinese', async () => {
    const phone = { locale: 'zh-CN', viewport: { width: 390, height: 800 }, hasTouch: true, isMobile: true };
    const visitor = await (await arrive(phone)).signInAs((await furnished()).company);
    await visitor.open('/bots/ada/network');
    await visitor.fill({ 主机: '*.com' });
    await visitor.press('保存');
    expect(await visitor.complaintAt('主机')).toContain('范围过大');
    expect(await visitor.barriers('reach-zh-network')).toEqual([]);
    await visitor.open('/integrations');
    expect(await visitor.barriers('reach-zh-list')).toEqual([]);
    await visitor.follow('tracker');
    await visitor.see('自称只读');
    expect(await visitor.barriers('reach-zh-tools')).toEqual([]);
    await visitor.press('编辑');
    await visitor.fill({ 服务地址: (await startSite(hello)).url });
    await visitor.press('保存');
    expect(await visitor.complaintAt('密钥')).toContain('请重新填写密钥');
    expect(await visitor.barriers('reach-zh-form')).toEqual([]);
  });
});
