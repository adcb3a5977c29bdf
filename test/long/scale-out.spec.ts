import { type ChildProcess, execFileSync, fork, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { join } from 'node:path';
import { fromRoot } from '#launcher/checkout.js';
import { ensureProgram } from '#launcher/programs.js';
import { say, ScriptedModel, shell } from '../stand-ins/model/scripted-model.js';
import { Company } from '../support/company.js';
import { Installation } from '../support/installation.js';
import { gate, until } from '../support/waiting.js';
import { useWorld } from '../support/world.js';

function startSecondWorker(installation: Installation) {
  const variables = readFileSync(`/proc/${installation.pidOf('worker')}/environ`, 'utf8').split('\0');
  const env = Object.fromEntries(
    variables.filter((entry) => entry && !entry.startsWith('NODE_CHANNEL')).map((entry) => entry.split(/=(.*)/s, 2)),
  );
  return fork(fromRoot('dist/apps/worker/src/main.js'), {
    env,
    execArgv: [],
    stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
  });
}

describe('two workers under Docker', () => {
  const world = useWorld('docker', () => ({ WORKMATE_LEASE_SECONDS: '3' }));

  /** Stops the first worker where it stands, and lets a second one do `work`. */
  async function whileFirstIsFrozen(work: () => Promise<void>) {
    const first = world.installation.pidOf('worker');
    process.kill(first, 'SIGSTOP');
    const second = startSecondWorker(world.installation);
    try {
      await work();
    } finally {
      process.kill(first, 'SIGCONT');
      second.kill('SIGKILL');
    }
  }

  it("attach to each other's warm agent", async () => {
    const company = await world.company();
    const bot = await company.bot();
    const first = await company.ask(bot, 'Hello');
    await company.get(`/turns/${await company.send(bot, 'Hello', { room: 'other' })}?wait=100`);
    await whileFirstIsFrozen(async () => {
      const second = await company.ask(bot, 'Again');
      expect(second).toMatchObject({ status: 'done', sessionId: first.sessionId });
      expect(await company.events(second.id, 'agent_started')).toEqual([]);
    });
  });

  it('give one outcome when one of them sleeps past its lease and then wakes', async () => {
    const company = await world.company();
    const bot = await company.bot();
    const held = gate(say('From the sleeper.'));
    const turnId = await company.send(
      bot,
      world.script(shell('echo once >>docs/a.md'), held.step, say('From the second.')),
    );
    await held.reached;
    await whileFirstIsFrozen(async () => {
      expect((await company.outcome(turnId)).reply).toMatch(/^From the second/);
      held.open();
    });
    await until('the sleeper to notice', () =>
      world.installation.logs.some((line) => line.turnId === turnId && line.msg.includes('cut off')),
    );
    expect(await company.outcomesIn(bot)).toHaveLength(1);
    expect(await company.commitsOf(bot, turnId)).toHaveLength(1);
    expect(await company.file(bot, 'docs/a.md')).toBe('once\n');
    expect(await company.ask(bot, 'Again')).toMatchObject({ status: 'done' });
  });
});

describe('a second worker under bubblewrap', () => {
  const world = useWorld('bubblewrap');

  it('is refused', async () => {
    const second = startSecondWorker(world.installation);
    expect(String(await once(second.stderr ?? second, 'data'))).toContain('there can be only one');
  });
});

it('the queue runs on Redis, and losing Redis loses no turn', async () => {
  const programs = ensureProgram({
    title: 'Redis',
    command: 'redis-server',
    minimum: '7',
    conda: 'redis-server',
    debian: 'redis-server',
  });
  const probe = createServer();
  await once(probe.listen(0, '127.0.0.1'), 'listening');
  const port = String((probe.address() as AddressInfo).port);
  await once(probe.close(), 'close');
  const startRedis = (): ChildProcess =>
    spawn(join(programs, 'redis-server'), ['--bind', '127.0.0.1', '--port', port, '--save', ''], { stdio: 'ignore' });
  let redis = startRedis();
  const model = await ScriptedModel.start();
  const installation = new Installation('bubblewrap', { REDIS_URL: `redis://127.0.0.1:${port}` });
  try {
    const company = await Company.create(await installation.start(), model);
    const bot = await company.lightBot();
    expect(await company.ask(bot, 'Hello')).toMatchObject({ status: 'done' });
    expect(execFileSync(join(programs, 'redis-cli'), ['-p', port, 'keys', '*'], { encoding: 'utf8' })).toContain(
      'bull:turns',
    );

    redis.kill('SIGKILL');
    await once(redis, 'exit');
    const turnId = await company.send(bot, 'While Redis is away');
    await installation.kill('api');
    redis = startRedis();
    expect(await company.outcome(turnId)).toMatchObject({ status: 'done' });
  } finally {
    model.stop();
    await installation.remove();
    redis.kill('SIGKILL');
  }
});
