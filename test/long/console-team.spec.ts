import { say, use } from '../stand-ins/model/scripted-model.js';
import { useBrowser } from '../support/browser.js';
import { cast, delegate, hire, isResult, letTimePass, SILENCE } from '../support/team.js';
import { useWorld } from '../support/world.js';

const world = useWorld('bubblewrap');
const arrive = useBrowser(() => world.installation);

async function withTeam(parts: Parameters<typeof cast>[2]) {
  const company = await world.company();
  await hire(company, ['Ada', 'Bo']);
  cast(world.model, company, parts);
  return { company, visitor: await (await arrive({ timezoneId: 'Asia/Bangkok' })).signInAs(company) };
}

it('sets a goal, shows its progress, takes the answer, and closes it', async () => {
  const progress = use('workmate_record_progress', { summary: 'Teapots and saucers are low.', figure: '2 items low' });
  const { company, visitor } = await withTeam({
    Ada: () => [progress, use('workmate_ask_owner', { question: 'May I order 48 teapots?' }), SILENCE],
  });
  await visitor.follow('Team');
  await visitor.press('New goal');
  await visitor.fill({
    Outcome: 'Nothing runs out',
    'How one can tell': 'Items with under a week of cover',
    Budget: '20',
    'Quiet from': '',
    'Quiet until': '',
  });
  await visitor.press('Save');
  expect(await visitor.complaintAt('Deadline')).toMatch(/a day such as/i);
  await visitor.fill({ Deadline: '2099-06-30' });
  expect(await visitor.barriers('team-goal-form')).toEqual([]);
  await visitor.press('Save');
  await visitor.see('Under way');

  await letTimePass(company, '4 days');
  await visitor.open('/team');
  await visitor.see('2 items low');
  expect(await visitor.barriers('team-goals')).toEqual([]);
  await visitor.fill({ 'Your answer': 'Yes.' });
  await visitor.press('Answer');
  await visitor.act('Nothing runs out', 'Close it');
  await visitor.press('Close it');
  await visitor.see('Closed');
});

it("makes a schedule in the browser's zone, and a hook", async () => {
  const { company, visitor } = await withTeam({});
  await visitor.open('/team/schedules');
  await visitor.press('New schedule');
  await visitor.fill({ 'What it is asked': 'Report what is low.', At: '08:30' });
  await visitor.press('Save');
  await visitor.see('Every Monday 08:30 (Asia/Bangkok)');
  expect((await company.get('/schedules')).items[0].next[0]).toMatch(/T01:30/);
  expect(await visitor.barriers('team-schedules')).toEqual([]);

  await visitor.follow('Hooks');
  await visitor.press('New hook');
  await visitor.fill({ Name: 'New order', 'What it is to do with each payload': 'Check the stock.' });
  await visitor.press('Save');
  await visitor.see('It is shown only now');
  expect(await visitor.barriers('team-hook')).toEqual([]);
});

it('forms a group and talks in it, and lets a delegated turn ask in the chat', async () => {
  const { company, visitor } = await withTeam({
    Ada: (request, seen) =>
      isResult(seen)
        ? [SILENCE]
        : request.includes('Have Bo')
          ? [delegate('bo', 'Count the cups.'), say('I have asked Bo.')]
          : [say('We have **12** teapots.')],
    Bo: (request) =>
      request.includes('Count')
        ? [use('bash', { command: 'echo 400 >docs/cups.md' }), say('There are **400** cups.')]
        : [say('Then I would order 48.')],
  });
  await visitor.open('/team/groups');
  await visitor.press('New group');
  await visitor.fill({ Name: 'Purchasing' });
  for (const name of ['Ada', 'Bo']) await visitor.page.getByRole('checkbox', { name }).check();
  await visitor.press('Save');
  await visitor.follow('Purchasing');
  await visitor.fill({ Message: 'Do we need teapots?' });
  await visitor.press('Send');
  await visitor.see('Then I would order 48.');
  expect(await visitor.barriers('team-group')).toEqual([]);

  await company.patch('/bots/bo', { tier: 'manual' });
  await visitor.open('/chat/ada');
  await visitor.write('Have Bo count.');
  await visitor.press('Allow');
  await visitor.see('There are 400 cups.');
  expect(await visitor.barriers('team-chat')).toEqual([]);
  await visitor.press('Save to the workspace');
  await visitor.open('/team/tasks');
  await visitor.see('takes the result');
  expect([await visitor.barriers('team-tasks'), await company.file('bo', 'docs/cups.md')]).toEqual([[], '400\n']);
});
