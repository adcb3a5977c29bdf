// Adds a small installation's backup to this folder: `npx tsx test/stored/make.ts NAME`. Those that are here are never made again.
import { writeFileSync } from 'node:fs';
import { fromRoot } from '#launcher/checkout.js';
import { FeishuStandIn } from '../stand-ins/chat/feishu.js';
import { say, ScriptedModel, sendFile, shell } from '../stand-ins/model/scripted-model.js';
import { Forge } from '../stand-ins/outside/forge.js';
import { Company } from '../support/company.js';
import { Installation } from '../support/installation.js';
import { prepareMachine } from '../support/machine.js';
import { untilTidy } from '../support/memory.js';
import { Office } from '../support/office.js';
import { succeed } from '../support/operating.js';
import { until } from '../support/waiting.js';

const [name] = process.argv.slice(2);
if (!name) throw new Error('Give it a name, such as the version.');

const release = await prepareMachine();
const [model, feishu] = [await ScriptedModel.start(), await new FeishuStandIn().start()];
const forge = await Forge.start('github', { 'cart.js': 'export {};\n' }, undefined, '127.0.0.1');
const installation = new Installation('bubblewrap', { WORKMATE_PUBLIC_URL: 'https://workmate.example' });
try {
  const company = await Company.create(await installation.start(), model, { slug: 'sample' });
  const owner = await company.member('owner');
  const office = await Office.open(feishu, model, company, 'socket', { bot: { slug: 'ada' } });
  await office.ask(office.lin, { text: '茶壶在九号货架。' });
  const turn = await owner.ask(
    'ada',
    model.script(shell('echo a >docs/a.md; echo b >skills/b.md'), sendFile('docs/a.md'), say('Done.')),
  );
  await company.post('/bots/ada/memory', { scope: 'bot', text: 'Stock is counted on Fridays.' });
  await company.post('/schedules', { bot: 'ada', task: 'Count the stock.', at: '2099-01-01 09:00' });
  await company.post('/integrations', {
    slug: 'crm',
    kind: 'http',
    url: installation.url,
    secret: 'sample-secret',
    bots: ['ada'],
  });
  await company.putFile('ada', 'knowledge/travel.md', 'Hotels are paid up to 90 euros.');
  await company.post('/workspaces', { slug: 'shop', url: forge.url, forge: 'github', password: forge.token });
  await owner.ask(
    await company.lightBot({ slug: 'eng', workspace: 'shop' }),
    model.script(shell('echo // >>cart.js'), say('Done.')),
  );
  await untilTidy(company);
  await until('the index', async () => (await company.get('/workspaces/ada/knowledge')).isCurrent);

  const [room] = await office.rooms();
  const [[hold], { files, conversationId }] = [
    (await owner.get('/workspaces/shop/holds')).items,
    await owner.get(`/turns/${turn.id}/record`),
  ];
  const paths = [
    ...['', '/events', '/diff'].map((tail) => `/turns/${turn.id}${tail}`),
    ...['', '/revisions', '/memory', `/search?room=${room.id}&q=${encodeURIComponent('茶壶')}`].map(
      (tail) => `/bots/ada${tail}`,
    ),
    ...['files/docs/a.md', 'commits', 'holds', 'knowledge/search?q=hotel'].map((tail) => `/workspaces/ada/${tail}`),
    `/workspaces/shop/holds/${hold.id}/diff`,
    `/conversations/${conversationId}/attachments/${files[0].id}`,
    '/providers',
    '/integrations',
  ];
  const answers = Object.fromEntries(await Promise.all(paths.map(async (path) => [path, await owner.get(path)])));
  await succeed(['backup', fromRoot(`test/stored/${name}.tar.gz`), '--data', installation.data, '--include-key']);
  writeFileSync(
    fromRoot(`test/stored/${name}.json`),
    JSON.stringify({ token: owner.token, modelKey: company.key, answers }),
  );
} finally {
  await installation.remove();
  for (const server of [model, feishu, forge]) server.stop();
  release();
}
