import { untilTidy } from '../support/memory.js';
import { sandboxesOf } from '../support/sandboxes.js';
import { until } from '../support/waiting.js';
import { inTurns, note, report, reportRatio } from './report.js';
import { Stage, turn } from './stage.js';

const [FEW, MANY] = [100, 1000];
const [ROOMS, EVENTS] = [10, 1000];
const IDLE_SECONDS = 20;
const COPIED = 'member workspace bot bot_revision conversation session turn message event payload usage_entry trail';

/** Gives every other tenant the rows of this one, under new ids. */
async function copyHistory({ installation }: Stage, tenantId: string) {
  for (const table of COPIED.split(' ')) {
    const columns = await installation.sql(
      `select quote_ident(column_name) as name, data_type as type from information_schema.columns
       where table_schema = 'public' and table_name = $1 and is_identity = 'NO' and is_generated = 'NEVER'`,
      [table],
    );
    const valueOf = ({ name, type }) =>
      name === 'tenant_id' ? 'other.id' : type === 'uuid' ? `md5(own.${name} || other.slug)::uuid` : `own.${name}`;
    await installation.sql(`set local session_replication_role = replica;
      insert into ${table} (${columns.map(({ name }) => name).join()}) select ${columns.map(valueOf).join()}
      from ${table} own join tenant other on other.id <> own.tenant_id where own.tenant_id = '${tenantId}' on conflict do nothing`);
  }
  await installation.sql('vacuum analyze');
}

/** One real tenant, with as much history as each of the others. */
async function populate(stage: Stage, tenants: number) {
  const { installation } = stage;
  const company = await stage.company();
  const bot = await company.lightBot();
  const count = async (table: string) => (await installation.sql(`select count(*)::int from ${table}`))[0].count;
  let last = await turn(company, bot, '0');
  for (let index = 1; (await count('event')) < EVENTS; index++) last = await turn(company, bot, `${index % ROOMS}`);
  await untilTidy(company);
  for (let index = 1; index < tenants; index++)
    await installation.operator.post('/operator/tenants', {
      slug: `firm-${index}`,
      name: 'Another Firm',
      ownerEmail: `owner@firm-${index}.example`,
    });
  await copyHistory(stage, company.id);
  note(`${tenants} tenants`, `${await count('conversation')} conversations, ${await count('event')} events`);
  const pages = [
    '/overview',
    '/conversations',
    '/usage',
    '/audit-trail',
    `/bots/${bot}/messages?room=0`,
    `/turns/${last.id}/events`,
  ];
  return {
    turn: () => turn(company, bot, '0'),
    ...Object.fromEntries(
      pages.map((path) => [`GET ${path.replace(bot, '{bot}').replace(last.id, '{id}')}`, () => company.get(path)]),
    ),
    'GET /operator/tenants': () => installation.operator.get('/operator/tenants?limit=50'),
  } as Record<string, () => Promise<unknown>>;
}

/** Two installations side by side. */
export async function measureScale() {
  const env = { WORKMATE_SANDBOX_IDLE_SECONDS: String(IDLE_SECONDS) };
  await using few = await Stage.open(undefined, env);
  await using many = await Stage.open(undefined, env);
  const [ofFew, ofMany] = [await populate(few, FEW), await populate(many, MANY)];
  for (const [name, work] of Object.entries(ofMany)) {
    const pace = { warmUp: 20, rounds: 80, pauseMs: name === 'turn' ? 80 : 5 };
    reportRatio(`${MANY} tenants against ${FEW}: ${name}`, ...(await inTurns(pace, work, ofFew[name])), 1.2);
  }
  const running = async () => (await sandboxesOf(many.installation)).length;
  await until('the sandbox to go', async () => (await running()) === 0, 3000 * IDLE_SECONDS).catch(() => undefined);
  const left = await running();
  report(`sandboxes of ${MANY} idle tenants`, `${left}`, '', '', '0', left === 0);
}
