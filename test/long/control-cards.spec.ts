import { repeatOutput, say, shell, use } from '../stand-ins/model/scripted-model.js';
import { buttonsOf, cardSaying, untilSaying } from '../support/cards.js';
import { gate, until } from '../support/waiting.js';
import { useWorld } from '../support/world.js';

// Panels, approvals and choices, as every platform has to show them.
const world = useWorld('bubblewrap');

const plan = (...statuses: string[]) =>
  use('plan', { entries: statuses.map((status, index) => ({ content: `Step ${index + 1} of the plan`, status })) });

describe.each([
  ['feishu', 'webhook'],
  ['slack', 'socket'],
  ['discord', 'socket'],
] as const)('%s, by %s', (name, transport) => {
  const open = (tier = 'allowlist', language = 'en') =>
    world.office(name, transport, { bot: { tier }, settings: { replyIn: 'place', language } });

  it.concurrent('shows no panel for a quick answer, and records thumbs against its turn', async () => {
    const office = await open();
    const { platform, lin, wang } = office;
    await office.say(wang, 'hello');
    const { posts, question } = await office.ask(lin);
    const [reply = question] = posts;
    const [{ id }] = await office.turns();
    const ratings = async () =>
      (await office.company.get(`/turns/${id}/feedback`)).items.map(({ rating }) => rating).join();
    await platform.thumb(question, lin, 'down');
    await platform.thumb(reply, lin, 'up');
    await until('a thumb', async () => (await ratings()) === 'up');
    await platform.thumb(reply, wang, 'down');
    await until('two thumbs', async () => (await ratings()) === 'up,down');
    await platform.thumb(reply, lin, 'up', true);
    await until('one to be taken off', async () => (await ratings()) === 'down');
    expect([office.cards(), (await office.turns()).length]).toEqual([[], 1]);
  });

  it.concurrent("keeps 500 tool calls inside the platform's limits, and ends with the right panel", async () => {
    const office = await open('auto');
    const chat = office.platform.direct(office.app);
    const commands = Array.from(
      { length: 500 },
      (_, index) => `sleep 0.005 # 第 ${index + 1} 步 ${'*<@`库'.repeat(60)}`,
    );
    const steps = [
      plan(...Array<string>(30).fill('in_progress')),
      use('in_turn', { commands }),
      plan(...Array<string>(30).fill('completed')),
      say('All done.'),
    ];
    expect((await office.ask(office.lin, { chat, steps })).text).toBe('All done.');
    const panel = await cardSaying(
      office,
      /^Done · [^]*✓ 30\. Step 30[^]*… 492 earlier\n✓ sleep 0\.005 # 第 493 步[^]*第 500 步.*\n500 tool calls$/,
      chat,
    );
    expect([office.cards(chat), buttonsOf(panel), office.app.timesLimited]).toEqual([[panel], [], 0]);
    expect(office.app.count('edit')).toBe(panel.edits);
    expect(panel.edits).toBeLessThan(40);
  });

  it.concurrent('settles only the approval on the card that is pressed, once, and starts no turn', async () => {
    const office = await open();
    const { platform, lin } = office;
    await office.mention(lin, world.script(use('together', { commands: ['printf one', 'printf two'] }), repeatOutput));
    const [first, second] = [await cardSaying(office, /printf one/), await cardSaying(office, /printf two/)];
    const { controls } = second;
    const stranger = await platform.press(second, platform.person('Newcomer'), 'Allow once');
    expect(stranger.whisper).toMatch(/for the person who asked, or for a maintainer/);
    const press = await platform.press(second, lin, 'Allow once');
    await untilSaying(second, /Allowed by 小林/);
    await press.replay();
    expect((await platform.press(second, lin, 'Deny', { controls })).whisper).toMatch(/小林 has answered this already/);
    expect([buttonsOf(first)?.length, (await office.turns()).map(({ status }) => status)]).toEqual([3, ['waiting']]);

    await platform.press(first, lin, 'Deny');
    expect((await office.settled()).map(({ text }) => text)).toEqual([expect.stringMatching(/^Refused\.\\?\|two$/)]);
    await untilSaying(first, /Denied by 小林/);
    expect(await office.company.sql('select from session where tenant_id = $1', [office.company.id])).toHaveLength(1);
    expect(await office.turns()).toHaveLength(1);
  });

  it.concurrent('fits a script of 6,000 characters, marks the cut, and gives the whole of it first', async () => {
    const office = await open();
    const script = `cat >/dev/null <<'END'\n${'```<@U1> *库存* &amp; _x_ '.repeat(260)}\nEND\necho ran`.slice(0, 6500);
    await office.mention(office.lin, world.script(shell(script), repeatOutput));
    const card = await cardSaying(office, /wants to run/);
    const [whole] = office.posts();
    expect([script.length > 6000, whole?.file?.bytes.toString(), (whole?.at ?? Infinity) < card.at]).toEqual([
      true,
      script,
      true,
    ]);
    const cut = new RegExp(
      `✂ Cut here: ${script.length - 1200} more characters\\. All of it is in ${whole?.file?.name}`,
    );
    expect(card.text).toMatch(cut);
    await office.platform.press(card, office.lin, 'Allow once');
    expect((await untilSaying(card, /Allowed by/)).text).toMatch(cut);
    expect((await office.settled()).at(-1)?.text).toBe('ran');
  });

  it.concurrent('offers 方案 while quiet, keeps the plan, and lets only the requester pick', async () => {
    const office = await open('auto', 'auto');
    const { platform, lin, wang } = office;
    await office.say(wang, '我也在');
    const answer = '库存不足。\n\n方案 1：立即补货\n方案 2：等促销结束\n\n请选择一个。';
    const steps = [
      plan('completed', 'pending'),
      { ...shell('echo secret'), text: '我先想一想' },
      say(answer),
      say('好的。'),
    ];
    expect((await office.ask(lin, { text: '上海的库存应该怎么办才好呢', steps })).text).toBe(answer);
    const choice = await cardSaying(office, /你想选哪一个/);
    const panel = await cardSaying(office, /^已完成/);
    expect(panel.text.split('\n').slice(1)).toEqual(['✓ 1. Step 1 of the plan', '○ 2. Step 2 of the plan']);

    expect((await platform.press(choice, wang, '提交', { picks: [1] })).whisper).toMatch(/只有提问的人/);
    expect((await platform.press(choice, lin, '提交')).whisper).toMatch(/请先/);
    const press = await platform.press(choice, lin, '提交', { picks: [0] });
    await press.replay();
    expect((await office.settled()).map(({ text }) => text)).toEqual([answer, '好的。']);
    expect(world.model.requests.filter(({ key }) => key === office.company.key).at(-1)?.prompt).toMatch(
      /from="小林".*\n选 1\n/,
    );
    expect((await untilSaying(choice, /✓ 1\. 立即补货\n小林 已选择/)).controls).toEqual({ buttons: [], selects: [] });
  });

  it.concurrent('shows a request as queued, in the panel that it later runs in', async () => {
    const office = await open('auto');
    const held = gate(say('First.'));
    await office.mention(office.lin, world.script(held.step));
    await held.reached;
    await office.mention(office.wang, world.script(shell('true'), say('Second.')));
    const queued = await cardSaying(office, /^Queued/);
    await office.mention(office.zhao, 'never mind');
    const dropped = await until('a second one', () =>
      office.cards().find((card) => card !== queued && card.text.startsWith('Queued')),
    );
    await office.platform.press(dropped, office.zhao, 'Stop');
    await untilSaying(dropped, /^Stopped/);
    held.open();
    expect((await office.settled()).map(({ text }) => text)).toEqual(['First.', 'Second.']);
    await untilSaying(queued, /^Done/);
  });

  it.concurrent('asks in words where its card is refused, and goes on editing through faults', async () => {
    const office = await open();
    office.app.fail('post', { error: office.platform.errors.form, when: () => office.app.count('post') === 2 });
    for (const error of [500, 429]) office.app.fail('edit', { error });
    await office.mention(office.lin, world.script(shell('printf ran'), repeatOutput));
    expect((await until('the question', () => office.posts()[0])).text).toMatch(
      /wants to run[^]*printf ran[^]*`!allow`/,
    );
    await office.say(office.lin, 'Allow');
    expect((await office.settled()).slice(1).map(({ text }) => text)).toEqual(['Allowed.', 'ran']);
    await cardSaying(office, /^Done/);
  });
});
