import { join } from 'node:path';
import { say, shell, use } from '../stand-ins/model/scripted-model.js';
import { json } from '../stand-ins/model/utility.js';
import { useBrowser, type Visitor } from '../support/browser.js';
import type { Company } from '../support/company.js';
import { notingFacts, untilTidy } from '../support/memory.js';
import { Office } from '../support/office.js';
import { until } from '../support/waiting.js';
import { useWorld } from '../support/world.js';

const world = useWorld('bubblewrap');
const arrive = useBrowser(() => world.installation);

const PHONE = { viewport: { width: 390, height: 800 }, hasTouch: true, isMobile: true };
const LOOKS = {
  'en-light': { locale: 'en-US', colorScheme: 'light' },
  'zh-dark': { locale: 'zh-CN', colorScheme: 'dark' },
  'zh-phone': { locale: 'zh-CN', colorScheme: 'light', ...PHONE },
  'en-phone': { locale: 'en-US', colorScheme: 'dark', ...PHONE },
} as const;

const COMPANY_PAGES =
  '/ /chat /conversations /bots /team /team/tasks /team/groups /team/schedules /team/hooks /workspaces /memory /members /providers /deliveries /audit /data /settings /account'.split(
    ' ',
  );
const BOT_PAGES = ['', '/channels', '/rooms', '/memory', '/improvement', '/revisions', '/network'].map(
  (tab) => `/bots/ada${tab}`,
);

const STOCK = 'item,in_stock,weekly_sales\nTeapot,12,30\nCup,400,55\nSaucer,20,48\nTray,90,10\n';
const ANSWER = `Two items run out within two weeks:

| Item | In stock | Two weeks' sales | Order |
| --- | --- | --- | --- |
| Teapot | 12 | 60 | **48** |
| Saucer | 20 | 96 | **76** |

The plan is in \`deliverables/restock.md\`.`;

/** A company in which everything has happened once. Resolves with the pages of its things. */
async function furnish(company: Company) {
  const { model, platforms } = world;
  const office = await Office.open(platforms.slack, model, company, 'socket', {
    bot: { slug: 'ada', role: 'You keep the stock, and plan what to order.' },
    settings: { replyIn: 'place' },
  });
  await company.lightBot({ slug: 'bo', name: 'Bo', role: 'You answer questions about the handbook.', tier: 'manual' });
  await company.lightBot({ slug: 'cy', name: 'Cy', role: 'You draft letters to suppliers.' });
  await company.putFile('ada', 'knowledge/stock.csv', STOCK);
  for (const [name, role] of [
    ['Maya Example', 'admin'],
    ['Noor Example', 'maintainer'],
  ])
    await company.post('/members', { email: `${role}@firm.example`, name, role });
  const jobs = model.jobsFor(company.key, { review: notingFacts });
  await office.say(office.wang, '下周三盘点，茶壶快卖完了。');
  await office.ask(office.lin, { text: 'Fact bot: We count stock on Fridays.', steps: [say('好的，我记下了。')] });
  office.app.fail('post', { error: platforms.slack.errors.notInRoom });
  await office.mention(office.lin, '!help');
  await until('a failure', async () => (await office.deliveries('status=failed'))[0]);

  const plan = use('plan', {
    entries: ['Read the stock', 'Write the plan'].map((content) => ({ content, status: 'completed' })),
  });
  const steps = [
    plan,
    shell('cat knowledge/stock.csv'),
    shell(String.raw`printf '# Restock plan\n\n- Teapot: 48\n- Saucer: 76\n' >deliverables/restock.md`),
    say(ANSWER),
  ];
  model.fallback = () => steps.shift() ?? say('Done.');
  const quote = 'I always want two weeks of cover.';
  await untilTidy(company);
  jobs.review = () =>
    json({ changes: [{ action: 'add', scope: 'person', text: 'Wants two weeks of cover in a restock plan.', quote }] });
  const turn = await company.ask('ada', `What should we reorder? ${quote}`, { room: 'workmate-web', holdWork: true });
  await untilTidy(company);
  jobs.review = notingFacts;
  await company.ask(
    'ada',
    model.script(shell('echo "Round orders up to full boxes." >>AGENTS.md'), say('I have proposed that.')),
  );
  await company.ask('cy', model.script({ status: 401 }));
  await company.ask('bo', model.script(shell('pip download pandas'), say('Done.')), {
    room: 'workmate-web',
    holdWork: true,
  });
  await company.patch('/bots/ada', { tier: 'allowlist' });
  await company.post('/integrations', { slug: 'crm', kind: 'http', url: world.installation.url, auth: 'none' });

  const [entry] = (await company.get('/me/memory')).items;
  const [commit] = (await company.get('/workspaces/ada/commits')).items;
  const group = `/conversations/${(await office.rooms())[0].id}`;
  return [
    ...BOT_PAGES,
    '/billing',
    '/billing/budgets',
    '/storage',
    ...['', '/crm'].map((slug) => `/integrations${slug}`),
    ...['ada', 'bo'].map((bot) => `/chat/${bot}`),
    ...['', '/turns', '/sessions'].map((tab) => group + tab),
    `/turns/${turn.id}`,
    `/messages/${entry.sources[0].messageId}#${new URLSearchParams({ quote }).toString()}`,
    ...[
      'files',
      'file?path=AGENTS.md',
      'file?path=knowledge/stock.csv',
      'edit?path=AGENTS.md',
      'history',
      `history/${commit.id}`,
      'pending',
    ].map((tab) => `/workspaces/ada/${tab}`),
  ];
}

