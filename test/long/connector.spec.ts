import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { createServer, get } from 'node:http';
import { type AddressInfo, connect, type Socket } from 'node:net';
import { join } from 'node:path';
import { repeatOutput, say, shell } from '../stand-ins/model/scripted-model.js';
import { useBrowser } from '../support/browser.js';
import { LIGHT_AGENT, useLaptops } from '../support/connector.js';
import { Office } from '../support/office.js';
import { answer } from '../support/outside.js';
import { gate, until } from '../support/waiting.js';
import { startSecond } from '../support/replicas.js';
import { useWorld } from '../support/world.js';

const WAIT_SECONDS = 40;
const world = useWorld('bubblewrap', () => ({
  WORKMATE_CONNECTOR_WAIT_SECONDS: String(WAIT_SECONDS),
  WORKMATE_LEASE_SECONDS: '5',
}));
const newLaptop = useLaptops();
const arrive = useBrowser(() => world.installation);

/** The proxy of the laptop's network. It leads to one replica of the API, whatever is asked for, and can cut its tunnels. */
async function startProxy() {
  const tunnels = new Set<Socket>();
  const proxy = { target: () => world.installation.url, cut: () => tunnels.forEach((each) => each.destroy()), url: '' };
  const server = createServer().on('connect', (_request, client: Socket) => {
    const upstream = connect(Number(new URL(proxy.target()).port), '127.0.0.1', () => {
      client.write('HTTP/1.1 200 OK\r\n\r\n');
      client.pipe(upstream).pipe(client);
    });
    tunnels.add(client);
    for (const each of [client, upstream])
      each.on('error', () => undefined).on('close', () => [client.destroy(), upstream.destroy()]);
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  return Object.assign(proxy, { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}` });
}

async function startSecondApi() {
  const child = startSecond('api', world.installation);
  const [{ url }] = await once(child, 'message');
  return { child, url };
}

async function withBot(settings: object = {}) {
  const company = await world.company();
  return { company, bot: await company.lightBot({ remembers: false, ...settings }), laptop: newLaptop() };
}

it('Pi on a laptop answers in a Feishu group beside a hosted bot, once for each trigger, through cuts and restarts', async () => {
  const [company, laptop, proxy, { feishu }] = [
    await world.company(),
    newLaptop(),
    await startProxy(),
    world.platforms,
  ];
  const mine = await Office.open(feishu, world.model, company, 'socket', {
    settings: { replyIn: 'place', language: 'en' },
  });
  const hosted = await Office.open(feishu, world.model, company, 'socket', {
    bot: { name: 'Bo' },
    settings: { replyIn: 'place', language: 'en' },
  });
  const { group, lin, wang } = mine;
  group.apps.push(hosted.app);
  const owner = await company.member('admin');
  await owner.post('/me/chat-identities', {
    code: /\w{5}-\w{5}/.exec(await mine.command(lin, '/link', { chat: feishu.direct(mine.app) }))?.[0],
  });
  Object.assign(laptop.env, { http_proxy: proxy.url, no_proxy: '', NO_PROXY: '' });
  const { id, child } = await laptop.pair(owner, mine.bot, '--agent', 'Pi', '--login', 'gateway', '--tier', 'auto');

  expect((await mine.ask(lin, { steps: [shell('pwd; echo tea >docs/tea.md'), repeatOutput] })).text).toContain(
    laptop.home,
  );
  expect(await company.file(mine.bot, 'docs/tea.md')).toBe('tea\n');
  expect((await hosted.ask(wang, { chat: group, steps: [say('Hosted.')] })).text).toBe('Hosted.');
  const stranger = async () => {
    await mine.mention(wang, world.script(say('For Wang.')));
    return (await mine.settled()).at(-1).text;
  };
  expect(await stranger()).toContain('has not opened it to others');
  expect((await company.request('PATCH', `/connectors/${id}`, { isShared: true })).status).toBe(403);
  await owner.patch(`/connectors/${id}`, { isShared: true });
  expect(await stranger()).toBe('For Wang.');

  const during = async (name: string, trouble: () => unknown) => {
    const held = gate(say('Too late.'));
    await mine.mention(lin, world.script(shell(`echo x >>docs/${name}.md`), held.step, say(`After the ${name}.`)));
    await held.reached;
    await trouble();
    await until(
      `the answer after the ${name}`,
      () => mine.posts().some(({ text }) => text.includes(`After the ${name}.`)),
      120_000,
    );
    await mine.settled();
    expect(await company.file(mine.bot, `docs/${name}.md`)).toBe('x\n');
  };
  const second = await startSecondApi();
  try {
    await during('cut', () => {
      proxy.target = () => second.url;
      proxy.cut();
    });
    await during('loss', () => {
      proxy.target = () => world.installation.url;
      second.child.kill('SIGKILL');
    });
  } finally {
    second.child.kill('SIGKILL');
  }
  await during('restart', async () => {
    await world.installation.stop('SIGKILL');
    await world.installation.start();
  });
  await mine.untilListening();

  child.kill();
  await until('it to be offline', async () => !(await company.get(`/bots/${mine.bot}/connectors`)).items[0].isOnline);
  await mine.mention(lin, world.script(say('Back again.')));
  await until('the note', () =>
    mine.posts().some(({ text }) => /offline. Your message waits for up to a minute/.test(text)),
  );
  const again = await laptop.online();
  const texts = (await mine.settled()).map(({ text }) => text);
  for (const words of ['After the cut.', 'After the loss.', 'After the restart.', 'Back again.'])
    expect(texts.filter((text) => text.includes(words))).toHaveLength(1);
  expect((await mine.turns()).map(({ status }) => status)).toEqual(['done', 'failed', ...Array(5).fill('done')]);

  await company.ok('DELETE', `/connectors/${id}`);
  expect(await again.ended).toMatchObject({ code: 3, err: expect.stringContaining('revoked') });
  expect((await owner.ask(mine.bot, 'Hello')).error.code).toBe('connector_gone');
}, 600_000);

it("works in its owner's folder with their login, commits nothing, and takes only their approvals", async () => {
  const { company, bot, laptop } = await withBot();
  await company.putFile(bot, 'AGENTS.md', 'Always count twice.');
  const provider = {
    baseUrl: world.model.url,
    api: 'openai-completions',
    apiKey: world.model.newKey(),
    models: [{ id: 'own' }],
  };
  writeFileSync(join(laptop.folder('.pi/agent'), 'models.json'), JSON.stringify({ providers: { home: provider } }));
  writeFileSync(
    join(laptop.folder('.pi/agent'), 'settings.json'),
    '{"defaultProvider":"home","defaultModel":"own","quietStartup":true}',
  );
  const [owner, folder, before] = [
    await company.member(),
    laptop.folder('my notes'),
    await company.git(bot, 'rev-parse', 'main'),
  ];
  const { seen } = await laptop.pair(owner, bot, '--agent', 'pi', '--folder', '~/my notes', '--tier', 'Manual');
  expect(seen.out).toContain('A maintainer of the bot has to choose it');
  await company.patch(`/bots/${bot}`, { runtime: (await company.get(`/bots/${bot}/connectors`)).items[0].runtime });

  const script = world.script(shell('echo mine >a.txt'), say('Written.'));
  const { id } = await owner.ask(bot, script);
  const [approval] = await owner.approvals();
  expect((await company.request('POST', `/approvals/${approval.id}`, { decision: 'allow' })).status).toBe(403);
  expect((await answer(owner, id, 'allow')).turn).toMatchObject({ reply: 'Written.', unmetered: true });
  expect(world.model.requestsWith(script)[0]).toMatchObject({
    key: provider.apiKey,
    raw: expect.stringContaining('Always count twice.'),
  });
  expect([readdirSync(folder), await company.git(bot, 'rev-parse', 'main')]).toEqual([['a.txt'], before]);
  expect((await company.get('/usage')).outputTokens).toBe(0);

  const state = laptop.folder('.local/state/workmate-connectors');
  expect(statSync(join(state, readdirSync(state)[0], 'connection.json')).mode & 0o777).toBe(0o600);
});

it('lets a message wait without holding a place, and fails it after the stated time', async () => {
  const company = await world.company({ concurrentTurns: 1 });
  const [bot, other] = [await company.lightBot(), await company.lightBot()];
  const { child, ended } = await newLaptop().pair(company, bot, ...LIGHT_AGENT);
  child.kill();
  await ended;
  const id = await company.send(bot, 'Hello');
  await until('the note', async () => (await company.get(`/turns/${id}`)).waitsUntil);
  expect((await company.ask(other, 'Hello')).status).toBe('done');
  expect((await company.get(`/turns/${id}`)).status).toBe('queued');
  expect((await company.outcome(id)).error.code).toBe('connector_offline');
});

it('fails a message in time too where the connector is online and no worker can reach it', async () => {
  const { company, bot, laptop } = await withBot();
  const { id } = await laptop.pair(company, bot, ...LIGHT_AGENT);
  await company.sql('update connector set relay_address = $2 where id = $1', [
    id,
    `127.0.0.1:${new URL(world.model.url).port}`,
  ]);
  expect((await company.ask(bot, 'Hello')).error.code).toBe('connector_offline');
});

it('answers any other request that offers an upgrade as if it did not', async () => {
  const headers = { connection: 'Upgrade', upgrade: 'h2c' };
  const [response] = await once(get(`${world.installation.url}/healthz`, { headers }), 'response');
  expect(response.resume().statusCode).toBe(200);
});

it('says what to do about a bad code, agent or version, and keeps the code until it has worked', async () => {
  const { company, bot, laptop } = await withBot();
  const { url } = world.installation;
  const [{ code }, expired] = [
    await company.post(`/bots/${bot}/connectors`),
    await company.post(`/bots/${bot}/connectors`),
  ];
  await company.sql('update connector set code_expires_at = now() where id = $1', [expired.id]);
  const complaint = async (...args: string[]) => {
    const ended = await laptop.connect(...args).ended;
    expect(ended.code).toBe(1);
    return ended.err;
  };
  const withCommand = (command: string) => complaint(url, code, '--tier', 'auto', '--command', command);
  expect(await complaint()).toContain('Nothing is connected here yet');
  expect(await complaint(url, 'AAAA-BBBB', ...LIGHT_AGENT)).toContain('knows no such code');
  expect(await complaint(url, expired.code, ...LIGHT_AGENT)).toContain('has expired');
  expect(await complaint(url, code, '--agent', 'Claude Code')).toContain(
    'npm install --global @agentclientprotocol/claude-agent-acp@',
  );
  expect(await complaint(url, code, '--agent', 'pi')).toContain('Pi is not signed in');
  expect(await complaint(url, code, '--command', 'true')).toContain('--asks-first');
  expect(await complaint(url, code, ...LIGHT_AGENT, '--folder', laptop.home)).toContain('Set XDG_STATE_HOME');
  expect(await withCommand('no-such-agent')).toContain('could not be started');
  expect(await withCommand('yes Welcome')).toContain('prints something other than ACP: "Welcome"');
  expect(await withCommand(`echo '{"jsonrpc":"2.0","id":"initialize","result":{"protocolVersion":9}}'`)).toContain(
    'version 9 of ACP',
  );
  const { paths } = await company.get('/openapi.json');
  const { schema } = paths['/api/v1/connectors/pairings'].post.requestBody.content['application/json'];
  const pairing = { ...(schema.example ?? schema.examples[0]), code, protocol: 99 };
  expect((await company.request('POST', '/connectors/pairings', pairing)).body.code).toBe('connector_version');

  const first = await laptop.online(url, code.toLowerCase().replaceAll('-', ' '), ...LIGHT_AGENT);
  expect(await complaint(url, code, ...LIGHT_AGENT)).toContain('has been used');
  await laptop.online();
  expect((await first.ended).err).toContain('has taken this connection over');
});

it('loads no server code, and writes a service whose command works', async () => {
  const { company, bot, laptop } = await withBot();
  const [loaded, hook] = [join(laptop.home, 'loaded'), join(laptop.home, 'hook.cjs')];
  writeFileSync(
    hook,
    `const { appendFileSync } = require('node:fs');
    if (process.argv[2] === 'connect') require('node:module').registerHooks({ load: (url, context, next) => (appendFileSync(${JSON.stringify(loaded)}, url + '\\n'), next(url, context)) });`,
  );
  laptop.env.NODE_OPTIONS = `--require ${hook}`;
  const { child, ended } = await laptop.pair(company, bot, ...LIGHT_AGENT);
  expect((await company.ask(bot, world.script(say('Here.')))).reply).toBe('Here.');
  const parts = readFileSync(loaded, 'utf8').match(/(?<=node_modules\/|dist\/libs\/)[^/]+/g);
  expect([...new Set(parts)].sort()).toEqual(['commander', 'runner-protocol', 'runtimes', 'undici', 'zod']);
  child.kill();
  await ended;

  // This home has no session of systemd's, so the unit is written and cannot be started.
  laptop.env.DBUS_SESSION_BUS_ADDRESS = laptop.env.XDG_RUNTIME_DIR = '';
  expect((await laptop.connect('--service').ended).err).toContain('runs it without a service');
  const units = laptop.folder('.config/systemd/user');
  const unit = join(units, readdirSync(units)[0]);
  const [, line] = /^ExecStart=(.*)/m.exec(readFileSync(unit, 'utf8'));
  expect(
    execFileSync('sh', ['-c', `${line} --forget`], { env: { ...process.env, ...laptop.env }, encoding: 'utf8' }),
  ).toContain('is removed');
  expect(existsSync(unit)).toBe(false);
});

it('is added, shown and revoked in the console', async () => {
  const { company, bot, laptop } = await withBot();
  const visitor = await (await arrive()).signInAs(company);
  await visitor.open(`/bots/${bot}/agents`);
  await visitor.press('Add my agent');
  await visitor.see('30 minutes');
  const [, url, code] = /workmate connect (\S+) ([A-Z\d-]{19})/.exec(
    await visitor.page.getByLabel('Run this on your machine').inputValue(),
  );
  expect(await visitor.barriers('connector-command')).toEqual([]);
  await laptop.online(url, code, ...LIGHT_AGENT);
  await visitor.open(`/bots/${bot}/agents`);
  await visitor.see('Online');
  expect(await visitor.barriers('connector-online')).toEqual([]);

  await visitor.open(`/bots/${bot}`);
  await visitor.page.getByText('Advanced').click();
  await visitor.page.getByRole('combobox', { name: 'Runtime' }).click();
  await visitor.see('workmate runtimes install codex');
  expect(await visitor.page.getByRole('option', { name: /Codex/ }).getAttribute('data-combobox-disabled')).toBe('true');

  await visitor.open(`/bots/${bot}/agents`);
  await visitor.act((await company.get(`/bots/${bot}/connectors`)).items[0].description.machine, 'Revoke');
  await visitor.press('Revoke');
  await visitor.see('No agent is connected');
});
