import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { join } from 'node:path';
import { fromRoot } from '#launcher/checkout.js';
import { repeatOutput, say, shell } from '../stand-ins/model/scripted-model.js';
import { run, WORKMATE } from '../support/terminal.js';
import { useWorld } from '../support/world.js';

const world = useWorld('bubblewrap', (folder) => {
  const define = (name: string, definition: object) => {
    mkdirSync(join(folder, 'data/runtimes', name));
    writeFileSync(join(folder, 'data/runtimes', name, 'runtime.json'), JSON.stringify(definition));
  };
  define('remote', { address: `127.0.0.1:${(daemon.address() as AddressInfo).port}`, tenants: ['chosen'] });
  define('noisy', { command: 'echo', args: ['Usage: noisy [options]'] });
  return {};
});

const daemon = createServer((socket) => {
  const env = {
    HOME: world.installation.folder,
    WORKMATE_GATEWAY_URL: world.model.url,
    WORKMATE_MODEL: 'own',
    WORKMATE_TOKEN: world.model.newKey(),
  };
  const agent = spawn(process.execPath, [fromRoot('test/stand-ins/light-agent/agent.mjs')], { env });
  socket
    .on('error', () => undefined)
    .on('close', () => agent.kill())
    .pipe(agent.stdin);
  agent.stdout.pipe(socket);
});
await once(daemon.listen(0, '127.0.0.1').unref(), 'listening');

it('a change of runtime hands the conversation off, and keeps the files that the new one must not see', async () => {
  const company = await world.company();
  const bot = await company.lightBot();
  await company.putFile(bot, '.pi/settings.json', '{}');
  const first = await company.ask(bot, `The word is oolong. ${world.script(shell('ls -A'), repeatOutput)}`);
  expect(first.reply).toContain('.pi');
  await company.patch(`/bots/${bot}`, { runtime: 'pi' });
  const script = world.script(shell('ls -A; echo a >docs/a.md'), repeatOutput);
  const second = await company.ask(bot, script);
  expect(second.reply).not.toContain('.pi');
  expect([second.files, second.notes.length]).toEqual([['docs/a.md'], 1]);
  expect((await company.events(second.id, 'session_replaced'))[0].data.reason).toMatch(/hand_off|compaction/);
  expect(world.model.requestsWith(script)[0].raw).toContain('oolong');
  expect(await company.replay(second.id)).toMatchObject({ matches: true });
});

it('an agent that is not resident is started for each turn, and goes on in its session', async () => {
  const company = await world.company();
  const bot = await company.bot({ runtime: 'pi', resident: false });
  const script = world.script(say('Two.'));
  const [one, two] = [await company.ask(bot, world.script(say('The first.'))), await company.ask(bot, script)];
  expect([two.sessionId, (await company.events(two.id, 'agent_started')).length]).toEqual([one.sessionId, 1]);
  expect(world.model.requestsWith(script)[0].raw).toContain('The first.');
});

it('an agent at an address serves only the companies that are named, unmetered', async () => {
  const [chosen, other] = [await world.company({ slug: 'chosen' }), await world.company()];
  await expect(other.bot({ runtime: 'remote' })).rejects.toThrow('runtime_unknown');
  const bot = await chosen.bot({ runtime: 'remote' });
  const turns = [await chosen.ask(bot, world.script(say('One.'))), await chosen.ask(bot, world.script(say('Two.')))];
  expect(turns).toMatchObject([
    { reply: 'One.', unmetered: true },
    { reply: 'Two.', sessionId: turns[0].sessionId },
  ]);
  daemon.close();
  expect((await chosen.ask(bot, 'Hello')).error.code).toBe('agent_unreachable');
});

it('says what is wrong with a runtime, and offers one as soon as it is installed', async () => {
  const company = await world.company();
  expect((await company.ask(await company.bot({ runtime: 'noisy' }), 'Hello')).error.code).toBe('agent_garbage');
  await expect(company.bot({ runtime: 'codex' })).rejects.toThrow('workmate runtimes install codex');
  const runtimes = (...args: string[]) =>
    run([...WORKMATE, 'runtimes', ...args], { WORKMATE_DATA: world.installation.data }).ended;
  expect((await runtimes('install', 'kodex')).err).toContain('There is no runtime "kodex"');
  expect((await runtimes('install', 'Codex')).code).toBe(0);
  expect((await runtimes()).out).toMatch(/Codex +installed/);
  await expect(company.bot({ runtime: 'codex' })).rejects.toThrow('runtime_mismatch');
  const fitting = await world.company({ api: 'openai-responses' });
  await expect(fitting.bot({ runtime: 'codex', tier: 'allowlist' })).rejects.toThrow('tier_unsupported');
  expect((await fitting.ask(await fitting.bot({ runtime: 'codex' }), 'Hello')).reply).toBe('Hello.');
});

it('/model lists the models, and changes them only for a maintainer', async () => {
  const company = await world.company();
  const [bot, member] = [await company.lightBot(), await company.member()];
  const command = async (client, text: string, fields = {}) =>
    (await client.post(`/bots/${bot}/messages`, { room: 'main', text, ...fields })).reply;
  expect(await command(company, '/model')).toContain('main/m2');
  expect(await command(company, '/model m3')).toContain('There is no model');
  expect(await command(member, '/model m2')).toContain('Only a maintainer');
  expect(await command(company, '/model m2', { author: { id: 'x', name: 'X' } })).toContain('Only a maintainer');
  expect(await company.get(`/bots/${bot}`)).toMatchObject({ revision: 1 });
  await command(company, '/model MAIN/m2');
  expect(await company.get(`/bots/${bot}`)).toMatchObject({ revision: 2, model: 'main/m2' });
});
