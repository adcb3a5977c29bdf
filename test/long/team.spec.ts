import { say, sendFile, shell, use } from '../stand-ins/model/scripted-model.js';
import { buttonsOf, cardSaying } from '../support/cards.js';
import { answer, trailOf } from '../support/outside.js';
import { atRest, cast, delegate, hire, isResult, letTimePass, notesOf, type Part, SILENCE } from '../support/team.js';
import { gate, until } from '../support/waiting.js';
import { useWorld } from '../support/world.js';

const world = useWorld('bubblewrap', () => ({ WORKMATE_LEASE_SECONDS: '6' }));

const FIVE = ['Ada', 'Bo', 'Cy', 'Di', 'Ed'];
const handsTo =
  (bot: string): Part =>
  (_request, seen) =>
    isResult(seen) ? [SILENCE] : [delegate(bot, 'Count the cups.'), say(seen.outputs[0] ?? '')];
const causes = (turns) => turns.map(({ bot, cause, status }) => `${bot} ${cause} ${status}`);

async function team(names: string[], parts: Record<string, Part>, fields?: object) {
  const company = await world.company();
  await hire(company, names, fields);
  return { company, parts: cast(world.model, company, parts) };
}

it('a chief makes a colleague and delegates, the file arrives, and the next week it comes by itself', async () => {
  const bot = { slug: 'chief', name: 'Chief', runtime: 'opencode', isChief: true, remembers: false };
  const office = await world.office('slack', 'socket', { bot, settings: { replyIn: 'place', language: 'en' } });
  const { company, lin, platform } = office;
  lin.timeZone = 'Asia/Bangkok';
  const weekly = delegate('Stocky', 'Write the stock report.');
  cast(world.model, company, {
    Chief: (request, seen) =>
      isResult(seen)
        ? [SILENCE]
        : request.includes('Every week')
          ? [
              use('workmate_create_colleague', { name: 'Stocky', role: 'You report on the stock.' }),
              weekly,
              use('workmate_schedule', { task: 'Have Stocky write the stock report.', cron: '0 9 * * MON' }),
              say('Stocky is on it.'),
            ]
          : [weekly, SILENCE],
    Stocky: () => [
      shell('echo cups,48 >>deliverables/stock.csv'),
      sendFile('deliverables/stock.csv'),
      say('Here is the report.'),
    ],
  });
  await office.command(lin, '!help');
  await company.patch(`/members/${(await company.get('/members')).items.find(({ name }) => name === lin.name).id}`, {
    role: 'admin',
  });

  await office.mention(lin, 'Every week, I want a stock report.');
  const card = await cardSaying(office, /wants to create a colleague[^]*Stocky/);
  expect((await company.get('/bots')).items).toHaveLength(1);
  await platform.press(card, lin, buttonsOf(card)?.[0] ?? '');
  expect(causes(await atRest(company))).toEqual(['chief person done', 'stocky delegation done', 'chief result silent']);
  const files = () => office.posts().flatMap(({ file }) => file?.name ?? []);
  expect(files()).toEqual(['stock.csv']);
  expect(office.posts().map(({ text }) => text)).toEqual(
    expect.arrayContaining([
      expect.stringMatching(/Stocky[^]*Here is the report/),
      expect.stringMatching(/Asia\/Bangkok[^]*(Mon, .* 09:00 GMT\+7[^]*){3}/),
    ]),
  );
  expect(await trailOf(company, /team_changed/)).toMatchObject([
    { data: { act: 'create_colleague', subject: 'stocky' } },
    { data: { act: 'delegate' } },
  ]);

  const turns = await letTimePass(company, '7 days');
  expect(causes(turns.slice(3))).toEqual(['chief schedule silent', 'stocky delegation done', 'chief result silent']);
  expect(files()).toEqual(['stock.csv', 'stock.csv']);
  expect(await office.command(lin, '!tasks')).toMatch(/Chief[^]*Stocky[^]*Write the stock report[^]*Together: 0\.\d+/);

  for (const { id } of turns.slice(0, 2))
    expect(await company.replay(id)).toMatchObject({ matches: true, differences: [] });
  expect([
    (await atRest(company)).length,
    (await company.get('/schedules')).items.length,
    (await company.get('/bots')).items.length,
  ]).toEqual([6, 1, 2]);
});

