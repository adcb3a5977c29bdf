import { IdentityProvider } from '../stand-ins/identity-provider.js';
import { say, shell } from '../stand-ins/model/scripted-model.js';
import { useBrowser } from '../support/browser.js';
import { Client } from '../support/client.js';
import { addCrowd } from '../support/crowd.js';
import { until } from '../support/waiting.js';
import { useWorld } from '../support/world.js';

const world = useWorld('bubblewrap');
const arrive = useBrowser(() => world.installation);

const PASSWORD = 'a long enough password';

async function administering() {
  const company = await world.company();
  const bot = await company.lightBot();
  const visitor = await (await arrive()).signInAs(company);
  return { company, bot, visitor, page: visitor.page };
}

it('lets an operator invite and suspend companies, and one person work in two', async () => {
  const operator = await arrive();
  await operator.page.goto((await world.installation.operator.post('/operator/links')).url);
  await operator.fill({ 'Your name': 'Opal', 'E-mail address': 'opal@host.example', Password: PASSWORD });
  await operator.page.getByRole('checkbox').uncheck();
  await operator.press('Get started');
  const owner = await arrive();
  for (const name of ['North', 'South']) {
    await operator.press('New company');
    await operator.fill({ 'Company name': name, "Owner's e-mail address": 'pat@both.example' });
    await operator.press('Create and invite');
    await owner.page.goto(await operator.field('Invitation link').inputValue());
    await operator.press('Close');
    await owner.fill({ 'Your name': 'Pat', Password: PASSWORD });
    await owner.press('Join');
    await owner.see('Check the name and the time zone.');
  }
  expect(await operator.page.getByRole('navigation').getByRole('link').allInnerTexts()).toEqual([
    'Companies',
    'Plans and prices',
    'Revenue',
  ]);

  await owner.press('Pat');
  await owner.page.getByRole('menuitem', { name: 'Sign out' }).click();
  await owner.see('Sign in to Workmate');
  await owner.open('/settings');
  await owner.fill({ 'E-mail address': 'pat@both.example', Password: 'not the password' });
  await owner.press('Sign in');
  await owner.see('address or the password is wrong');
  await owner.fill({ Password: PASSWORD });
  await owner.press('Sign in');
  expect(await owner.field('Company name').inputValue()).toBe('South');
  await owner.press('South');
  await owner.page.getByRole('menuitem', { name: 'North' }).click();
  await owner.page.getByRole('button', { name: 'North' }).waitFor();

  await operator.act('North', 'Suspend');
  await operator.see('Nothing is removed');
  await operator.press('Suspend');
  await owner.see('This company is suspended');
});

it('signs a colleague in through the identity provider that an owner has set', async () => {
  const provider = await IdentityProvider.start(`${world.installation.url}/api/v1/session/single-sign-on/callback`);
  try {
    provider.person('kim@firm.example', { name: 'Kim' });
    const visitor = await (await arrive()).signInAs(await (await world.company()).member('owner'));
    await visitor.open('/settings');
    await visitor.fill({
      Issuer: ` ${provider.issuer}/ `,
      'Client ID': provider.clientId,
      'Client secret': provider.clientSecret,
      'Domains that join without an invitation': 'Firm.example',
    });
    await visitor.press('Save');
    const colleague = await arrive();
    await colleague.page.goto(await visitor.field('Sign-in page, for your people').inputValue());
    await colleague.press('Continue');
    await colleague.fill({ 'E-mail': 'kim@firm.example' });
    await colleague.press('Sign in');
    await colleague.page.getByRole('button', { name: 'Kim' }).waitFor();
    expect(await visitor.field('Client secret').inputValue()).toBe('');
  } finally {
    provider.stop();
  }
});

