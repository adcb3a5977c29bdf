import { createHash } from 'node:crypto';
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { repeatOutput, say, sendFile, shell, use } from '../stand-ins/model/scripted-model.js';
import { json } from '../stand-ins/model/utility.js';
import type { Company } from '../support/company.js';
import { sandboxes } from '../support/installation.js';
import { run, WORKMATE } from '../support/terminal.js';
import { gate, until } from '../support/waiting.js';
import { useWorld } from '../support/world.js';

const MATCH = { status: 'done', matches: true, differences: [] };

describe.each(sandboxes())('under %s', (sandbox) => {
  const world = useWorld(sandbox);

  it('a turn in the middle of a session replays beside its live desk, for no tokens and with no trace', async () => {
    const company = await world.company();
    const bot = await company.bot();
    await company.ask(bot, world.script(shell('echo one >~/note'), say('Noted.')));
    const steps = [shell('cat ~/note >docs/a.md; pwd >>docs/a.md'), sendFile('docs/a.md'), say('Done.')];
    const turn = await company.ask(bot, world.script(...steps));
    await company.ask(bot, world.script(shell('echo two >~/note'), say('Changed.')));
    const state = async () => [
      world.model.requests.length,
      await company.git(bot, 'rev-parse', 'main'),
      (await company.outcomesIn(bot)).length,
    ];
    const before = await state();

    const replay = await company.replay(turn.id);
    expect(replay).toMatchObject({
      ...MATCH,
      warnings: [],
      replayed: { reply: 'Done.', files: ['docs/a.md'], cost: '0.00' },
    });
    expect(replay.replayed.diff).toContain('+one');
    expect(await state()).toEqual(before);
    expect((await company.ask(bot, world.script(shell('cat ~/note'), repeatOutput))).reply).toBe('two');
    const scratch = join(world.installation.data, 'tenants', company.id, 'scratch');
    expect(existsSync(scratch) ? readdirSync(scratch) : []).toEqual([]);
  });
});

