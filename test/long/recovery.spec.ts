import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { say, shell } from '../stand-ins/model/scripted-model.js';
import type { Company } from '../support/company.js';
import { sandboxes } from '../support/installation.js';
import { untilTidy } from '../support/memory.js';
import { gate, until } from '../support/waiting.js';
import { useWorld } from '../support/world.js';

/**
 * A `git` that can stop the worker at an exact point, from outside. It waits before or after a command
 * while a file of that name lies beside it, and never runs the command if it was told to wait before it.
 */
function installGitTrap(folder: string) {
  const git = execFileSync('sh', ['-c', 'command -v git'], { encoding: 'utf8' }).trim();
  const script = `#!/bin/sh
wait_at() { [ -e "${folder}/$1" ] || return 1; : >"${folder}/reached"; while [ -e "${folder}/$1" ]; do sleep 0.02; done; }
for word; do wait_at "before-$word" && exit 1; done
"${git}" "$@"; status=$?
for word; do wait_at "after-$word"; done
exit $status
`;
  mkdirSync(folder);
  writeFileSync(join(folder, 'git'), script, { mode: 0o755 });
  return { PATH: `${folder}:${process.env.PATH}` };
}

describe.each(sandboxes())('kill -9 of the worker, with OpenCode under %s', (sandbox) => {
  const world = useWorld(sandbox, (folder) => ({
    WORKMATE_LEASE_SECONDS: '5',
    ...installGitTrap(join(folder, 'trap')),
  }));
  let company: Company;
  let bot: string;
  beforeAll(async () => {
    company = await world.company();
    bot = await company.bot();
  });

  async function expectOneOutcome(turnId: string, approaches: string[]) {
    const turn = await company.outcome(turnId);
    expect((await company.outcomesIn(bot)).filter((message) => message.turnId === turnId)).toHaveLength(1);
    expect(await company.events(turnId, 'turn_ended')).toHaveLength(1);
    expect((await company.events(turnId, 'turn_started')).map(({ data }) => data.approach)).toEqual(approaches);
    expect(await company.commitsOf(bot, turnId)).toEqual(turn.commit ? [turn.commit] : []);
    await untilTidy(company);
    expect(await world.installation.sql('select from reservation')).toEqual([]);
    const [{ count }] = await world.installation.sql(
      'select count(*)::int from usage_entry where turn_id = $1 and sandbox_ms is null',
      [turnId],
    );
    expect(count).toBe((await company.events(turnId, 'model_request')).length);
    return turn;
  }

  it('before any tool call: the turn is run again', async () => {
    const held = gate(say('Never seen.'));
    const turnId = await company.send(bot, world.script(held.step, shell('echo once >>docs/retried.md'), say('Done.')));
    await held.reached;
    await world.installation.kill('worker');
    expect(await expectOneOutcome(turnId, ['start', 'start'])).toMatchObject({ status: 'done' });
    expect(await company.file(bot, 'docs/retried.md')).toBe('once\n');
  });

  it('after a tool call: the turn goes on with its files, and the agent is told', async () => {
    const held = gate(say('Never seen.'));
    const script = world.script(shell('echo once >>docs/continued.md'), held.step, say('Done.'));
    const turnId = await company.send(bot, script);
    await held.reached;
    await world.installation.kill('worker');
    expect(await expectOneOutcome(turnId, ['start', 'continue'])).toMatchObject({ status: 'done' });
    expect(await company.file(bot, 'docs/continued.md')).toBe('once\n');
    expect(world.model.requestsWith(script).at(-1)?.raw).toMatch(/docs\/continued\.md[^]*interrupted by a restart/);
  });

  it('twice after a tool call: the turn fails, and its work is kept aside', async () => {
    const [first, second] = [gate(say('Never seen.')), gate(say('Never seen.'))];
    const turnId = await company.send(
      bot,
      world.script(shell('echo once >>docs/given-up.md'), first.step, second.step),
    );
    for (const { reached } of [first, second]) {
      await reached;
      await world.installation.kill('worker');
    }
    expect(await expectOneOutcome(turnId, ['start', 'continue', 'give_up'])).toMatchObject({
      status: 'failed',
      error: { code: 'interrupted' },
    });
    expect(await company.holds(bot)).toMatchObject([{ reason: 'stopped', paths: ['docs/given-up.md'] }]);
  });

  it('while the agent merges a conflict: the answer stands, and the work is held', async () => {
    const [working, merging] = [gate(say('Mine is in.')), gate(say('Never seen.'))];
    const turnId = await company.send(bot, world.script(shell('echo mine >docs/both.md'), working.step, merging.step));
    await working.reached;
    await company.putFile(bot, 'docs/both.md', 'theirs');
    working.open();
    await merging.reached;
    await world.installation.kill('worker');
    expect((await expectOneOutcome(turnId, ['start', 'finish'])).reply).toMatch(/^Mine is in\.\n\nKept aside/);
    expect(
      await company.get(`/workspaces/${bot}/holds/${(await company.holds(bot)).at(-1).id}/files/docs/both.md`),
    ).toBe('mine\n');
  });

  it.each([
    ['before the ending is stored', 'after-commit-tree', 'continue', false, false],
    ['between storing the ending and moving main', 'before-update-ref', 'finish', true, false],
    ['between moving main and writing the outcome', 'after-update-ref', 'finish', true, true],
  ])('%s: one outcome and one commit', async (_when, trap, approach, hasEnding, hasMoved) => {
    const folder = join(world.installation.folder, 'trap');
    writeFileSync(join(folder, trap), '');
    const script = world.script(shell(`echo once >>docs/${trap}.md`), say('Done.'));
    const turnId = await company.send(bot, script);
    await until('the trap', () => existsSync(join(folder, 'reached')));
    expect(
      await world.installation.sql('select status, ending is not null as ending from turn where id = $1', [turnId]),
    ).toEqual([{ status: 'running', ending: hasEnding }]);
    expect(await company.commitsOf(bot, turnId)).toHaveLength(hasMoved ? 1 : 0);

    const restarted = world.installation.kill('worker');
    for (const file of [trap, 'reached']) rmSync(join(folder, file));
    await company.putFile(bot, `docs/meanwhile-${trap}.md`, 'main moves on');
    await restarted;
    expect(await expectOneOutcome(turnId, ['start', approach])).toMatchObject({
      status: 'done',
      commit: expect.any(String),
    });
    expect(await company.file(bot, `docs/${trap}.md`)).toBe('once\n');
    expect(await company.file(bot, `docs/meanwhile-${trap}.md`)).toBe('main moves on');
    expect(world.model.requestsWith(script)).toHaveLength(hasEnding ? 2 : 3);
  });
});