it("changes a bot, shows the revision's diff, and rolls it back", async () => {
  const { company, bot, visitor, page } = await administering();
  const member = await company.member();
  await visitor.open(`/bots/${bot}`);
  await visitor.fill({ Name: ' ', 'What it is for': 'You count cups.' });
  await page.getByRole('radio', { name: 'Ask first' }).check();
  await page.getByRole('checkbox', { name: /^Every member/ }).uncheck();
  await visitor.field('Who may use it').fill('member-');
  await page.getByRole('option', { name: /^member-/ }).click();
  await page.keyboard.press('Escape');
  await visitor.press('Save');
  expect(await visitor.complaintAt('Name')).toBe('Must be filled in');
  await visitor.fill({ Name: 'Ada' });
  await visitor.press('Save');
  await visitor.see('Saved.');
  const changed = await company.get(`/bots/${bot}`);
  expect(changed).toMatchObject({ revision: 2, role: 'You count cups.', tier: 'manual', members: [member.id] });
  expect(changed).not.toHaveProperty('remembers');

  await visitor.follow('Revisions');
  await visitor.see('Revision 1');
  await visitor.press('View');
  await visitor.see('-You count cups.');
  expect(await visitor.barriers()).toEqual([]);
  await visitor.press('Roll back to this');
  await visitor.see('Revision 3 (current)');
  expect(await company.get(`/bots/${bot}`)).toMatchObject({
    role: 'You keep the stock.',
    tier: 'auto',
    members: [member.id],
  });
});

it("sets a group's attention, retries a failed delivery, and links a chat identity", async () => {
  const office = await world.office('feishu', 'socket');
  const { company, bot, app, platform, lin } = office;
  app.fail('post', { error: platform.errors.notInRoom });
  await office.mention(lin, '/help');
  await until('a failure', async () => (await office.deliveries('status=failed'))[0]);
  const admin = await company.member('admin');
  const visitor = await (await arrive()).signInAs(admin);
  await visitor.open('/');
  await visitor.follow('Open them');
  await visitor.see('The bot is not in this group');
  await visitor.press('Retry');
  await until('the post', () => office.posts().find(({ text }) => text.includes('login')));

  await visitor.open(`/bots/${bot}/rooms`);
  await visitor.act('stock', 'Settings');
  await visitor.choose('It answers', 'On keywords too');
  await visitor.choose('It hears people from outside', 'No');
  await visitor.press('Save');
  expect(await visitor.complaintAt('Keywords')).toMatch(/^Give at least one/);
  await visitor.field('Keywords').pressSequentially('库存，杯子');
  await visitor.press('Save');
  await visitor.page.getByRole('cell', { name: 'On keywords too' }).waitFor();
  expect((await office.rooms())[0].settings).toEqual({
    attention: 'keywords',
    keywords: ['库存', '杯子'],
    outsiders: false,
  });

  const chat = platform.direct(app);
  const code = /\w{5}-\w{5}/.exec(await office.command(lin, '/link', { chat }))?.[0] ?? '';
  await visitor.open('/account');
  await visitor.fill({ Code: ` ${code.toLowerCase()} ` });
  await visitor.press('Link');
  await visitor.see('The chat identity is linked.');
  const other = await arrive();
  await other.page.goto(/http\S+wml_[\w-]+/.exec(await office.command(lin, '/login', { chat }))?.[0] ?? '');
  await other.see(`as ${(await admin.get('/me')).name}`);
});

it('makes a token, imports a workspace with it, and approves a change to protected files', async () => {
  const { company, bot, visitor, page } = await administering();
  await company.ask(bot, world.script(shell('echo Be brief. >>AGENTS.md'), say('Proposed.')));
  await visitor.open('/');
  await visitor.press('Review');
  await visitor.see('+Be brief.');
  await page.keyboard.press('Escape');
  await visitor.open(`/workspaces/${bot}/pending`);
  await page.getByText('Show the changes').click();
  await visitor.see('+Be brief.');
  await visitor.press('Approve');
  await visitor.see('Nothing is pending');

  await visitor.open('/account');
  await visitor.press('New token');
  await visitor.fill({ 'What it is for': 'Import' });
  await visitor.press('Create');
  const token = await visitor.field('Token').inputValue();
  await visitor.open('/workspaces');
  await visitor.press('Import from git');
  await visitor.fill({ 'Git URL': ` ${world.installation.url}/git/${bot}.git/ `, 'Short name': 'copy' });
  await visitor.press('Import');
  expect(await visitor.complaintAt('Token, if needed')).toMatch(/wants a user name and a token/);
  await visitor.fill({ 'Token, if needed': token });
  await visitor.press('Import');
  await visitor.follow('AGENTS.md');
  await visitor.see('Be brief.');

  await visitor.open('/account');
  await visitor.press('Revoke');
  await visitor.see('stops working at once');
  await visitor.press('Revoke');
  await until(
    'the end of the token',
    async () => (await new Client(world.installation, token).request('GET', '/me')).status === 401,
  );
});