describe('replays', () => {
  const world = useWorld('bubblewrap');
  const ask = (company: Company, bot: string, ...steps) => company.ask(bot, world.script(...steps));

  it('tell where they part from the record', async () => {
    const company = await world.company();
    const bot = await company.lightBot();
    const clock = await ask(company, bot, shell('date +%s%N >docs/now.txt'), say('Done.'));
    expect(await company.replay(clock.id)).toMatchObject({
      matches: false,
      differences: [{ kind: 'files', message: 'These files differ: docs/now.txt.' }],
    });

    await company.patch(`/bots/${bot}/egress`, { others: 'deny' });
    const outside = await ask(company, bot, shell('curl -s http://site.invalid/; true'), say('Fetched.'));
    const { matches, refusals } = await company.replay(outside.id);
    expect([matches, refusals]).toEqual([false, ['A connection to site.invalid:80']]);
  });

  it('refuse what cannot be played, and never call it a match', async () => {
    const company = await world.company();
    const bot = await company.lightBot();
    const held = gate(say('Late.'));
    const id = await company.send(bot, world.script(held.step));
    await held.reached;
    expect((await company.request('POST', `/turns/${id}/replays`, {})).body.code).toBe('turn_open');
    held.open();
    await company.outcome(id);
    const second = await ask(company, bot, say('Second.'));

    await company.sql(
      `update event set data = data || '{"version":"0.0.1"}' where turn_id = $1 and type = 'agent_started'`,
      [id],
    );
    expect((await company.replay(second.id)).warnings).toEqual([expect.stringContaining('ran with light 0.0.1')]);

    const lost = JSON.stringify({ startCommit: 'a'.repeat(40) });
    await company.sql(`update event set data = data || $2 where turn_id = $1 and type = 'desk_ready'`, [
      second.id,
      lost,
    ]);
    expect(await company.replay(second.id)).toMatchObject({ status: 'failed', error: { code: 'commit_missing' } });

    await company.sql(
      `delete from payload where hash = (select payload_hash from event where turn_id = $1 and type = 'prompt')`,
      [id],
    );
    expect((await company.request('POST', `/turns/${id}/replays`, {})).body.code).toBe('log_erased');
    const { matches, error } = await company.replay(second.id);
    expect([matches, error.code]).toEqual([undefined, 'log_erased']);
  });

  it('under another revision have its role, model and instructions, the session so far, and a bill of their own', async () => {
    const company = await world.company();
    const bot = await company.bot();
    await company.ask(bot, `The word is marmalade. ${world.script(say('Noted.'))}`);
    const again = [
      use('workmate_remember', { action: 'add', scope: 'person', text: 'X', quote: 'X' }),
      shell('echo new >docs/a.md'),
      say('New.'),
    ];
    const script = world.script(shell('echo old >docs/a.md'), say('Old.'), ...again);
    const turn = await company.ask(bot, script);
    await company.patch(`/bots/${bot}`, { role: 'You count twice.', model: 'main/m2' });
    await company.putFile(bot, 'AGENTS.md', 'Always be brief.');
    const [main, asked] = [await company.git(bot, 'rev-parse', 'main'), world.model.requests.length];

    const { original, replayed, refusals, matches } = await company.replay(turn.id, { revision: 2 });
    expect([original.reply, replayed.reply, matches]).toEqual(['Old.', 'New.', undefined]);
    expect([original.diff, replayed.diff]).toEqual([expect.stringContaining('+old'), expect.stringContaining('+new')]);
    expect(refusals).toEqual([expect.stringMatching(/^The tool remember of workmate/)]);
    const requests = world.model.requests.slice(asked);
    expect(requests).toHaveLength(3);
    for (const part of ['You count twice.', 'Always be brief.', 'marmalade', '"model":"m2"'])
      expect(requests[0]?.raw).toContain(part);
    expect(await company.git(bot, 'rev-parse', 'main')).toBe(main);
    const { items } = await company.get('/usage/shares?by=purpose');
    expect(items.find(({ name }) => name === 'replay').cost).toBe(replayed.cost);
    expect(Number(replayed.cost)).toBeGreaterThan(0);
  });

  it('serve as checks, which the command runs', async () => {
    const company = await world.company();
    world.model.jobsFor(company.key, {
      rubric: ({ work }) => json({ reason: 'Looked.', isMet: work.reply === 'Done.' }),
    });
    const bot = await company.lightBot();
    const work = ({ toolOutput }) => (toolOutput ? say('Done.') : shell('echo 48 | tee docs/plan.md'));
    const { id: turnId } = await ask(company, bot, work);
    const add = (name: string, ...expectations) => company.post(`/bots/${bot}/checks`, { name, turnId, expectations });
    const check = () =>
      run([...WORKMATE, 'check', bot], { WORKMATE_URL: world.installation.url, WORKMATE_TOKEN: company.token }).ended;
    await add(
      'All hold',
      { kind: 'command_passes', command: 'grep -q 48 docs/plan.md && rm docs/plan.md' },
      { kind: 'file_exists', path: './docs/plan.md' },
      { kind: 'file_contains', path: 'docs/plan.md', text: '48' },
      { kind: 'tool_unused', tool: 'send_file' },
      { kind: 'cost_at_most', amount: '1' },
      { kind: 'rubric', rubric: 'It says that it is done.' },
    );
    expect(await check()).toMatchObject({
      code: 0,
      out: expect.stringMatching(/\[1\/1\] All hold … passed[^]*1 passed, 0 failed/),
    });

    await add(
      'None holds',
      { kind: 'command_passes', command: 'echo broken; exit 3' },
      { kind: 'file_exists', path: 'docs/other.md' },
      { kind: 'file_contains', path: 'docs/plan.md', text: '49' },
      { kind: 'tool_unused', tool: 'execute' },
      { kind: 'cost_at_most', amount: '0' },
    );
    expect(await check()).toMatchObject({
      code: 1,
      out: expect.stringMatching(
        /ended with 3\. broken\n.*no file.*\n.*does not contain.*\n.*used in step 1.*\n.*may cost 0\.\n1 passed, 1 failed/,
      ),
    });
  });

  it("rest on a log from whose export every request can be rebuilt, with the gateway's hash", async () => {
    const company = await world.company({ api: 'anthropic' });
    const bot = await company.bot();
    await ask(company, bot, shell('echo 你好'), repeatOutput);
    const { sessionId } = await ask(company, bot, say('Again.'));
    const lines = (await company.get(`/sessions/${sessionId}/export`))
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    expect([lines[0], lines.at(-1)]).toMatchObject([
      { format: 'workmate-session', version: 1, turns: 2 },
      { line: 'end' },
    ]);

    const lists = {};
    const rebuilt = lines
      .filter(({ type, data }) => type === 'model_request' && data.purpose === 'turn')
      .map(({ payload, kept, data }) => {
        for (const field in kept)
          payload[field] = lists[field] = [...(lists[field] ?? []).slice(0, kept[field]), ...payload[field]];
        expect(createHash('sha256').update(JSON.stringify(payload)).digest('hex')).toBe(data.sha256);
        return JSON.stringify(payload);
      });
    expect(rebuilt).toEqual(world.model.requests.filter(({ key }) => key === company.key).map(({ raw }) => raw));
  });
});

