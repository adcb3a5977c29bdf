import { repeatOutput, say, shell, type Step, use } from '../stand-ins/model/scripted-model.js';
import { json, type Jobs } from '../stand-ins/model/utility.js';
import { untilTidy } from '../support/memory.js';
import { gate, until } from '../support/waiting.js';
import { useWorld } from '../support/world.js';

const world = useWorld('bubblewrap');

const WINDOW = 8000;
const RULE = 'Rule: prices are in zloty.';
const finished = () => json({ verdict: 'finished' });
/** About that share of the window. */
const padding = (share: number) => 'lorem ipsum '.repeat((share * WINDOW * 3.7) / 12);

async function open(own: Partial<Jobs> = {}, fields: object = {}, windows = { m1: WINDOW }) {
  const company = await world.company();
  await company.setWindows(world.model, windows);
  const jobs = world.model.jobsFor(company.key, own);
  const bot = await company.lightBot({ remembers: false, ...fields });
  const ask = async (text: string, ...steps: Step[]) => {
    const script = world.script(...(steps.length > 0 ? steps : [say('Fine.')]));
    const turn = await company.ask(bot, `${script} ${text}`);
    return { ...turn, prompt: world.model.requestsWith(script).at(-1)?.prompt ?? '' };
  };
  return {
    company,
    bot,
    jobs,
    ask,
    /** Takes a new session past 80% of the window, and its last turn by these steps. */
    fill: async (...steps: Step[]) => {
      await ask(RULE, say(padding(0.37)));
      await ask('More.', say(padding(0.37)));
      return ask(padding(0.03), ...steps);
    },
    sessions: async () => (await company.get(`/bots/${bot}/sessions?room=main`)).items,
    overflows: () => world.model.overflows.filter((key) => key === company.key).length,
  };
}

it.concurrent('hands off finished work between two turns, and the old session stays linked', async () => {
  const held = gate(json({ verdict: 'finished' }));
  const { company, bot, fill, ask, sessions, overflows } = await open({ judge: held.step });
  const last = await fill(shell('echo 7 cups | tee docs/a.md'), say('I have saved docs/a.md.'));
  await held.reached;
  const next = ask('And now?');
  await until(
    'the next turn',
    async () => (await company.sql(`select from turn where tenant_id = $1 and status = 'queued'`, [company.id])).length,
  );
  held.open();

  const { prompt, sessionId } = await next;
  expect(prompt).toMatch(
    /<wm-hand-off[^]*goal: Handed off\.\nconstraints:\n- Rule: prices[^]*promises:[^]*<wm-requests>[^]*More\.[^]*docs\/a\.md[^]*And now\?/,
  );
  expect(world.model.jobsOf(company.key, 'judge')).toMatchObject([
    { input: { tools: [{ output: '7 cups' }], files: ['docs/a.md'] } },
  ]);
  expect(await sessions()).toMatchObject([
    {
      id: last.sessionId,
      number: 1,
      closedBecause: 'hand_off',
      summary: expect.stringContaining(RULE),
      turnIds: { length: 3 },
    },
    { id: sessionId, number: 1, previous: last.sessionId, closedBecause: null },
  ]);
  expect([(await company.outcomesIn(bot)).length, overflows()]).toEqual([4, 0]);
});

it.concurrent.each<[string, Step[], RegExp]>([
  [
    'open_plan',
    [use('plan', { entries: [{ content: 'Send it', status: 'pending' }] }), say('All done.')],
    /<wm-plan>[^]*\[pending\] Send it/,
  ],
  ['failed_check', [shell('./check.sh'), say('All checks pass.')], /<wm-earlier>[^]*All checks pass/],
  ['missing_file', [say('I have saved deliverables/b.csv.')], /<wm-earlier>[^]*b\.csv/],
])('compacts what is claimed done and is not, whatever the judge would say: %s', async (why, steps, carried) => {
  const { company, fill, ask } = await open({ judge: finished });
  const last = await fill(...steps);
  const { prompt } = await ask('Go on.');
  expect(await company.events(last.id, 'session_renewed')).toMatchObject([{ data: { how: 'compaction', why } }]);
  expect(prompt).toMatch(/<wm-summary[^]*Summarized\.\nRule: prices/);
  expect(prompt).toMatch(carried);
});

it.concurrent.each<[string, Partial<Jobs>]>([
  ['provider_key_rejected', { judge: () => ({ status: 401 }) }],
  ['no_verdict', { judge: () => say('Perhaps.') }],
  ['no_summary', { summary: () => json({ summary: '' }) }],
])("carries people's words from session to session without a model, after %s", async (why, failing) => {
  const { company, ask, sessions, overflows } = await open(failing);
  const turns = [await ask(RULE)];
  for (let round = 0; round < 9; round++) turns.push(await ask(`Round ${round}.`, say(padding(0.27))));
  const renewals = (await Promise.all(turns.map(({ id }) => company.events(id, 'session_renewed')))).flat();
  expect(renewals.slice(0, 2)).toMatchObject([1, 2].map(() => ({ data: { how: 'mechanical', why } })));
  await untilTidy(company);
  const openings = world.model.requests.filter(({ key, prompt }) => key === company.key && prompt.includes('<wm-role'));
  expect(openings.length).toBeGreaterThan(2);
  expect([openings.every(({ prompt }) => prompt.includes(RULE)), overflows(), (await sessions())[0].summary]).toEqual([
    true,
    0,
    null,
  ]);
});