describe('the queue of turns', () => {
  const world = useWorld('bubblewrap');

  it("runs one turn at a time in a conversation, and joins one person's waiting messages", async () => {
    const company = await world.company();
    const bot = await company.lightBot();
    const held = gate(say('First.'));
    const from = (name: string) => ({ kind: 'group', mentioned: true, author: { id: name, name } });
    const first = await company.send(bot, world.script(held.step, say('Later.')), from('Lin'));
    await held.reached;
    const [second, other, third] = [
      await company.send(bot, 'and bolts', from('Lin')),
      await company.send(bot, 'mine', from('Kim')),
      await company.send(bot, 'and nuts', from('Lin')),
    ];
    expect(new Set([first, second, other, third])).toEqual(new Set([first, second, other]));
    expect(await company.get(`/turns/${second}?wait=1`)).toMatchObject({ status: 'queued' });
    held.open();

    await company.outcome(other);
    expect((await company.events(second, 'prompt'))[0].payload).toMatch(
      /^<wm-request>\n.*Lin.*\nand bolts\n.*\n.*Lin.*\nand nuts\n.*\n<\/wm-request>$/,
    );
    const { items } = await company.get(`/bots/${bot}/messages?room=main&kind=group`);
    expect(items.filter(({ kind }) => kind === 'reply').map(({ turnId }) => turnId)).toEqual([first, second, other]);
  });

  it('holds a tenant to its number of turns at once, and another tenant does not wait', async () => {
    const [busy, quiet] = [await world.company({ concurrentTurns: 2 }), await world.company()];
    const bot = await busy.lightBot();
    const held = gate(say('Done.'));
    const script = world.script(held.step);
    const turnIds = await Promise.all(['a', 'b', 'c', 'd', 'e'].map((room) => busy.send(bot, script, { room })));
    await until('two turns', () => world.model.requestsWith(script).length === 2);
    expect(await quiet.ask(await quiet.lightBot(), 'Hello')).toMatchObject({ status: 'done' });
    const statuses = async (wait: number) =>
      Promise.all(turnIds.map(async (id) => (await busy.get(`/turns/${id}?wait=${wait}`)).status));
    expect((await statuses(3)).map(String).sort()).toEqual(['queued', 'queued', 'queued', 'running', 'running']);
    held.open();
    expect(await statuses(100)).toEqual(Array(5).fill('done'));
  });

  it('answers a message that is sent many times at once only once', async () => {
    const company = await world.company();
    const bot = await company.lightBot();
    const turnIds = await Promise.all(Array.from({ length: 12 }, () => company.send(bot, 'Hello', { id: 'same' })));
    expect(new Set(turnIds).size).toBe(1);
    await company.outcome(turnIds[0] ?? '');
    expect((await company.get(`/bots/${bot}/messages?room=main`)).items).toMatchObject([
      { kind: 'trigger' },
      { kind: 'reply' },
    ]);
  });

  it('does not take a turn from its own worker when a stall has let the lease run out', async () => {
    const company = await world.company();
    const bot = await company.lightBot();
    const held = gate(say('Done.'));
    const turnId = await company.send(bot, world.script(held.step));
    await held.reached;
    await world.installation.sql(`update turn set lease_until = now() - interval '1 minute' where id = $1`, [turnId]);
    await company.ask(bot, 'This wakes the worker', { room: 'other' });
    held.open();
    expect(await company.outcome(turnId)).toMatchObject({ status: 'done' });
    expect(await company.events(turnId, 'turn_started')).toHaveLength(1);
  });

  it('loses nothing with the queue', async () => {
    const company = await world.company();
    const bot = await company.lightBot();
    const worker = world.installation.pidOf('worker');
    process.kill(worker, 'SIGSTOP');
    const turnId = await company.send(bot, 'Hello');
    await until(
      'the job',
      async () => (await world.installation.sql('delete from bullmq.job returning 1')).length > 0,
    ).finally(() => process.kill(worker, 'SIGCONT'));
    expect(await company.outcome(turnId)).toMatchObject({ status: 'done' });
  });

  it('outlasts a crash of PostgreSQL in mid-turn', async () => {
    const company = await world.company();
    const bot = await company.lightBot();
    const held = gate(say('Done.'));
    const turnId = await company.send(bot, world.script(shell('echo once >>docs/a.md'), held.step, say('Done.')));
    await held.reached;
    const { pid } = world.installation.postgres;
    process.kill(pid, 'SIGQUIT');
    await until(
      'the restart',
      async () =>
        world.installation.output.includes('PostgreSQL ended') &&
        (await company.request('GET', '//readyz')).status === 200,
    );
    held.open();
    expect(await company.outcome(turnId)).toMatchObject({ status: 'done' });
    expect(await company.file(bot, 'docs/a.md')).toBe('once\n');
    expect(await company.ask(bot, 'Again')).toMatchObject({ status: 'done' });
  });

  it('takes a turn up again whose model call met no database, and answers 503 meanwhile', async () => {
    const { installation } = world;
    const company = await world.company();
    const bot = await company.lightBot();
    const turnId = await company.send(bot, world.script(shell('echo once >>docs/a.md; sleep 2'), say('Done.')));
    await until('the tool', async () => (await company.events(turnId, 'model_response')).length > 0);
    const outside = (sql: string) =>
      installation.sql(
        sql,
        [],
        installation.postgres.url('postgres', installation.secrets.postgresPassword, 'postgres'),
      );
    await outside('alter database workmate allow_connections false');
    try {
      await outside(`select pg_terminate_backend(pid) from pg_stat_activity where datname = 'workmate'`);
      expect(await company.request('GET', '/bots')).toMatchObject({ status: 503, body: { code: 'not_ready' } });
      await until('the cut', () =>
        installation.logs.some((line) => line.turnId === turnId && /cut off/.test(line.msg)),
      );
    } finally {
      await outside('alter database workmate allow_connections true');
    }
    expect(await company.outcome(turnId)).toMatchObject({ status: 'done' });
    expect(await company.file(bot, 'docs/a.md')).toBe('once\n');
  });

  it('takes a turn up again whose first tool call could not be noted, and runs the tool once', async () => {
    const company = await world.company();
    const bot = await company.lightBot();
    // A sequence counts on through a rollback.
    await world.installation.sql(`create sequence tries; grant usage on sequence tries to public;
      create function full_once() returns trigger language plpgsql as
        $$ begin if nextval('tries') = 1 then raise disk_full; end if; return new; end $$;
      create trigger full_once before update on turn for each row
        when (new.has_acted and not old.has_acted and new.tenant_id = '${company.id}') execute function full_once()`);
    const append = shell('echo once >>docs/a.md');
    expect(await company.ask(bot, world.script(append, append, say('Done.')))).toMatchObject({ status: 'done' });
    expect(await company.file(bot, 'docs/a.md')).toBe('once\n');
  });

  it('lets a running turn finish on SIGTERM, and keeps a waiting one for the next start', async () => {
    const company = await world.company();
    const bot = await company.lightBot();
    const held = gate(say('Finished in time.'));
    const running = await company.send(bot, world.script(held.step, say('Later.')));
    await held.reached;
    const waiting = await company.send(bot, 'Next');
    const { installation } = world;
    const pids = [installation.pidOf('api'), installation.pidOf('worker'), installation.postgres.pid];
    const stopped = installation.stop();
    await until('the worker to begin stopping', () => installation.logs.some(({ msg }) => msg === 'stopping'));
    held.open();
    expect(await stopped).toBe(0);
    expect(pids.filter((pid) => existsSync(`/proc/${pid}`))).toEqual([]);

    await installation.start();
    expect(await company.get(`/turns/${running}`)).toMatchObject({ status: 'done', reply: 'Finished in time.' });
    expect(await company.outcome(waiting)).toMatchObject({ status: 'done', reply: 'Later.' });
  });
});