describe('with the model switched off', () => {
  const world = useWorld('bubblewrap');

  it('50 varied turns of OpenCode replay to the same files and reply', async () => {
    const ids: string[] = [];
    const companies = new Map<string, Company>();
    for (const [round, api] of ['openai-chat', 'openai-responses', 'anthropic', 'openai-chat', 'anthropic'].entries()) {
      const company = await world.company({ api });
      await company.setWindows(world.model, { m1: 40_000 });
      const bot = await company.bot({ tier: 'allowlist' });
      const decisions = ['allow', 'deny'];
      const record = async (status: string, ...steps) => {
        let turn = await company.ask(bot, world.script(...steps), {
          room: `room-${Math.floor((ids.length % 10) / 4)}`,
        });
        for (; turn.status === 'waiting'; turn = await company.outcome(turn.id))
          await company.post(`/approvals/${(await company.approvals())[0].id}`, {
            decision: decisions.shift() ?? 'allow',
          });
        expect(turn.status).toBe(status);
        ids.push(turn.id);
        companies.set(turn.id, company);
        return turn;
      };
      await record(
        'done',
        use('write', { filePath: 'docs/a.md', content: `Round ${round}\n茶壶 48\n` }),
        say('Written.'),
      );
      await record(
        'done',
        use('read', { filePath: 'docs/a.md' }),
        use('edit', { filePath: 'docs/a.md', oldString: '48', newString: '49' }),
        say('Edited.'),
      );
      await record(
        'done',
        shell('mkdir -p deliverables && sort docs/a.md >deliverables/b.md'),
        shell('rm docs/a.md'),
        repeatOutput,
      );
      await record(
        'done',
        sendFile('deliverables/b.md'),
        use('workmate_search_history', { query: 'script' }),
        say('Sent.'),
      );
      await record('failed', use('write', { filePath: 'docs/half.md', content: 'half' }), { status: 401 });
      await record('silent', say('NO_REPLY'));
      await record('done', { ...say('Cut off in the middle.'), cut: true }, shell('exit 3'), say('It failed.'));
      await record('done', use('write', { filePath: 'skills/x/SKILL.md', content: 'x' }), say('Proposed.'));
      const flood = shell('seq -s, 9000 | tee -a docs/long.txt');
      const long = await record('done', flood, flood, flood, flood, say('Through.'));
      expect(await company.events(long.id, 'session_replaced')).not.toEqual([]);

      const id = await company.send(bot, world.script(shell('echo begun >docs/stopped.md; sleep 600')), {
        room: 'room-2',
      });
      await company.post(`/approvals/${(await until('the question', async () => (await company.approvals())[0])).id}`, {
        decision: 'allow',
      });
      await until('the command', () =>
        readdirSync(world.installation.data, { recursive: true, encoding: 'utf8' }).some(
          (path) => path.includes(company.id) && path.endsWith('stopped.md'),
        ),
      );
      await company.post(`/turns/${id}/stop`);
      expect((await company.outcome(id)).status).toBe('cancelled');
      ids.push(id);
      companies.set(id, company);
    }
    world.model.stop();

    const replays = [];
    for (const id of ids) replays.push(await companies.get(id)?.replay(id));
    expect(
      replays.map(({ status, matches, differences, error }) => ({ status, matches, differences, ...error })),
    ).toEqual(Array(50).fill(MATCH));
    for (const { original, replayed } of replays)
      expect([replayed.reply, replayed.diff]).toEqual([original.reply, original.diff]);
  });
});