it('adds, pins, edits, drops and brings back an entry of memory, by keyboard alone', async () => {
  const { company, bot, visitor, page } = await administering();
  const entries = async () =>
    (await company.get(`/bots/${bot}/memory`)).items.map(({ text, pinned }) => `${text} ${pinned}`);
  const focused = () => page.evaluate<string>(`document.activeElement.ariaLabel ?? document.activeElement.innerText`);
  async function pressWhenAt(name: string, key = 'Tab') {
    for (let presses = 0; (await focused()) !== name; presses++) {
      if (presses > 60) throw new Error(`The keyboard does not reach "${name}".`);
      await page.keyboard.press(key);
    }
    await page.keyboard.press('Enter');
  }
  async function fromMenu(action: string) {
    await pressWhenAt('Actions for #1');
    await page.getByRole('menu').waitFor();
    await pressWhenAt(action, 'ArrowDown');
  }
  async function type(text: string) {
    await visitor.field('What to remember').and(page.locator(':focus')).waitFor();
    await page.keyboard.press('Control+A');
    await page.keyboard.type(text);
    await pressWhenAt('Save');
    await page.getByRole('dialog').waitFor({ state: 'detached' });
    await visitor.see(text);
  }

  await visitor.open(`/bots/${bot}/memory`);
  await pressWhenAt('Skip to the content');
  await pressWhenAt('Add');
  await type('Cups are blue.');
  expect(await focused()).toBe('Add');
  await visitor.see('14 of 4,000 characters');
  await fromMenu('Edit');
  await type('Cups are red.');
  await fromMenu('Pin');
  await page.getByRole('img', { name: 'Pinned' }).waitFor();
  expect(await entries()).toEqual(['Cups are red. true']);
  await fromMenu('Drop');
  await visitor.see('Dropped.');
  await page.getByRole('checkbox').press('Space');
  await visitor.see('Cups are red.');
  await fromMenu('History');
  await visitor.see('Cups are blue.');
  await pressWhenAt('Take back');
  await until('the entry', async () => (await entries()).length === 1);
});

it.each(['maintainer', 'billing', 'auditor', 'member', 'guest'])('offers a %s only pages that open', async (role) => {
  const company = await world.company();
  const member = await company.member(role);
  const bot = await company.lightBot({ members: [member.id], maintainers: [member.id] });
  const visitor = await (await arrive()).signInAs(member);
  const refused: string[] = [];
  visitor.page.on('response', (response) => response.status() >= 400 && refused.push(response.url()));
  const paths = new Set(['/', '/account', `/bots/${bot}`, `/workspaces/${bot}/files`]);
  for (const path of paths) {
    await visitor.open(path);
    for (const link of await visitor.page.locator('nav a').all()) paths.add((await link.getAttribute('href')) ?? '');
  }
  expect([paths.size > 10, refused]).toEqual([true, []]);
});

it('pages through lists of 10,000 rows, with few of them in the document', async () => {
  const { company, visitor, page } = await administering();
  await addCrowd(company, 10_000);
  for (const [path, last] of [
    ['/members', 'Person 10000'],
    ['/conversations', 'Group 10000'],
    ['/audit', 'Removed Person 10000'],
  ] as const) {
    await visitor.open(path);
    await until(last, () =>
      page
        .evaluate('scrollTo(0, document.body.scrollHeight)')
        .then(() => page.getByText(last, { exact: true }).count()),
    );
    expect(await page.getByRole('row').count()).toBeLessThan(50);
  }
  await visitor.open('/members');
  await visitor.fill({ 'Search members': 'PERSON 9876' });
  await visitor.see('9876@firm.example');
});
