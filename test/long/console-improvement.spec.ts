import { say, shell } from '../stand-ins/model/scripted-model.js';
import { json } from '../stand-ins/model/utility.js';
import { useBrowser } from '../support/browser.js';
import { useWorld } from '../support/world.js';

const world = useWorld('bubblewrap');
const arrive = useBrowser(() => world.installation);

const FIX = 'Give weights in kilograms.';
const weightIn = (raw: string) => (raw.includes(FIX) ? '2 kg' : '4.4 lb');
const weigh = ({ raw, toolOutput }) =>
  toolOutput
    ? say(`A teapot weighs ${weightIn(raw)}.`)
    : shell(`echo 'Teapot: ${weightIn(raw)}' | tee docs/weights.md`);

async function maintaining() {
  const company = await world.company();
  const bot = await company.lightBot({ slug: 'ada', name: 'Ada', remembers: false });
  const ask = (room: string, step) =>
    company.ask(bot, `What does a teapot weigh? ${world.script(step)}`, { kind: 'group', mentioned: true, room });
  return { company, bot, ask, visitor: await (await arrive()).signInAs(company) };
}

it('steps through a turn, replays it both ways, and keeps it as a check', async () => {
  const { company, bot, ask, visitor } = await maintaining();
  const { id } = await ask('stock', weigh);
  await company.patch(`/bots/${bot}`, { role: FIX });

  await visitor.open(`/turns/${id}`);
  await visitor.page.getByText('Step by step').click();
  await visitor.see(/^1 \/ \d+/);
  await visitor.press('Next');
  await visitor.see(/^2 \/ \d+/);
  expect(await visitor.barriers('improvement-player')).toEqual([]);

  await visitor.press('Replay exactly');
  await visitor.see('Matches');
  await visitor.follow(/Its turn/);
  await visitor.press('Try another revision');
  await visitor.press('Replay');
  await visitor.see('A teapot weighs 2 kg.');
  await visitor.see('A teapot weighs 4.4 lb.');
  expect(await visitor.barriers('improvement-beside')).toEqual([]);

  await visitor.follow(/Its turn/);
  await visitor.press('Save as a check');
  await visitor.fill({ Name: 'Writes the weights down', Path: '../weights.md' });
  await visitor.press('Save');
  expect(await visitor.complaintAt('Path')).toMatch(/\.\./);
  await visitor.fill({ Path: 'docs/weights.md' });
  expect(await visitor.barriers('improvement-check')).toEqual([]);
  await visitor.press('Save');
  await visitor.see('under Improvement');
  await visitor.open(`/bots/${bot}/improvement`);
  await visitor.press('Run all');
  await visitor.see('Passed');
});

it('takes a bot from a budget to a proposal, a new revision, and back', async () => {
  const { company, bot, ask, visitor } = await maintaining();
  await company.ok('PUT', `/turns/${(await ask('stock', weigh)).id}/feedback`, { rating: 'down' });
  for (const room of ['hall', 'shop']) await ask(room, say('Hello.'));
  const edit = { kind: 'role', replace: FIX };
  const proposal = { title: 'Use kilograms', why: 'People here dislike pounds.', turns: [1], edit };
  world.model.jobsFor(company.key, {
    reflect: () => json({ proposals: [proposal] }),
    compare: ({ first, second }) =>
      json({ better: first.reply === second.reply ? 'neither' : first.reply.includes('kg') ? 'first' : 'second' }),
  });

  await visitor.open(`/bots/${bot}/improvement`);
  await visitor.fill({ 'Budget for a month': '20' });
  await visitor.press('Save');
  await visitor.press('Reflect now');
  await visitor.see('Waits for you');
  expect(await visitor.barriers('improvement-proposal')).toEqual([]);
  await visitor.follow('A turn that prompted it');
  await visitor.see('Under the proposal');
  await visitor.see('A teapot weighs 2 kg.');
  await visitor.page.goBack();
  await visitor.press('Put it live');
  await visitor.see('Live, as a new revision.');
  expect((await company.get(`/bots/${bot}`)).role).toContain(FIX);

  await visitor.open(`/bots/${bot}/revisions`);
  await visitor.see('0 up, 1 down');
  expect(await visitor.barriers('improvement-revisions')).toEqual([]);
  await visitor.press('View');
  await visitor.press('Roll back to this');
  await visitor.see('Revision 3 (current)');
  expect((await company.get(`/bots/${bot}`)).role).not.toContain(FIX);
});