it.concurrent('carries over that work was undone or stopped, and no plan of the stopped work', async () => {
  const { company, bot, ask } = await open();
  await company.post(`/turns/${(await ask('Write.', shell('echo a >docs/a.md'), say(padding(0.3)))).id}/undo`);
  const held = gate(say('Never.'));
  const stopped = await company.send(
    bot,
    world.script(use('plan', { entries: [{ content: 'Sell all', status: 'pending' }] }), held.step),
  );
  await held.reached;
  await company.post(`/turns/${stopped}/stop`);
  await company.outcome(stopped);
  await company.sql('update chore set due_at = now() where tenant_id = $1', [company.id]);
  expect((await ask('And now?')).prompt).toMatch(/^(?![^]*Sell all)[^]*<wm-summary[^]*Someone stopped your work/);
  expect(JSON.stringify(world.model.jobsOf(company.key, 'summary'))).toContain('taken these changes to files back');
});

it.concurrent('lets a new session begin while the one that was left is still being renewed', async () => {
  const held = gate(json({ verdict: 'finished' }));
  const { company, bot, fill, ask } = await open({ judge: held.step });
  await fill();
  await held.reached;
  await company.send(bot, '/new');
  expect(await ask('Fresh.')).toMatchObject({ status: 'done', prompt: expect.not.stringContaining(RULE) });
  held.open();
});

it.concurrent('renews at a fixed count, and after a pause unless someone has spoken since', async () => {
  const counted = await open({}, { compaction: { tokens: 4000 } }, { m1: 200_000 });
  await counted.ask('Go.', say(padding(0.6)));
  await untilTidy(counted.company);
  expect(await counted.sessions()).toMatchObject([{ closedBecause: 'compaction' }]);

  const { company, ask, sessions } = await open({ judge: finished });
  const pauseOf = () =>
    company.sql(
      'select turn_id, round(extract(epoch from due_at - now()) / 3600)::int as hours from chore where tenant_id = $1',
      [company.id],
    );
  await ask('Go.', say(padding(0.3)));
  const { id } = await ask('Go on.');
  expect(await pauseOf()).toEqual([{ turn_id: id, hours: 6 }]);
  await company.sql('update chore set due_at = now() where tenant_id = $1', [company.id]);
  await untilTidy(company);
  expect(await sessions()).toMatchObject([{ closedBecause: 'hand_off' }]);
});

it.concurrent(
  'summarizes in bounded pieces a history of several windows, when the model has become a smaller one',
  async () => {
    const { company, bot, ask, overflows } = await open({}, { model: 'main/m2' });
    await ask(RULE);
    for (let round = 0; round < 6; round++) await ask(padding(0.3), say(padding(0.3)));
    await company.patch(`/bots/${bot}`, { model: 'main/m1' });
    expect(await ask('Still there?')).toMatchObject({
      status: 'done',
      prompt: expect.stringMatching(/<wm-summary[^]*Rule: prices/),
    });
    expect([world.model.jobsOf(company.key, 'summary').length > 4, overflows()]).toEqual([true, 0]);
  },
);

it.concurrent('gives a message that is larger than the window as a file, which the next turn still has', async () => {
  const { company, bot, ask, overflows } = await open();
  const reading = [shell('grep -o "needle.*haystack" ~/attachments/*/message.txt'), repeatOutput];
  const { reply } = await company.ask(
    bot,
    `${world.script(...reading)} ${padding(1.5)}needle 在 haystack ${padding(1.5)}`,
  );
  expect([reply, (await ask('Again.', ...reading)).reply, overflows()]).toEqual(['needle 在 haystack', reply, 0]);
});

it.concurrent(
  'answers although the provider takes far less than was entered, and fails plainly where nothing fits',
  async () => {
    const { company, ask } = await open({}, {}, { m1: 100_000 });
    await ask(RULE, say(padding(1)));
    world.model.windows.set(company.key, { m1: 3000 });
    expect(await ask(padding(0.6))).toMatchObject({ status: 'done' });
    world.model.windows.set(company.key, { m1: 10 });
    expect(await ask('Hello?')).toMatchObject({ status: 'failed', error: { code: 'context_overflow' } });
    world.model.windows.delete(company.key);
    expect(await ask('Hello!')).toMatchObject({ status: 'done', prompt: expect.stringContaining(RULE) });
  },
);

it.concurrent('compacts when OpenCode overflows in mid-turn, and goes on with its files to one outcome', async () => {
  const { company, bot, ask, overflows } = await open({}, { runtime: 'opencode' }, { m1: 16_000 });
  await ask(RULE);
  const turn = await ask(
    'Count.',
    shell('echo half >docs/a.md; seq 1000000 1001500 | tr "\\n" "a" | sed "s/a/ lorem ipsum dolor /g"'),
    shell('echo whole >>docs/a.md'),
    say('Counted.'),
  );
  expect(turn).toMatchObject({ status: 'done', reply: expect.stringMatching(/^Counted\./) });
  expect(turn.prompt).toMatch(/<wm-summary[^]*Rule: prices[^]*context ran full[^]*echo half[^]*<wm-request>/);
  expect([await company.file(bot, 'docs/a.md'), (await company.outcomesIn(bot)).length, overflows()]).toEqual([
    'half\nwhole\n',
    2,
    1,
  ]);
});