describe('a delegation', () => {
  it('comes back once with its files, after all that it has delegated in turn, and shows as a tree', async () => {
    const { company } = await team(['Ada', 'Bo', 'Cy'], {
      Ada: (request, seen) =>
        isResult(seen)
          ? [say(/Bo says \d+/.exec(request)?.[0] ?? '')]
          : [delegate('Bo', 'Count.'), delegate('bo', 'Count.'), say('Asked.')],
      Bo: (request, seen) =>
        isResult(seen)
          ? [shell('echo 48 >a.txt'), sendFile('a.txt'), say(`Bo says ${/Cy says (\d+)/.exec(request)?.[1]}`)]
          : [delegate('cy', 'Count.'), say('Asking Cy.')],
      Cy: () => [say('Cy says 48')],
    });
    const { conversationId } = await company.get(`/turns/${(await company.ask('ada', 'How many?')).id}/record`);
    expect(causes(await atRest(company))).toEqual([
      'ada person done',
      'bo delegation done',
      'cy delegation done',
      'bo result done',
      'ada result done',
    ]);
    expect((await company.outcomesIn('ada')).map(({ text }) => text)).toEqual(['Asked.', 'Bo says 48']);
    const [file] = (await company.get(`/conversations/${conversationId}/messages`)).items.flatMap(
      ({ attachments }) => attachments,
    );
    expect(await company.get(`/conversations/${conversationId}/attachments/${file.id}`)).toBe('48\n');
    const [{ tasks, cost }] = (await company.get('/tasks')).items;
    expect([tasks.map(({ depth }) => depth), cost]).toEqual([[0, 1, 2, 3, 4], (await company.get('/usage')).cost]);
  });

  it('brings a failure back too', async () => {
    const { company } = await team(['Ada', 'Bo'], {
      Ada: (request, seen) => (isResult(seen) ? [say(request)] : handsTo('bo')(request, seen)),
      Bo: () => [{ status: 401 }],
    });
    await company.ask('ada', 'Go.');
    await atRest(company);
    expect((await company.outcomesIn('ada')).at(-1).text).toMatch(/from="Bo \(bot\)"[^]*The task failed/);
  });

  it("asks the requester's leave, keeps a direct chat's work private, and bills them", async () => {
    const { company } = await team(['Ada', 'Bo'], {
      Ada: handsTo('bo'),
      Bo: () => [shell('echo 48 >docs/a.md'), say('Written.')],
    });
    await company.patch('/bots/bo', { tier: 'manual' });
    const member = await company.member();
    await member.ask('ada', 'Go.', { holdWork: true });
    await until('the question', async () => (await member.approvals())[0]);
    await member.post('/bots/ada/messages', { room: 'main', text: 'allow' });
    const [, { id }] = await atRest(company);
    expect([await company.file('bo', 'docs/a.md'), (await company.request('GET', `/turns/${id}`)).status]).toEqual([
      undefined,
      404,
    ]);
    await member.post('/bots/ada/messages', { room: 'main', text: '/save' });
    expect(await company.file('bo', 'docs/a.md')).toBe('48\n');
    expect(
      await company.sql('select distinct member_id as id from usage_entry where tenant_id = $1', [company.id]),
    ).toEqual([{ id: member.id }]);
  });

  it('reaches no bot that the requester, or anyone in their group, could not reach directly', async () => {
    const { company, parts } = await team(['Ada', 'Bo'], { Ada: handsTo('bo') });
    const [insider, other] = [await company.member(), await company.member()];
    await company.patch('/bots/bo', { members: [insider.id], role: 'You keep the salaries.' });
    const refused = expect.stringMatching(/^No colleague that can be asked here is called "bo"/);
    expect((await other.ask('ada', 'Go.')).reply).toEqual(refused);
    expect((await insider.ask('ada', 'Go.', { kind: 'group', mentioned: true })).reply).toEqual(refused);
    expect((await insider.ask('ada', 'Go.')).reply).toMatch(/^Bo has the task/);
    await atRest(company);
    parts.Ada = (_request, { outputs }) => [use('workmate_list_colleagues', {}), say(outputs[0] ?? '')];
    expect([(await other.ask('ada', 'Who?')).reply, (await insider.ask('ada', 'Who?')).reply]).toEqual([
      '[]',
      expect.stringContaining('salaries'),
    ]);
  });

  it("from a restricted bot's group stays among those who may use that bot", async () => {
    const { company } = await team(['Ada', 'Bo'], { Ada: handsTo('bo') });
    const [insider, other] = [await company.member(), await company.member()];
    await company.patch('/bots/ada', { members: [insider.id] });
    await insider.ask('ada', 'Go.', { kind: 'group', mentioned: true });
    const [, { id }] = await atRest(company);
    expect([
      (await insider.request('GET', `/turns/${id}`)).status,
      (await other.request('GET', `/turns/${id}`)).status,
    ]).toEqual([200, 404]);
    expect([(await other.get('/conversations')).items, (await other.get('/tasks')).items]).toEqual([[], []]);
  });

  it.each(['/stop', 'the button of the first turn'])('ends with its whole chain on %s', async (how) => {
    const held = gate(say('Never.'));
    const { company } = await team(['Ada', 'Bo', 'Cy'], {
      Ada: handsTo('bo'),
      Bo: handsTo('cy'),
      Cy: () => [held.step],
    });
    const { id } = await company.ask('ada', 'Go.');
    await held.reached;
    if (how === '/stop') await company.post('/bots/ada/messages', { room: 'main', text: how });
    else await company.post(`/turns/${id}/stop`);
    expect(causes(await atRest(company))).toEqual([
      'ada person done',
      expect.stringMatching(/^bo delegation/),
      'cy delegation cancelled',
    ]);
    expect((await company.request('POST', `/turns/${id}/stop`)).body.code).toBe('turn_ended');
  });

  it("stops at the chain's sum, with one note", async () => {
    const { company } = await team(['Ada', 'Bo', 'Cy'], {
      Ada: () => [delegate('bo', 'Go.'), delegate('cy', 'Go.'), say('Asked.')],
    });
    await company.patch('/company/team-limits', { money: '0,01' });
    await company.ask('ada', 'Go.');
    expect(causes(await atRest(company)).filter((each) => !each.endsWith('delegation failed'))).toEqual([
      'ada person done',
    ]);
    expect(await notesOf(company)).toEqual([expect.stringMatching(/^The bots can spend 0\.01 among themselves/)]);
  });
});

