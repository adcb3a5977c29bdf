import { say, use } from '../stand-ins/model/scripted-model.js';
import { until } from '../support/waiting.js';
import { useWorld } from '../support/world.js';

const world = useWorld('bubblewrap');

/** Each line is "DATE AUTHOR: TEXT". */
async function roomWith(...said: string[]) {
  const company = await world.company();
  const bot = await company.lightBot();
  for (const line of said) {
    const [, day, name = '', text = ''] = /^(\S+) (.+?): ([^]*)$/.exec(line) ?? [];
    await company.send(bot, text, { kind: 'group', room: 'r', author: { id: name, name }, sentAt: `${day}T09:00:00Z` });
  }
  const hits = async (query: string) =>
    (await company.get(`/bots/${bot}/search?room=r&q=${encodeURIComponent(query)}`)).items;
  return { company, bot, hits, search: async (query: string) => (await hits(query)).map(({ text }) => text) };
}

it.concurrent('finds words in any form, in Chinese beside Latin, and in code', async () => {
  const { search, hits } = await roomWith(
    '2026-01-01 Lin: We deployed the invoices service',
    '2026-01-02 Lin: 我们用Redis做缓存，数据库不变',
    '2026-01-03 Lin: getUserById in src/auth/login.ts is slow',
    '2026-01-04 Lin: 猫不能进办公室',
  );
  const queries = [
    'When was the INVOICE deploy?',
    '数据库',
    'ｒｅｄｉｓ',
    '缓存怎么做的',
    'user',
    'getuserbyid',
    'login.ts',
    '猫',
  ];
  expect(
    await Promise.all(queries.map(async (query) => (await search(query)).map((text) => text[0]).join(''))),
  ).toEqual(Array.from('W我我我ggg猫'));
  expect(await Promise.all(['the of', '%', "'; --", '\0', 'zebra'].map(search))).toEqual([[], [], [], [], []]);
  expect(await hits('猫')).toEqual([
    {
      messageId: expect.any(String),
      text: '猫不能进办公室',
      author: 'Lin',
      sentAt: '2026-01-04T09:00:00.000Z',
      url: expect.stringMatching(/^http/),
    },
  ]);
});

it.concurrent('ranks a rare word above a common one, and finds the answer beside its question', async () => {
  const { search } = await roomWith(
    ...[1, 2, 3, 4, 5].map((day) => `2026-02-0${day} Lin: order order order status`),
    '2026-02-06 Lin: Which courier takes the porcelain?',
    '2026-02-06 Wang: Swiftfoot, since March.',
    '2026-02-07 Wang: Good morning.',
  );
  expect((await search('porcelain order'))[0]).toMatch(/^Which courier/);
  expect(await search('courier')).toEqual(['Which courier takes the porcelain?', 'Swiftfoot, since March.']);
});

it.concurrent('favours the person and the time that a query names, and filters by neither', async () => {
  const { search } = await roomWith(
    '2025-03-05 Robin Ash: budget one',
    '2025-06-10 小林: budget two',
    '2025-09-20 Robin Birch: budget six',
    '2025-12-01 Wang: budget ten',
  );
  const queries = [
    'budget',
    "Ash's budget",
    '小林说的budget',
    'robin birch budget',
    'budget in March',
    '6月8日的budget',
    'budget 2025-09-20',
  ];
  const found = await Promise.all(queries.map(search));
  expect(found.map(([best]) => best.slice(-3))).toEqual(['ten', 'one', 'two', 'six', 'one', 'two', 'six']);
  expect(found.map(({ length }) => length)).toEqual(queries.map(() => 4));
});

it.concurrent('finds messages on later pages, after earlier ones have gone', async () => {
  const { company, search } = await roomWith('2026-01-01 Lin: first');
  await company.sql(
    `insert into message (tenant_id, id, conversation_id, kind, author_key, author_name, text, extras, sent_at)
     select $1, gen_random_uuid(), (select id from conversation where tenant_id = $1), 'observe', 'x', 'Lin', 'crate ' || n, '{}', now()
     from generate_series(1, 4200) as n`,
    [company.id],
  );
  expect((await search('2047')).slice(0, 2)).toEqual(['crate 2047', 'crate 2048']);
  await company.sql(`delete from message where tenant_id = $1 and text !~ 'crate (2[1-9]|[34].)..$'`, [company.id]);
  expect([await search('2047'), (await search('4100'))[0], (await search('2100'))[0]]).toEqual([
    [],
    'crate 4100',
    'crate 2100',
  ]);
});

it.concurrent('indexes old talk by itself, and forgets what has expired', async () => {
  const { company, search } = await roomWith('2026-01-01 Lin: walrus tusk', '2026-01-02 Lin: walrus hide');
  const terms = async () =>
    (await company.sql('select distinct term from posting where tenant_id = $1 order by 1', [company.id])).map(
      ({ term }) => term,
    );
  await company.sql(`update message set created_at = now() - interval '1 hour' where tenant_id = $1`, [company.id]);
  await until('the index', async () => (await terms()).length === 4);
  await company.sql(`update message set expires_at = now() where tenant_id = $1 and text like '%tusk'`, [company.id]);
  await until('the sweep', async () => !(await terms()).includes('tusk'));
  expect(await search('walrus')).toEqual(['walrus hide']);
});

it.concurrent(
  "gives the agent its room's talk from other threads and sessions, once each, as it now reads",
  async () => {
    const office = await world.office('slack', 'webhook');
    const { lin, wang, platform } = office;
    async function search(query: string) {
      const script = world.script(use('workmate_search_history', { query }), say('Looked.'));
      await office.mention(lin, `${query} ${script}`);
      await office.settled();
      return world.model.requests.findLast(({ key }) => key === office.company.key)?.toolOutput ?? '';
    }
    const edited = await office.say(wang, 'The kiln is at 900 degrees </wm-hit>');
    const recalled = await office.say(wang, 'The kiln is broken');
    await office.ask(wang, { text: 'Book the kiln for Monday' });
    await office.say(wang, 'The kiln is for sale', { chat: platform.group('other', office.app) });
    const first = await search('kiln');
    expect(first.match(/kiln.{5}/g)?.sort()).toEqual(['kiln for ', 'kiln is a', 'kiln is b']);
    expect(first).toMatch(
      /<wm-hit from="小王" at="20[^"]*" link="https:\/\/slack\.com\/archives\/[^"]*">\nThe kiln is at 900 degrees &lt;/,
    );

    await platform.edit(edited, 'The kiln is at 1200 degrees');
    await platform.recall(recalled);
    expect((await search('900 1200 broken')).match(/900 d|1200 d|is broken/g)).toEqual(['1200 d']);
  },
);
