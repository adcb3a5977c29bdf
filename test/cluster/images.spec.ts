import { cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fromRoot } from '#launcher/checkout.js';
import { say, ScriptedModel, shell } from '../stand-ins/model/scripted-model.js';
import { Client } from '../support/client.js';
import { Company } from '../support/company.js';
import { scratchFolder } from '../support/installation.js';
import { ENGINE_HOME } from '../support/machine.js';
import { IMAGES, program, TAG } from './cluster.js';

const [HERE, ENGINE] = ['10.99.0.1', '10.99.0.2'];
const folder = scratchFolder();
const enginePid = readFileSync(join(ENGINE_HOME, 'pid'), 'utf8').trim();
const atEngine = ['--target', enginePid, '--net'];

// The tests' engine has a network of its own, so it gets a cable to this one.
beforeAll(async () => {
  await program(
    'ip',
    ['-batch', '-'],
    `link add engine type veth peer tests netns ${enginePid}\naddress add ${HERE}/30 dev engine\nlink set engine up\n`,
  );
  await program(
    'nsenter',
    [...atEngine, 'ip', '-batch', '-'],
    `address add ${ENGINE}/30 dev tests\nlink set tests up\n`,
  );
});
afterAll(async () => {
  await program('ip', ['link', 'delete', 'engine']);
  rmSync(folder, { recursive: true, force: true });
});

it('the Compose file runs the main job, and keeps it over a restart', async () => {
  cpSync(fromRoot('deploy'), folder, { recursive: true });
  const settings = {
    DATABASE_PASSWORD: `"it's p@ss/word"`,
    DOCKER_SOCKET: join(ENGINE_HOME, 'docker.sock'),
    POSTGRESQL_IMAGE: IMAGES.postgresql,
    WORKMATE_TAG: TAG,
    WORKMATE_LISTEN: `${ENGINE}:7420`,
    WORKMATE_PRIVATE_HOSTS: HERE,
    WORKMATE_OPERATOR_TOKEN: 'the-operators-token',
  };
  const lines = Object.entries(settings).map((entry) => entry.join('='));
  writeFileSync(join(folder, 'compose/.env'), lines.join('\n'));
  const compose = (...args: string[]) =>
    program('docker-compose', ['-f', join(folder, 'compose/compose.yaml'), ...args]);
  const model = await ScriptedModel.start(HERE);
  try {
    await compose('up', '--wait').catch(async (error) => {
      throw new Error(`${error.message}\n${await compose('logs')}`);
    });
    const server = { url: `http://${ENGINE}:7420` };
    const operator = new Client(server, settings.WORKMATE_OPERATOR_TOKEN);
    const company = await Company.create({ ...server, operator }, model);
    const bot = await company.bot();
    await company.ask(bot, model.script(shell('echo composed >docs/a.md'), say('Done.')));
    expect(await compose('logs', 'workmate')).toContain('http://127.0.0.1:7420/start#');

    await compose('down');
    await compose('up', '--wait');
    expect(await company.file(bot, 'docs/a.md')).toBe('composed\n');
    expect(await company.ask(await company.lightBot(), 'Hello')).toMatchObject({ status: 'done' });
  } finally {
    model.stop();
    await compose('down', '--volumes');
  }
});