it('a chief does only what its requester may, and has confirmed themselves', async () => {
  const acts = {
    create: use('workmate_create_colleague', { name: 'Cy', role: 'You count.' }),
    change: use('workmate_change_colleague', { bot: 'Bo', tier: 'manual' }),
    group: use('workmate_form_group', { name: 'Stock', bots: ['ada', 'bo'] }),
    retire: use('workmate_retire_colleague', { bot: 'bo' }),
  };
  const { company } = await team(
    ['Ada', 'Bo'],
    { Ada: (request, { outputs }) => [acts[/Please (\w+)/.exec(request)?.[1] ?? ''], say(outputs[0] ?? '')] },
    { isChief: true },
  );
  const [member, admin] = [await company.member(), await company.member('admin')];
  for (const act of Object.keys(acts))
    expect((await member.ask('ada', `Please ${act}`)).reply).toMatch(/^As member, you lack the right/);
  const confirm = async (act: string, by = admin, decision = 'allow') => {
    const id = await admin.send('ada', `Please ${act}`);
    await by.post(`/approvals/${(await until('the card', async () => (await by.approvals())[0])).id}`, { decision });
    return (await admin.outcome(id)).reply;
  };
  expect([await confirm('create', admin, 'deny'), await confirm('create', Object.assign(company))]).toEqual(
    Array(2).fill(expect.stringContaining('has not confirmed it')),
  );
  expect([
    await confirm('change'),
    (await answer(admin, await admin.send('ada', 'Please group'), 'allow')).turn.reply,
    await confirm('retire'),
  ]).toEqual(Array(3).fill(expect.stringMatching(/^Done/)));
  expect((await company.get('/bots')).items).toMatchObject([
    { slug: 'ada' },
    { slug: 'bo', tier: 'manual', isRetired: true },
  ]);
  expect((await member.post('/bots/bo/messages', { room: 'main', text: 'Hello' })).reply).toMatch(
    /^I have been retired/,
  );
  expect((await trailOf(company, /team_changed/)).map(({ data }) => data.act)).toEqual([
    'change_colleague',
    'form_group',
    'retire_colleague',
  ]);
});

