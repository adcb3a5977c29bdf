import type { FeishuStandIn } from '../stand-ins/chat/feishu.js';
import { say, shell } from '../stand-ins/model/scripted-model.js';
import { Forge } from '../stand-ins/outside/forge.js';
import { useBrowser } from '../support/browser.js';
import { shopOnPostgres } from '../support/databases.js';
import { useOpenWorld } from '../support/outside.js';

const { world, tls } = useOpenWorld('bubblewrap', { WORKMATE_PRIVATE_HOSTS: '127.0.0.1, 127.0.0.2, localhost' });
const arrive = useBrowser(() => world.installation);

it('onboards an engineer with its repository, and shows its work on a branch', async () => {
  const [company, forge] = await Promise.all([
    world.company(),
    Forge.start('gitlab', { 'a.txt': 'a\n' }, tls.certificate),
  ]);
  try {
    const visitor = await (await arrive()).signInAs(company);
    await visitor.open('/setup/bot');
    await visitor.page.getByRole('radio', { name: 'Engineer' }).check();
    await visitor.fill({ 'Git URL': `${forge.url}/-/tree/trunk`, Token: 'not-the-token' });
    await visitor.press('Create the bot');
    expect(await visitor.complaintAt('Token')).toContain('refuses these');
    await visitor.fill({ Token: forge.token });
    expect(await visitor.barriers('office-engineer')).toEqual([]);
    await visitor.press('Create the bot');
    await visitor.page.waitForURL('**/setup/budget');
    expect(await company.get('/bots/engineer')).toMatchObject({
      workspace: 'shop',
      tier: 'allowlist',
      safeCommands: expect.arrayContaining(['npm test']),
    });
    expect((await company.get('/bots/engineer/egress')).presets).toEqual(expect.arrayContaining(['npm', 'pypi']));

    await visitor.open('/workspaces/shop/settings');
    await visitor.fill({ 'Set-up command': 'true' });
    await visitor.press('Save');
    await visitor.see('Saved');
    expect(await visitor.barriers('office-settings')).toEqual([]);
    expect((await company.get('/workspaces/shop/settings')).setUp).toBe('true');

    await company.patch('/bots/engineer', { runtime: 'light', tier: 'auto' });
    await visitor.open('/chat/engineer');
    await visitor.write(world.script(shell('echo b > a.txt'), say('Changed.')));
    await visitor.see("On this chat's branch");
    expect(await visitor.page.getByRole('button', { name: 'Save to the workspace' }).count()).toBe(0);
  } finally {
    forge.stop();
  }
});

it('keeps a wiki in step, and shows what cannot be searched', async () => {
  const office = await world.office('feishu', 'webhook', { bot: { template: 'knowledge-desk' } });
  const { drive } = office.platform as FeishuStandIn;
  const wiki = drive.add({ type: 'space', title: '员工手册' });
  drive.add({ type: 'docx', title: '差旅', text: '六百元', parent: wiki });
  drive.add({ type: 'mindnote', title: '组织架构', parent: wiki });
  const visitor = await (await arrive()).signInAs(office.company);
  await visitor.open(`/workspaces/${office.bot}/knowledge`);
  await visitor.press('Add a folder or wiki');
  await visitor.fill({ Link: wiki.url });
  await visitor.press('Add');
  expect(await visitor.complaintAt('Link')).toContain('has not been shared');
  wiki.apps = [office.app];
  await visitor.press('Add');
  for (const words of ['1 document', 'Bots can search 1 file in knowledge/.', 'Its format cannot be read.'])
    await visitor.see(words);
  expect(await visitor.barriers('office-knowledge')).toEqual([]);
});

it('adds a database, once its account cannot write', async () => {
  const [company, shop] = await Promise.all([world.company(), shopOnPostgres(world.installation, tls.certificate)]);
  await shop.sql(
    "create table stock (n int); create role clerk login password 'sample-password'; grant select, insert on stock to clerk",
  );
  const visitor = await (await arrive()).signInAs(company);
  await visitor.open('/integrations');
  await visitor.press('Add an integration');
  await visitor.page.getByRole('dialog').getByText('Database', { exact: true }).click();
  await visitor.fill({ 'Short name': 'shop', Address: shop.url, 'User name': 'clerk', Password: 'sample-password' });
  await visitor.press('Add');
  expect(await visitor.complaintAt('User name')).toContain('writing to stock');
  expect(await visitor.barriers('office-database')).toEqual([]);
  await shop.sql('revoke insert on stock from clerk');
  await visitor.press('Add');
  await visitor.page.waitForURL('**/integrations/shop');
  await visitor.press('Check');
  await visitor.see('It answers, and the account can only read.');
});
