import { say, sendFile, shell } from '../stand-ins/model/scripted-model.js';
import { Client } from '../support/client.js';
import type { Company } from '../support/company.js';
import { gate, until } from '../support/waiting.js';
import { useWorld } from '../support/world.js';

const world = useWorld('bubblewrap');

/** One of everything, under names that no other tenant has. Keyed by what stands before it in a route. */
async function furnish(company: Company): Promise<Record<string, string>> {
  const { slack } = world.platforms;
  const [bot, app] = [await company.lightBot(), slack.app()];
  const channel = await company.post(`/bots/${bot}/channels`, slack.credentials(app, 'webhook'));
  app.webhookUrl = channel.webhookUrl;
  app.fail('post', { error: slack.errors.notInRoom });
  await slack.say(slack.group('stock', app), slack.person('Lin'), '/help');
  const turn = await company.ask(
    bot,
    world.script(shell('echo changed | tee AGENTS.md docs/a.md'), sendFile('AGENTS.md'), say('Done.')),
  );
  const delivery = await until(
    'a failure',
    async () => (await company.get(`/bots/${bot}/deliveries?status=failed`)).items[0],
  );
  const { api, baseUrl, models } = (await company.get('/providers')).items[0];
  const spare = await company.post('/members', { email: `gone-${bot}@firm.example` });
  return {
    memory: (await company.post(`/bots/${bot}/memory`, { scope: 'bot', text: 'Cups are blue.' })).id,
    messages: (await company.outcomesIn(bot))[0].id,
    erasures: (await company.post(`/members/${spare.id}/erase`, { confirm: true })).id,
    bots: bot,
    workspaces: bot,
    turns: turn.id,
    channels: channel.id,
    rooms: (await company.get(`/bots/${bot}/rooms`)).items[0].id,
    deliveries: delivery.id,
    files: 'AGENTS.md',
    approvals: (await company.approvals()).at(-1).id,
    holds: (await company.holds(bot))[0].id,
    providers: (await company.post('/providers', { slug: `for-${bot}`, api, baseUrl, models, apiKey: 'sk-other' }))
      .slug,
    members: (await company.post('/members', { email: `${bot}@firm.example` })).id,
    tokens: (await company.post('/tokens', { name: 'Spare' })).id,
    tenants: company.id,
  };
}

