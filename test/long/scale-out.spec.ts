import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import pg from 'pg';
import { say, ScriptedModel, shell } from '../stand-ins/model/scripted-model.js';
import { Company } from '../support/company.js';
import { Installation } from '../support/installation.js';
import { freePorts } from '../support/ports.js';
import { ensureRedis, startRedis } from '../support/redis.js';
import { atRest } from '../support/team.js';
import { closeMonth } from '../support/usage.js';
import { gate, until } from '../support/waiting.js';
import { startSecond } from '../support/replicas.js';
import { useWorld } from '../support/world.js';

describe('two workers under Docker', () => {
  const world = useWorld('docker', () => ({ WORKMATE_LEASE_SECONDS: '3' }));

  /** Stops the first worker where it stands, and lets a second one do `work`. */
  async function whileFirstIsFrozen(work: () => Promise<void>) {
    const first = world.installation.pidOf('worker');
    process.kill(first, 'SIGSTOP');
    const second = startSecond('worker', world.installation);
    try {
      await work();
    } finally {
      process.kill(first, 'SIGCONT');
      second.kill('SIGKILL');
    }
  }

  it('start a schedule once when both find it due', async () => {
    const { installation } = world;
    const company = await world.company();
    const { id, conversationId } = await company.post('/schedules', {
      bot: await company.lightBot(),
      task: 'Report.',
      cron: '0 9 * * *',
    });
    const holder = new pg.Client(installation.postgres.superuserUrl);
    await holder.connect();
    const second = startSecond('worker', installation);
    try {
      await holder.query('begin');
      await holder.query('select from conversation where id = $1 for no key update', [conversationId]);
      await company.sql('update schedule set due_at = now() where id = $1', [id]);
      await until(
        'both workers',
        async () => (await installation.sql('select from pg_locks where not granted')).length >= 2,
      );
      await holder.query('commit');
      expect(await atRest(company)).toMatchObject([{ cause: 'schedule', status: 'done' }]);
    } finally {
      await holder.end();
      second.kill('SIGKILL');
    }
  });

  it('close a month once when both are at it together', async () => {
    const { installation } = world;
    const company = await world.company();
    await installation.operator.post('/operator/plans', {
      slug: 'flat',
      name: 'Flat',
      currency: 'USD',
      monthlyFee: '10',
    });
    await installation.operator.ok('PUT', `/operator/tenants/${company.id}/plan`, { plan: 'flat' });
    const numbered = async () => (await installation.sql('select last_number from invoicing'))[0].last_number;
    const before = await numbered();
    const holder = new pg.Client(installation.postgres.superuserUrl);
    await holder.connect();
    const second = startSecond('worker', installation);
    try {
      await holder.query(`select pg_advisory_lock(hashtextextended('invoices of ' || $1, 0))`, [company.id]);
      const waiting = () => installation.sql(`select from pg_locks where locktype = 'advisory' and not granted`);
      const closed = closeMonth(company);
      await until('both workers', async () => (await waiting()).length >= 2);
      await holder.query('select pg_advisory_unlock_all()');
      const invoice = await closed;
      await holder.query(`select pg_advisory_lock(hashtextextended('invoices of ' || $1, 0))`, [company.id]);
      expect((await company.get('/invoices')).items).toEqual([invoice]);
      expect([invoice.number, await numbered()]).toEqual([before + 1, before + 1]);
      expect(installation.output).not.toContain('a month could not be closed');
    } finally {
      await holder.end();
      second.kill('SIGKILL');
    }
  });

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

  it("keep the new turn's lease when the sleeper lets go of the old one late, and drain the queue after a stop", async () => {
    const company = await world.company();
    const bot = await company.lightBot();
    const [old, running] = [gate(say('From the sleeper.')), gate(say('Never.'))];
    const oldId = await company.send(bot, world.script(old.step, say('From the second.')));
    await old.reached;
    await whileFirstIsFrozen(async () => {
      await company.outcome(oldId);
      const newId = await company.send(bot, world.script(running.step));
      await running.reached;
      const queuedId = await company.send(bot, world.script(say('Drained.')));
      process.kill(world.installation.pidOf('worker'), 'SIGCONT');
      await until('the sleeper to notice', () =>
        world.installation.logs.some((line) => line.turnId === oldId && line.msg.includes('cut off')),
      );
      await company.ask(bot, 'This wakes a worker', { room: 'other' });
      expect((await company.get(`/turns/${queuedId}`)).status).toBe('queued');
      await company.post(`/turns/${newId}/stop`);
      expect((await company.outcome(queuedId)).reply).toBe('Drained.');
      expect((await company.outcome(newId)).status).toBe('cancelled');
      expect(await company.events(newId, 'turn_started')).toHaveLength(1);
    });
  });
});

describe.each(['feishu', 'slack'] as const)('two API replicas and a socket to %s', (platform) => {
  const world = useWorld('bubblewrap', () => ({ WORKMATE_LEASE_SECONDS: '3' }));

  it('leave it to one, and the other takes over from one that has frozen or stopped', async () => {
    const office = await world.office(platform, 'socket');
    const { app, lin } = office;
    const second = startSecond('api', world.installation);
    const first = world.installation.pidOf('api');
    try {
      await once(second, 'message');
      await sleep(5000);
      expect([(await office.ask(lin)).text, app.connections]).toEqual(['Done.', 1]);

      process.kill(first, 'SIGSTOP');
      await office.mention(lin, world.script(say('From the history.')));
      await until('the answer', () => office.posts().length === 2);
      process.kill(first, 'SIGCONT');
      await until('the first to let go', () => app.sockets.size === 1);
      expect(app.connections).toBe(2);

      second.kill('SIGTERM');
      await until('the first to take over', () => app.connections === 3);
      await office.ask(lin);
      expect(office.posts().map(({ text }) => text)).toEqual(['Done.', 'From the history.', 'Done.']);
    } finally {
      process.kill(first, 'SIGCONT');
      second.kill('SIGKILL');
    }
  });
});

describe('a second worker under bubblewrap', () => {
  const world = useWorld('bubblewrap');

  it('is refused', async () => {
    const second = startSecond('worker', world.installation);
    expect(String(await once(second.stderr ?? second, 'data'))).toContain('there can be only one');
  });
});

it('the queue runs on Redis, and losing Redis loses no turn', async () => {
  const port = await freePorts();
  let redis = await startRedis('127.0.0.1', port);
  const model = await ScriptedModel.start();
  const installation = new Installation('bubblewrap', { REDIS_URL: `redis://127.0.0.1:${port}` });
  try {
    const company = await Company.create(await installation.start(), model);
    const bot = await company.lightBot();
    expect(await company.ask(bot, 'Hello')).toMatchObject({ status: 'done' });
    expect(
      execFileSync(join(ensureRedis(), 'redis-cli'), ['-p', `${port}`, 'keys', '*'], { encoding: 'utf8' }),
    ).toContain('bull:turns');

    redis.kill('SIGKILL');
    await once(redis, 'exit');
    const turnId = await company.send(bot, 'While Redis is away');
    await installation.kill('api');
    redis = await startRedis('127.0.0.1', port);
    expect(await company.outcome(turnId)).toMatchObject({ status: 'done' });
  } finally {
    model.stop();
    await installation.remove();
    redis.kill('SIGKILL');
  }
});
