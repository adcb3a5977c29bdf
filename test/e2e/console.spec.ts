import { readFileSync } from 'node:fs';
import { CLIENT_FILE, generateClient } from '../client/generate.js';
import type { FeishuStandIn } from '../stand-ins/chat/feishu.js';
import { say, sendFile, shell, use } from '../stand-ins/model/scripted-model.js';
import { FIRST_PAGES, useBrowser } from '../support/browser.js';
import { notingFacts } from '../support/memory.js';
import { PICTURE } from '../support/picture.js';
import { gate, until } from '../support/waiting.js';
import { useWorld } from '../support/world.js';

const world = useWorld('bubblewrap');
const arrive = useBrowser(() => world.installation);

const SCRIPT = '<img src=x onerror=alert(1)><script>alert(2)</script>';

async function chatting(fields: object = {}) {
  const company = await world.company();
  const [bot, member] = [await company.lightBot(fields), await company.member()];
  const visitor = await (await arrive()).signInAs(member);
  return { company, bot, member, visitor, page: visitor.page };
}

it("is built on the API's own description", async () => {
  expect(readFileSync(CLIENT_FILE, 'utf8')).toBe(await generateClient(world.installation.url));
});

it("leads from the first start's link to a reply in Slack and in Feishu", async () => {
  const { installation, model, platforms } = world;
  const [slack, feishu] = [platforms.slack, platforms.feishu as FeishuStandIn];
  const visitor = await arrive();
  const { page } = visitor;
  const barriers: string[] = [];
  const look = async () => barriers.push(...(await visitor.barriers()));

  await page.goto(await until('the link', () => /\S+\/start#\S+/.exec(installation.output)?.[0]));
  await visitor.fill({
    'Your name': 'Olive',
    'E-mail address': ' Olive@Teahouse.example ',
    Password: 'short',
    'Company name': 'Teahouse',
  });
  await visitor.press('Get started');
  expect(await visitor.complaintAt('Password')).toBe('Must have at least 12 characters');
  await look();
  await visitor.fill({ Password: 'a long enough password' });
  await page.keyboard.press('Enter');
  await visitor.see('Check the name and the time zone.');
  expect(await visitor.field('Company name').inputValue()).toBe('Teahouse');
  await visitor.press('Continue');

  await page.getByText('Qwen', { exact: true }).click();
  expect(await visitor.field('Address').inputValue()).toContain('dashscope');
  await page.getByText('Any compatible server').click();
  await visitor.fill({
    'API key': 'sk-wrong',
    Address: ` ${model.url}/ `,
    'Model ID': 'm1',
    'Input price': '2,500',
    'Output price': '10',
  });
  await visitor.press('Test and save');
  expect(await visitor.complaintAt('Input price')).toMatch(/^Must be a decimal/);
  await visitor.fill({ 'Input price': '2.5' });
  await visitor.press('Test and save');
  expect(await visitor.complaintAt('API key')).toMatch(/refused the API key/);
  await look();
  await visitor.fill({ 'API key': ` ${model.newKey()} ` });
  await visitor.press('Test and save');
  await visitor.see('Give it a name');

  // It can be left, and goes on where it was.
  await visitor.open('/');
  await visitor.follow('Go on');
  await visitor.fill({ Name: 'Ada' });
  await visitor.press('Create the bot');
  await visitor.see('is about a thousand turns');
  const proposed = await visitor.field('The company, a month').inputValue();
  await visitor.press('Set the budget');
  await visitor.write(world.script(say('Hello from **Ada**.')));
  await page.locator('strong', { hasText: 'Ada' }).waitFor();
  await look();
  await visitor.press('Continue');

  const manifestUrl = await page.getByRole('link', { name: /Create the app in Slack/ }).getAttribute('href');
  expect(JSON.parse(new URL(manifestUrl ?? '').searchParams.get('manifest_json') ?? '').display_information.name).toBe(
    'Ada',
  );
  const slackApp = slack.app();
  const { botToken, appToken, apiUrl } = slack.credentials(slackApp, 'socket') as Record<string, string>;
  await page.getByText('Advanced').click();
  await visitor.fill({
    'Bot User OAuth Token': `${botToken} `,
    'App-level token': ` ${appToken}`,
    "The platform's server": `${apiUrl}`,
  });
  await visitor.press('Connect');
  await visitor.see('Waiting for a first message');
  await visitor.see('Connected');
  const slackChat = slack.direct(slackApp);
  await slack.say(slackChat, slack.person('Lin'), world.script(say('Hello, Slack.')));
  await visitor.see('the bot has answered');

  await visitor.press('Connect another app');
  await page.getByText('Feishu, by QR code').click();
  await page.getByText('Advanced').click();
  await visitor.fill({ "The platform's server": feishu.url });
  await visitor.press('Show a QR code');
  await page.getByRole('img', { name: 'QR code' }).waitFor();
  await look();
  const feishuApp = feishu.scan((await page.getByRole('link', { name: /on this device/ }).getAttribute('href')) ?? '');
  await page.getByText('Connected').nth(1).waitFor();
  const feishuChat = feishu.direct(feishuApp);
  await feishu.say(feishuChat, feishu.person('小王'), world.script(say('你好，飞书。')));
  await page.getByText('the bot has answered').nth(1).waitFor();
  const replies = () =>
    [...slack.postsOf(slackApp, slackChat), ...feishu.postsOf(feishuApp, feishuChat)].filter(
      ({ controls }) => !controls,
    );
  await until('both replies', () => replies().length === 2);
  expect(replies().map(({ text }) => text.trim())).toEqual(['Hello, Slack.', '你好，飞书。']);

  await visitor.press('Finish');
  await visitor.see('Nothing is broken');
  await visitor.open('/billing/budgets');
  await visitor.see(` of ${proposed}`);
  await visitor.follow('Companies');
  await page.getByRole('cell', { name: /teahouse/ }).waitFor();
  expect(barriers).toEqual([]);
}, 240_000);

it('loads less than 300 KB of compressed script for the first page, even where only gzip is taken', async () => {
  const company = await world.company();
  await company.lightBot();
  const visitor = await (await arrive()).signInAs(company);
  for (const path of FIRST_PAGES) {
    const bytes = await visitor.scriptBytesOf(path);
    expect({ path, bytes, isWithin: bytes > 100_000 && bytes < 300_000 }).toMatchObject({ isWithin: true });
  }
});

describe('the web chat', () => {
  it('streams, asks for approval, and holds work until it is saved, through a reload', async () => {
    const { company, bot, visitor, page } = await chatting({ tier: 'allowlist' });
    const held = gate(sendFile('docs/plan.md'));
    const plan = use('plan', { entries: [{ content: 'Count the cups', status: 'in_progress' }] });
    await visitor.write(
      world.script(
        plan,
        { ...shell('echo seven >docs/plan.md'), text: 'Let me count.' },
        held.step,
        say(`Done. ${SCRIPT}`),
      ),
    );
    await visitor.see('Count the cups');
    await visitor.see('Always allow');
    expect(await visitor.barriers()).toEqual([]);
    await page.reload();
    await visitor.see('Count the cups');
    await visitor.press('Allow');
    await held.reached;
    held.open();
    await visitor.see('Private until it is saved');
    await visitor.see(`Done. ${SCRIPT}`);
    expect(await company.file(bot, 'docs/plan.md')).toBeUndefined();
    expect(await visitor.download(/plan\.md/)).toEqual({ name: 'plan.md', bytes: Buffer.from('seven\n') });

    await visitor.press('Diff');
    await visitor.see('+seven');
    await page.keyboard.press('Escape');
    await visitor.press('Save to the workspace');
    await visitor.see('Saved to the workspace');
    expect(await company.file(bot, 'docs/plan.md')).toBe('seven\n');
    await visitor.press('Undo');
    await visitor.see('Undone');
    expect(await company.file(bot, 'docs/plan.md')).toBeUndefined();

    await visitor.follow(/^Timeline/);
    await page
      .locator('summary', { hasText: /Model call.*m1.*\d\.\d+/ })
      .first()
      .click();
    await visitor.see(/You keep the stock/);
  });

  it('takes files and choices, and stops', async () => {
    const { visitor, page } = await chatting();
    const name = `库存 ${SCRIPT.replaceAll('/', '')}.csv`;
    await page.getByRole('textbox', { name: /^Message / }).waitFor();
    await visitor.upload(name, 'cups,7');
    const read = ({ prompt }) => shell(`cat "$(dirname '${/path="([^"]*)\//.exec(prompt)?.[1]}/x')"/*`);
    await visitor.write(
      world.script(
        read,
        ({ toolOutput }) => say(`${toolOutput}. Which do you want?\n\nOption 1: Order now\nOption 2: Wait a week`),
        say('Waiting it is.'),
      ),
    );
    await visitor.see('cups,7');
    await visitor.see(name);
    await page.getByRole('radio', { name: /Wait a week/ }).check();
    await visitor.press('Choose');
    await visitor.see('Waiting it is.');

    const never = gate(say('Never.'));
    await visitor.write(world.script(never.step));
    await never.reached;
    await visitor.press('Stop');
    await visitor.see('Stopped');
    expect(await page.getByText('Never.').count()).toBe(0);
  });

  it('keeps what is typed, sends it once when the network is back, and follows a turn across a restart of the API', async () => {
    const { company, visitor, page } = await chatting();
    const held = gate(say('Still here.'));
    const script = world.script({ ...shell('true'), text: 'One moment.' }, held.step);
    const box = page.getByRole('textbox', { name: /^Message / });
    await box.fill(script);
    await page.reload();
    expect(await box.inputValue()).toBe(script);
    await page.context().setOffline(true);
    await box.press('Enter');
    await visitor.see('You are offline');
    await page.context().setOffline(false);
    await held.reached;
    await visitor.see('Working');
    await Promise.all([visitor.see('Reconnecting'), world.installation.kill('api')]);
    held.open();
    await visitor.see('Still here.');
    expect(await company.sql('select from turn where tenant_id = $1', [company.id])).toHaveLength(1);
  });

  it('leads from an entry of memory to its sentence, and lets its person erase it', async () => {
    const { company, member, visitor, page } = await chatting();
    world.model.jobsFor(company.key, { review: notingFacts });
    await visitor.write('Good morning. Fact: I take my tea black. Thanks.');
    await visitor.see('Remembered: I take my tea black.');
    await visitor.follow('Memory');
    await visitor.follow(/“I take my tea black.”/);
    expect(await page.locator('article', { hasText: 'Good morning.' }).locator('mark').innerText()).toBe(
      'I take my tea black.',
    );
    await page.goBack();
    await visitor.act('#1', 'Erase');
    await visitor.see('cannot be undone');
    await visitor.press('Erase');
    await visitor.see('Nothing is remembered about you');
    expect((await member.get('/me/memory')).items).toEqual([]);
  });
});

it("shows a workspace's files without running any, and loses no one's edit", async () => {
  const company = await world.company();
  const bot = await company.lightBot();
  const svg =
    '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9" onload="alert(3)"><script>alert(4)</script></svg>';
  const files = {
    'a.html': SCRIPT,
    'a.md': `# Title\r\n\r\n${SCRIPT} [link](javascript:alert(5))\r\n`,
    'a.svg': svg,
    'a.png': PICTURE,
    'a.csv': `item;price\n"${SCRIPT}";1,5\n`,
  };
  for (const [name, content] of Object.entries(files)) await company.putFile(bot, `docs/${name}`, content);
  const visitor = await (await arrive()).signInAs(company);
  const { page } = visitor;
  const show = (name: string) => visitor.open(`/workspaces/${bot}/file?path=docs/${name}`);

  for (const name of ['a.svg', 'a.png']) {
    await show(name);
    await until('the picture', () => page.evaluate(`document.querySelector('main img')?.naturalWidth`));
  }
  await show('a.csv');
  expect(await page.getByRole('cell').allInnerTexts()).toEqual([SCRIPT, '1,5']);
  await show('a.html');
  await visitor.see(SCRIPT);
  await show('a.md');
  await page.getByRole('heading', { name: 'Title' }).waitFor();
  expect(await page.locator('a[href^="javascript"]').count()).toBe(0);

  await visitor.follow('Edit');
  await visitor.fill({ Content: '# Mine\n' });
  await company.putFile(bot, 'docs/a.md', '# Theirs\r\n');
  await visitor.press('Save');
  await visitor.see('Someone has changed or removed the file');
  await page.reload();
  expect([await visitor.field('Content').inputValue(), await company.file(bot, 'docs/a.md')]).toEqual([
    '# Mine\n',
    '# Theirs\r\n',
  ]);
  await visitor.press('Replace their version');
  await visitor.see('Their change stays');
  await visitor.press('Replace their version');
  await page.getByRole('heading', { name: 'Mine' }).waitFor();
  expect(await company.file(bot, 'docs/a.md')).toBe('# Mine\r\n');

  await visitor.follow('docs');
  await visitor.see('New file');
  await visitor.upload('a.csv', 'new');
  await visitor.see('Already here, and not replaced');
  await visitor.upload('库存 #1 100%20.txt', 'seven');
  await visitor.follow('库存 #1 100%20.txt');
  expect(await visitor.download('Download')).toEqual({ name: '库存 #1 100%20.txt', bytes: Buffer.from('seven') });
  await visitor.follow('Its history');
  await visitor.follow(/^Save docs/);
  await visitor.see('+seven');
});

it('imports members from a GBK file, once its encoding is chosen in the preview', async () => {
  const company = await world.company();
  const visitor = await (await arrive()).signInAs(company);
  await visitor.open('/members/import');
  // "名单", "姓名;邮箱" and "张三".
  const gbk =
    '\xc3\xfb\xb5\xa5\r\n\r\n\xd0\xd5\xc3\xfb;\xd3\xca\xcf\xe4\r\n\xd5\xc5\xc8\xfd;San@Firm.example\r\n;\r\n=1+1;nobody\r\n';
  await visitor.upload('名单.csv', Buffer.from(gbk, 'latin1'));
  await visitor.see('The file is not text in utf-8');
  await visitor.choose('Encoding', 'GBK (Simplified Chinese)');
  await visitor.see('Not one e-mail address');
  expect((await company.get('/members')).items).toHaveLength(1);
  await visitor.press('Invite 1');
  const link = /"san@firm.example","张三","(.*)"/.exec(
    (await visitor.download('Download the links')).bytes.toString(),
  )?.[1];

  const invited = await arrive({ locale: 'zh-CN' });
  await invited.page.goto(link ?? '');
  await invited.fill({ 密码: '短' });
  await invited.press('加入');
  expect(await invited.complaintAt('密码')).toBe('至少需要 12 个字符');
  await invited.fill({ 密码: '一个足够长的密码十二个字以上' });
  await invited.press('加入');
  await invited.see('一切正常');
  expect(await invited.page.getByRole('navigation').getByRole('link').allInnerTexts()).toEqual([
    '概览',
    '聊天',
    '会话记录',
    '机器人',
    '团队',
    '工作区',
    '记忆',
  ]);
});