describe('the schema', () => {
  /** Every other table is a tenant's. */
  const NOT_A_TENANTS = ['migration', 'replica'];
  const sql = (query: string, url?: string) => world.installation.sql(query, [], url);
  let tables: string[];
  let company: Company;
  let appUrl: string;

  beforeAll(async () => {
    company = await world.company();
    await Promise.all([furnish(company), world.company().then(furnish)]);
    const rows = await sql(`select relname from pg_class c join pg_namespace n on n.oid = relnamespace
      where relkind in ('r', 'p', 'v', 'm', 'f') and nspname not in ('pg_catalog', 'information_schema', 'bullmq')`);
    tables = rows.map(({ relname }) => relname).filter((name) => !NOT_A_TENANTS.includes(name));
    await sql(
      `create role probe login password 'probe' in role workmate_app; grant connect on database workmate to probe`,
    );
    appUrl = world.installation.postgres.url('probe', 'probe');
  });

  it('forces row-level security on every tenant table, with one policy for the apps', async () => {
    expect(tables).toEqual(expect.arrayContaining(['tenant', 'turn', 'usage_entry']));
    for (const table of tables) {
      const [found] = await sql(`select relrowsecurity and relforcerowsecurity as forced,
        array(select pg_get_expr(polqual, polrelid) || coalesce(pg_get_expr(polwithcheck, polrelid), '') from pg_policy
              where polrelid = c.oid and polroles <> array['workmate_lookup'::regrole::oid]) as policies
        from pg_class c where oid = '${table}'::regclass`);
      expect({ table, ...found }).toEqual({
        table,
        forced: true,
        policies: [`(${table === 'tenant' ? 'id' : 'tenant_id'} = current_tenant())`],
      });
    }
  });

  it('has the tenant in every foreign key, since their checks see past the policies', async () => {
    const keys = await sql(
      `select pg_get_constraintdef(oid) as definition from pg_constraint where contype = 'f' and connamespace = 'public'::regnamespace`,
    );
    expect(keys.length).toBeGreaterThan(20);
    expect(
      keys.filter(
        ({ definition }) => !/^FOREIGN KEY \(tenant_id\b.*REFERENCES (tenant\(id\)|\w+\(tenant_id,)/.test(definition),
      ),
    ).toEqual([]);
  });

  it("shows the apps' role nothing without a tenant, and only that tenant's rows with one", async () => {
    const asTenant = `${appUrl}?options=${encodeURIComponent(`-c app.tenant_id=${company.id}`)}`;
    for (const table of tables) {
      const own = await sql(`select from ${table} where ${table === 'tenant' ? 'id' : 'tenant_id'} = '${company.id}'`);
      expect([
        table,
        (await sql(`select from ${table}`, appUrl)).length,
        (await sql(`select from ${table}`, asTenant)).length,
      ]).toEqual([table, 0, own.length]);
    }
    const insert = `insert into workspace (tenant_id, id, slug) select id, gen_random_uuid(), 'planted' from tenant_ids(null, 9) as id where id <> '${company.id}'`;
    await expect(sql(insert, asTenant)).rejects.toThrow('row-level security');
  });

  it.each(['event', 'usage_entry', 'bot_revision'])('lets the apps only add to %s', async (table) => {
    await expect(sql(`delete from ${table}`, appUrl)).rejects.toThrow('permission denied');
    await expect(sql(`update ${table} set tenant_id = tenant_id`, appUrl)).rejects.toThrow('permission denied');
  });

  it('has look-ups across tenants that return only ids and belong to a role that cannot sign in', async () => {
    const owners =
      await sql(`select distinct rolname, rolcanlogin or rolsuper or rolbypassrls as powerful, prorettype::regtype::text as returns
      from pg_proc p join pg_roles r on r.oid = proowner where prosecdef and pronamespace = 'public'::regnamespace`);
    expect(owners).toEqual([{ rolname: 'workmate_lookup', powerful: false, returns: 'uuid' }]);
  });
});

describe('the routes in the OpenAPI document', () => {
  const PUBLIC = [
    'GET /healthz',
    'GET /readyz',
    'GET /invite/{code}',
    'POST /api/v1/invitations/accept',
    'POST /api/v1/webhooks/{id}',
  ];
  let routes: { name: string; method: string; path: string; operation }[];
  let own: Company;
  let stranger: Company;

  beforeAll(async () => {
    const { paths } = await new Client(world.installation, undefined).get('/openapi.json');
    routes = Object.entries<object>(paths).flatMap(([path, methods]) =>
      Object.entries(methods).map(([method, operation]) => ({
        name: `${method.toUpperCase()} ${path}`,
        method: method.toUpperCase(),
        path,
        operation,
      })),
    );
    [own, stranger] = [await world.company(), await world.company()];
  });

  /** Makes a valid request from the document's own examples. A new kind of id fails here until `furnish` has one. */
  function call(
    client: Client,
    { method, path, operation }: (typeof routes)[number],
    idOf: (kind: string) => string | undefined,
  ) {
    const filled = path.replace(/([\w-]+)\/\{\w+\}/g, (_, kind) => {
      if (!idOf(kind)) throw new Error(`Add "${kind}" to furnish(), for ${path}`);
      return `${kind}/${idOf(kind)}`;
    });
    const exampleOf = (schema) => schema?.example ?? schema?.examples?.[0];
    const query = operation.parameters
      .filter((parameter) => parameter.in === 'query' && parameter.required)
      .map(({ name, schema }) => [name, exampleOf(schema)]);
    let body = operation.requestBody && (exampleOf(operation.requestBody.content['application/json']?.schema) ?? {});
    // Credentials are checked with their platform, so no example would do.
    if (body && path.endsWith('/channels'))
      body = world.platforms.slack.credentials(world.platforms.slack.app(), 'webhook');
    return client.request(method, `/${filled}?${new URLSearchParams(query).toString()}`, body);
  }

  it('answer without a valid token only if they are listed here', async () => {
    const ids = await furnish(own);
    expect(routes.length).toBeGreaterThan(30);
    expect(
      routes
        .filter(({ operation }) => !operation.security)
        .map(({ name }) => name)
        .sort(),
    ).toEqual(PUBLIC.toSorted());
    for (const route of routes.filter(({ name }) => !PUBLIC.includes(name))) {
      const otherKind = route.path.includes('/operator/') ? own.token : world.installation.operator.token;
      for (const token of [undefined, 'wmt_wrong', otherKind, own.created.inviteUrl.split('/').at(-1)]) {
        const { status, type } = await call(new Client(world.installation, token), route, (kind) => ids[kind]);
        expect([route.name, status, type]).toEqual([route.name, 401, 'application/problem+json; charset=utf-8']);
      }
    }
  });

  it("answer 404 for another tenant's ids, where their owner succeeds", async () => {
    const theirs = await furnish(stranger);
    const withIds = routes.filter(
      ({ name, path }) => path.includes('{') && !PUBLIC.includes(name) && !path.includes('/operator/'),
    );
    expect(withIds.length).toBeGreaterThan(15);
    let ours = await furnish(own);
    for (const route of withIds) {
      const kinds = Array.from(route.path.matchAll(/([\w-]+)\/\{\w+\}/g), ([, kind]) => kind).filter(
        (kind) => kind !== 'files',
      );
      // Only a turn that is under way can be stopped.
      if (route.path.endsWith('/stop')) ours.turns = await own.send(ours.bots, world.script(gate(say('Never.')).step));
      // All of them foreign, then each one alone among the caller's own.
      for (const foreign of [kinds, ...kinds.map((kind) => [kind])]) {
        const { status } = await call(stranger, route, (kind) => (foreign.includes(kind) ? ours : theirs)[kind]);
        expect([route.name, foreign, status]).toEqual([route.name, foreign, 404]);
      }
      expect([route.name, (await call(own, route, (kind) => ours[kind])).status < 300]).toEqual([route.name, true]);
      if (
        ['DELETE', 'PUT'].includes(route.method) ||
        (route.method === 'POST' && /\/(release|stop|erase|revert|approvals\/.*)$/.test(route.path))
      )
        ours = await furnish(own);
    }
  });

  it("list nothing of another tenant's", async () => {
    const ours = Object.values(await furnish(own)).filter((id) => id !== 'AGENTS.md');
    const lists = routes.filter(
      ({ method, path }) => method === 'GET' && !path.includes('{') && !path.includes('/operator/'),
    );
    const answers = await Promise.all(lists.map((route) => call(stranger, route, () => undefined)));
    expect(answers.map(({ status }) => status)).toEqual(lists.map(() => 200));
    const seen = JSON.stringify(answers.map(({ body }) => body));
    expect(seen).toContain('olive@firm.example');
    expect(ours.filter((id) => seen.includes(id))).toEqual([]);
  });
});