/** With SCREENSHOTS set to a folder, each page is also saved there. */
async function tour(visitor: Visitor, name: string, paths: string[]) {
  const barriers: string[] = [];
  for (const [place, path] of paths.entries()) {
    await visitor.open(path);
    barriers.push(...(await visitor.barriers()));
    if (
      (await visitor.page
        .getByRole('button', { name: /^(Try again|重试)$/, exact: true })
        .and(visitor.page.locator(':not([role=cell] *)'))
        .count()) > 0
    )
      barriers.push(`${path} failed`);
    if (process.env.SCREENSHOTS)
      await visitor.page.screenshot({
        path: join(process.env.SCREENSHOTS, `${name}-${String(place).padStart(2, '0')}.png`),
      });
  }
  return barriers;
}

describe('every page', () => {
  let full: Company;
  let things: string[];
  beforeAll(async () => {
    full = await world.company({ name: 'Example Teahouse' });
    things = await furnish(full);
  });

  it.each(Object.entries(LOOKS))('of a busy company has no barrier: %s', async (look, options) => {
    const visitor = await (await arrive(options)).signInAs(full);
    expect(await tour(visitor, `full-${look}`, [...COMPANY_PAGES, ...things])).toEqual([]);
  });

  it.each(Object.entries(LOOKS).slice(0, 2))(
    'before and after signing in to a new company has none: %s',
    async (look, options) => {
      const { installation } = world;
      const visitor = await arrive(options);
      const company = await world.company();
      const { inviteUrl } = await company.post('/members', { email: 'sam@firm.example' });
      await installation.operator.patch('/operator/settings', { allowsSignUp: true });
      const barriers = await tour(visitor, `door-${look}`, [
        '/sign-in',
        '/sign-up',
        '/reset',
        new URL(inviteUrl).pathname,
        `/start${new URL((await installation.operator.post('/operator/links')).url).hash}`,
      ]);
      const inputs = visitor.page.locator('input:not([type=checkbox])');
      for (const [place, value] of ['Olive', `${look}@firm.example`, 'a long enough password'].entries())
        await inputs.nth(place).fill(value);
      await visitor.page.getByRole('checkbox').check();
      await inputs.nth(3).fill('New Firm');
      await visitor.page.keyboard.press('Enter');
      await visitor.page.waitForURL(/\/setup/);
      barriers.push(
        ...(await tour(visitor, `empty-${look}`, [
          ...COMPANY_PAGES,
          '/setup/company',
          '/setup/model',
          '/members/import',
          '/integrations',
          '/terminal',
          '/billing',
          '/billing/budgets',
          '/billing/invoices',
          '/operator',
          '/plans',
          '/revenue',
          '/nowhere',
        ])),
      );

      await company.lightBot({ slug: 'ada' });
      await visitor.signInAs(company);
      barriers.push(
        ...(await tour(visitor, `new-${look}`, [
          '/setup/bot',
          '/setup/budget',
          '/setup/chat',
          '/setup/channel',
          ...BOT_PAGES.slice(2),
          '/workspaces/ada/pending',
          '/workspaces/ada/edit?path=docs/',
        ])),
      );
      expect(barriers).toEqual([]);
    },
  );
});