describe('a group in the web chat', () => {
  async function group(names: string[], parts: Record<string, Part>) {
    const { company } = await team(names, parts);
    const { id } = await company.post('/groups', { name: 'Stock', bots: names });
    const speak = (text: string) => company.post(`/groups/${id}/messages`, { text });
    const heard = async () =>
      (await company.get(`/groups/${id}/messages`)).items
        .reverse()
        .map(({ authorName, text }) => `${authorName}: ${text}`);
    return { company, speak, heard };
  }

  it('has named bots answer, and else all in turn, each knowing what the others said', async () => {
    const { company, speak, heard } = await group(['Ada', 'Bo', 'Cy'], {
      Ada: () => [say('Cups: 48.')],
      Bo: (_request, { prompt }) => [prompt.includes('Cups: 48.') ? SILENCE : say('Bo here.')],
      Cy: (_request, { prompt }) => [say(prompt.includes('Cups: 48.') ? 'Then order 12.' : 'I heard nothing.')],
    });
    await speak('@Bo, are you there?');
    await atRest(company);
    await speak('What now?');
    await atRest(company);
    expect(await heard()).toEqual([
      'olive: @Bo, are you there?',
      'Bo: Bo here.',
      'olive: What now?',
      'Ada: Cups: 48.',
      'Cy: Then order 12.',
    ]);
  });

  it('cannot be formed of bots that are open to different people', async () => {
    const { company } = await team(['Ada', 'Bo'], {});
    await company.patch('/bots/bo', { members: [] });
    expect((await company.request('POST', '/groups', { name: 'Stock', bots: ['ada', 'bo'] })).body.code).toBe(
      'audiences_differ',
    );
  });

  it('ends thanks without end at the cap, or at a stop that needs no model', async () => {
    const held = gate(say('Never.'));
    let holds = false;
    const { company, speak } = await group(['Ada', 'Bo'], {
      Ada: () => [say('Thanks, @bo!')],
      Bo: () => [holds ? held.step : say('Thanks, @ada!')],
    });
    await speak('@ada, well done.');
    expect(causes(await atRest(company))).toEqual([
      'ada person done',
      'bo round done',
      'ada round done',
      'bo round done',
    ]);
    expect(await notesOf(company)).toEqual([expect.stringContaining('3 rounds without a person')]);

    holds = true;
    await speak('@ada, again.');
    await held.reached;
    const asked = world.model.requests.length;
    expect((await speak('/stop')).replies).toEqual([expect.stringMatching(/^Stopped/)]);
    expect([causes(await atRest(company)).slice(4), world.model.requests.length]).toEqual([
      ['ada person done', 'bo round cancelled'],
      asked,
    ]);
  });

  it('of five bots that always answer and always delegate stops within the limits, across a killed worker and a restart', async () => {
    const eager = (name: string): Part => {
      const others = FIVE.filter((other) => other !== name);
      return () => [
        ...others.map((other) => delegate(other, `From ${name}.`)),
        say(others.map((other) => `@${other}`).join(' ')),
      ];
    };
    const { company, speak } = await group(FIVE, Object.fromEntries(FIVE.map((name) => [name, eager(name)])));
    const ended = async (count: number) =>
      (await company.sql('select from turn where tenant_id = $1 and ended_at is not null', [company.id])).length >=
      count;
    await speak('Everyone, go.');
    await until('some turns', () => ended(3));
    await world.installation.kill('worker');
    await until('more turns', () => ended(10));
    await world.installation.stop();
    await world.installation.start();

    const turns = await atRest(company);
    const [{ tasks }, ...others] = (await company.get('/tasks')).items;
    expect([turns.length > 20, turns.length <= 30, tasks.length, others]).toEqual([true, true, turns.length, []]);
    const handedOut = Object.values(
      Object.groupBy<string, { parentId: string }>(
        tasks.filter(({ cause }) => cause === 'delegation'),
        ({ parentId }) => parentId,
      ),
    );
    expect(Math.max(...handedOut.map((each) => each?.length ?? 0))).toBe(3);
    expect(await notesOf(company)).toHaveLength(1);
  });
});

it.each([
  ['feishu', 'webhook'],
  ['slack', 'socket'],
  ['discord', 'socket'],
] as const)(
  'bots in a room of %s speak in turn and hear each other once, and another vendor starts nothing',
  async (name, transport) => {
    const office = await world.office(name, transport, {
      bot: { slug: 'ada', remembers: false },
      settings: { language: 'en' },
    });
    const { company, platform, group, lin } = office;
    const app = platform.app('bo');
    await hire(company, ['Bo']);
    group.apps.push(app);
    const channel = await company.post('/bots/bo/channels', platform.credentials(app, transport));
    app.webhookUrl = channel.webhookUrl;
    await until(
      'the second bot',
      async () =>
        (
          await company.sql(
            'select from channel where id = $1 and holder is not null and gap_since is null and (is_connected or $2)',
            [channel.id, transport === 'webhook'],
          )
        ).length,
    );
    const counting =
      (me: string): Part =>
      (request, { prompt }) => [
        say(request.includes('Ask Bo') ? 'Over to @Bo.' : `${me} saw ${prompt.match(/ saw \d|Over to/g)?.length ?? 0}`),
      ];
    cast(world.model, company, { Ada: counting('Ada'), Bo: counting('Bo') });
    const said = () =>
      group.messages
        .filter(({ author, controls }) => (author === app || author === office.app) && !controls)
        .map(({ text }) => text);

    await office.say(lin, 'Both of you.', { mention: [office.app, app] });
    await until('both answers', () => said().length === 2);
    expect(said().map((text) => text.at(-1))).toEqual(['0', '1']);

    await office.say(platform.person('Vendor', { isBot: true }), 'Hello @Ada @Bo', { mention: [office.app, app] });
    await office.mention(lin, 'Ask Bo.');
    await until('the round', () => said().length === 4);
    expect(causes(await atRest(company)).slice(2)).toEqual(['ada person done', 'bo round done']);
  },
);
