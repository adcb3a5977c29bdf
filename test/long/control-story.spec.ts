import { repeatOutput, say, shell, use } from '../stand-ins/model/scripted-model.js';
import { buttonsOf, cardSaying, untilSaying } from '../support/cards.js';
import { sandboxes } from '../support/installation.js';
import { runInTerminal, WORKMATE } from '../support/terminal.js';
import { gate, until } from '../support/waiting.js';
import { useWorld } from '../support/world.js';

const PLAN = 'deliverables/plan.csv';
const COMMAND = `echo cups,80 >>${PLAN}`;
const CHOICE = 'The plan is written.\n\nOption 1: Order today\nOption 2: Wait for the sale\n\nWhich do you prefer?';

const todos = (...states: string[]) =>
  use('todowrite', {
    todos: ['Read the rules', 'Write the plan'].map((content, index) => ({
      content,
      status: states[index],
      priority: 'high',
    })),
  });

describe.each(sandboxes().slice(0, 1))('one story with OpenCode under %s', (sandbox) => {
  const world = useWorld(sandbox);

  /** A plan, three tools of which the last needs leave, and a choice. Then the answer to the pick. */
  const work = () =>
    world.script(
      todos('in_progress', 'pending'),
      shell('wc -l AGENTS.md'),
      use('write', { filePath: PLAN, content: 'teapots,40\n' }),
      shell(COMMAND),
      todos('completed', 'completed'),
      say(CHOICE),
      ({ prompt }) => say(`You said: ${/>\n(.*)\n<\/wm-message>\n<\/wm-request>/.exec(prompt)?.[1]}`),
    );

  function workToStop() {
    const held = gate(say('Never seen.'));
    return {
      reached: held.reached,
      script: world.script(use('write', { filePath: 'docs/half.md', content: 'half\n' }), held.step, repeatOutput),
    };
  }

  it.each([
    ['feishu', 'socket'],
    ['slack', 'webhook'],
    ['discord', 'socket'],
  ] as const)('on %s', async (name, transport) => {
    const office = await world.office(name, transport, {
      bot: { runtime: 'opencode', tier: 'allowlist' },
      settings: { language: 'en' },
    });
    const { platform, company, bot, lin, wang } = office;
    await office.say(wang, 'Are we low on teapots?');
    await office.command(lin, '!quiet off');
    await office.mention(lin, work());

    const approval = await cardSaying(office, /wants to run/);
    const { thread } = approval;
    expect([approval.text.split('\n').slice(0, 2), buttonsOf(approval)]).toEqual([
      ['Ada wants to run this command.', COMMAND],
      ['Allow once', 'Always allow', 'Deny'],
    ]);
    const panel = await cardSaying(
      office,
      /^Waiting[^]*▸ 1\. Read the rules\n○ 2\. Write the plan[^]*✓ wc -l AGENTS\.md[^]*▸ echo cups/,
    );
    expect((await platform.press(approval, wang, 'Allow once')).whisper).toMatch(/Only the person who asked/);
    expect((await office.turns()).map(({ status }) => status)).toEqual(['waiting']);
    expect((await platform.press(approval, lin, 'Allow once')).whisper).toBeUndefined();
    expect(buttonsOf(await untilSaying(approval, /Allowed by 小林/))).toEqual([]);

    const choice = await cardSaying(office, /Which would you like/);
    await untilSaying(panel, /^Done · [^]*✓ 1\. Read the rules\n✓ 2\. Write the plan[^]*3 tool calls$/);
    expect(office.posts().at(-1)?.text).toContain(CHOICE);
    expect(choice.controls?.selects[0]?.options.map(({ label }) => label)).toEqual([
      '1. Order today',
      '2. Wait for the sale',
    ]);
    await platform.press(choice, lin, 'Submit', { picks: [1] });
    expect((await office.settled()).at(-1)?.text).toBe('You said: Option 2');

    const changes = await cardSaying(office, /Changed 1 file in the workspace\ndeliverables\/plan\.csv {2}\+2 −0/);
    await platform.press(changes, lin, 'Show diff');
    expect((await office.settled()).at(-1)?.text).toContain('+teapots,40\n+cups,80');
    await platform.press(changes, lin, 'Undo');
    await untilSaying(changes, /^Undid[^]*outside the workspace is not undone/);
    expect(await company.file(bot, PLAN)).toBeUndefined();

    const long = workToStop();
    await office.mention(lin, long.script, { thread });
    await long.reached;
    expect(world.model.requestsWith(long.script)[0]?.prompt).toContain(
      `小林 has undone your earlier changes to: ${PLAN}`,
    );
    const second = await cardSaying(office, /^Working/);
    await platform.press(second, lin, 'Stop');
    expect(buttonsOf(await untilSaying(second, /^Stopped/))).toEqual([]);
    const unfinished = await cardSaying(office, /^Unfinished changes to 1 file/);
    expect(await company.file(bot, 'docs/half.md')).toBeUndefined();
    await platform.press(unfinished, lin, 'Keep');
    expect([await company.file(bot, 'docs/half.md'), office.app.timesLimited]).toEqual(['half\n', 0]);
    expect((await office.turns()).map(({ status }) => status)).toEqual(['done', 'done', 'cancelled']);
  });

  it('in the terminal', async () => {
    const company = await world.company();
    const [bot, bystander] = [await company.bot({ tier: 'allowlist' }), await company.member()];
    const chat = runInTerminal([...WORKMATE, 'chat', bot], {
      WORKMATE_URL: world.installation.url,
      WORKMATE_TOKEN: company.token,
      TERM: 'xterm',
      NO_COLOR: '1',
    });
    await chat.answer('> ', `${work()}\r`);
    await chat.answer('▸ 1. Read the rules', '');
    await chat.answer(`Ada wants to run this command.\r\n│   ${COMMAND}`, '');
    const [{ id }] = await company.approvals();
    expect((await bystander.request('POST', `/approvals/${id}`, { decision: 'allow' })).status).toBe(403);
    await chat.answer('/allow Allow once', 'allow\r');
    await chat.answer('Done · ', '');
    await chat.answer('3 tool calls', '');
    await chat.answer(`${PLAN}  +2 −0`, '');
    await chat.answer('2. Wait for the sale', '2\r');
    await chat.answer('You said: Option 2', '/diff\r');
    await chat.answer('+cups,80', '/undo\r');
    await chat.answer('outside the workspace is not undone', '');
    expect(await company.file(bot, PLAN)).toBeUndefined();

    const long = workToStop();
    await chat.answer('> ', `${long.script}\r`);
    await long.reached;
    await chat.answer('Working', '\u0003');
    await chat.answer('Stopped', '');
    await chat.answer('/keep Keep', '/keep\r');
    await until('the kept file', () => company.file(bot, 'docs/half.md'));
    await chat.answer('Saved to the workspace.', '\u0004');
    expect((await chat.ended).code).toBe(0);
  });
});
