import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { Client } from '../support/client.js';
import type { Company } from '../support/company.js';
import { Furnishing, kindsIn, type Route, routesOf } from '../support/furnishing.js';
import { CALLERS, IN_CHARGE, MEMBERS, RIGHTS, USERS, VIEWERS } from '../support/rights.js';
import { useWorld } from '../support/world.js';

const world = useWorld('bubblewrap');
let routes: Route[];
let own: Furnishing;
let stranger: Furnishing;

beforeAll(async () => {
  routes = await routesOf(world);
  [own, stranger] = [new Furnishing(world, await world.company()), new Furnishing(world, await world.company())];
  await Promise.all([own.all(), stranger.all()]);
}, 120_000);

describe('the schema', () => {
  /** Every other table is a tenant's. */
  const NOT_A_TENANTS = [
    'migration',
    'replica',
    'installation',
    'operator',
    'operator_credential',
    'attempt',
    'deletion',
    'plan',
    'offered_provider',
    'invoicing',
  ];
  const sql = (query: string, url?: string) => world.installation.sql(query, [], url);
  let tables: string[];
  let company: Company;
  let appUrl: string;

  beforeAll(async () => {
    company = own.company;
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
      `select pg_get_constraintdef(oid) as definition from pg_constraint where contype = 'f' and connamespace = 'public'::regnamespace
       and conrelid <> 'operator_credential'::regclass`,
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

  it.each(['event', 'usage_entry', 'bot_revision', 'invoice', 'credit', 'trail', 'trail_link'])(
    'lets the apps only add to %s',
    async (table) => {
      await expect(sql(`delete from ${table}`, appUrl)).rejects.toThrow('permission denied');
      await expect(sql(`update ${table} set tenant_id = tenant_id`, appUrl)).rejects.toThrow('permission denied');
    },
  );

  it('has look-ups across tenants that return only ids and belong to a role that cannot sign in', async () => {
    const owners =
      await sql(`select distinct rolname, rolcanlogin or rolsuper or rolbypassrls as powerful, prorettype::regtype::text as returns
      from pg_proc p join pg_roles r on r.oid = proowner where prosecdef and pronamespace = 'public'::regnamespace
      and proname <> 'purge_tenant'`);
    expect(owners).toEqual([{ rolname: 'workmate_lookup', powerful: false, returns: 'uuid' }]);
  });
});

describe('the routes in the OpenAPI document', () => {
  const needsToken = ({ name }: Route) => typeof RIGHTS[name] !== 'string';
  const isOperators = ({ path }: Route) => path.includes('/operator/');

  it('are all in the table of rights', () => {
    expect(routes.map(({ name }) => name).sort()).toEqual(Object.keys(RIGHTS).sort());
  });

  it('answer without a valid token only if the table says so', async () => {
    expect(routes.filter((route) => !!route.operation.security !== needsToken(route))).toEqual([]);
    for (const route of routes.filter(needsToken)) {
      const otherKind = isOperators(route) ? own.company.token : world.installation.operator.token;
      for (const token of [undefined, 'wmt_wrong', otherKind, await own.id('invite')]) {
        const { status, type } = await own.call(new Client(world.installation, token), route);
        expect([route.name, status, type]).toEqual([route.name, 401, 'application/problem+json; charset=utf-8']);
      }
    }
  });

  it("answer 404 for another tenant's ids, where their owner succeeds", async () => {
    const withIds = routes.filter((route) => route.path.includes('{') && needsToken(route) && !isOperators(route));
    expect(withIds.length).toBeGreaterThan(60);
    for (const route of withIds) {
      const kinds = kindsIn(route).filter((kind) => !kind.endsWith('files'));
      // All of them foreign, then each one alone among the caller's own.
      for (const foreign of [kinds, ...kinds.map((kind) => [kind])]) {
        const ids = {};
        for (const kind of foreign) ids[kind] = await own.id(kind);
        const { status } = await stranger.call(stranger.company, route, { ids });
        expect([route.name, foreign, status]).toEqual([route.name, foreign, 404]);
      }
      const { status, body } = await own.call(own.company, route);
      expect([route.name, status < 300 || body]).toEqual([route.name, true]);
    }
  });

  it("list nothing of another tenant's", async () => {
    const ours = await own.all();
    const lists = routes.filter((route) => /^GET (?!\/session)[^{]*$/.test(route.name) && !isOperators(route));
    const answers = await Promise.all(lists.map((route) => stranger.call(stranger.company, route)));
    expect(answers.map(({ status }) => status)).toEqual(lists.map(() => 200));
    const seen = JSON.stringify(answers.map(({ body }) => body));
    expect(seen).toContain('olive@firm.example');
    expect(ours.filter((id) => seen.includes(id))).toEqual([]);
  });
});

describe('every role', () => {
  const clients: Record<string, Client> = {};
  const identityProvider = createServer((_request, response) =>
    response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify({ issuer: things.issuer })),
  );
  let things: Furnishing;
  let author: Client & { id: string };

  beforeAll(async () => {
    const company = await world.company();
    for (const caller of MEMBERS) clients[caller] = await company.member(caller.replace('other ', ''));
    Object.assign(clients, {
      operator: world.installation.operator,
      nobody: new Client(world.installation, undefined),
    });
    author = await company.member();
    things = new Furnishing(world, company, author, { maintainers: [(await clients.maintainer.get('/me')).id] });
    await once(identityProvider.listen(0, '127.0.0.1'), 'listening');
    things.issuer = `http://127.0.0.1:${(identityProvider.address() as AddressInfo).port}`;
  });
  afterAll(() => void identityProvider.close());

  const routeNamed = (wanted: string) => routes.find(({ name }) => name === wanted) as Route;
  const call = (caller: string, name: string) =>
    things.call(clients[caller], routeNamed(name), MEMBERS.includes(caller) ? { holder: clients[caller] } : {});
  const setList = async (members: string[] | 'all') =>
    things.company.patch(`/bots/${await things.id('bots')}`, { members });
  const rows = Object.entries(RIGHTS);

  async function removedMember() {
    const { id } = await things.company.member();
    await things.company.ok('DELETE', `/members/${id}`);
    return id;
  }

  /** A token of the wrong kind is not known at all. A member is refused, or not told that the thing exists. */
  async function expectRefused(callers: string[], name: string) {
    for (const caller of callers) {
      const { status, body } = await call(caller, name);
      const isKnown = MEMBERS.includes(caller) && !name.includes('/operator/');
      expect(`${caller}: ${status} ${body.code}`).toMatch(isKnown ? /: (403 forbidden|404 \w+_not_found)$/ : /: 401 /);
    }
  }

  it.each(rows.filter(([, allowed]) => Array.isArray(allowed)))('has its rights at %s', async (name, allowed) => {
    // The refused come first, so that those who follow prove that the very same request was a good one.
    await expectRefused(
      CALLERS.filter((caller) => !allowed.includes(caller)),
      name,
    );
    if (allowed === USERS || allowed === VIEWERS) {
      const left = allowed === VIEWERS ? [...IN_CHARGE, 'auditor'] : IN_CHARGE;
      await setList([author.id]);
      await expectRefused(
        MEMBERS.filter((caller) => !left.includes(caller)),
        name,
      ).finally(() => setList('all'));
    }
    for (const caller of allowed) {
      const { status, body } = await call(caller, name);
      expect([caller, status < 300 || body]).toEqual([caller, true]);
    }
  });

  it.each([
    ['/members', () => Promise.resolve(author.id), [...IN_CHARGE, 'other maintainer', 'auditor']],
    ['/audit-trail', () => removedMember(), ['owner', 'admin', 'auditor']],
    ['/bots', () => things.id('bots'), USERS],
    ['/workspaces', () => things.id('workspaces'), USERS],
    ['/conversations', () => things.id('conversations'), USERS],
    ['/approvals', () => things.id('approvals'), IN_CHARGE],
  ])("finds a colleague's things in %s only by right", async (path, idOf, allowed) => {
    const id = await idOf();
    const finders: string[] = [];
    for (const caller of MEMBERS)
      if (JSON.stringify(await clients[caller].get(`${path}?limit=1000`)).includes(id)) finders.push(caller);
    expect(finders).toEqual(allowed);
  });

  it.each(rows.filter(([, allowed]) => !Array.isArray(allowed)))('is treated alike at %s', async (name, kind) => {
    const { status, body } = await call('nobody', name);
    expect([status < 500, body.code === 'console_only']).toEqual([true, kind === 'console']);
    for (const caller of CALLERS) expect([caller, (await call(caller, name)).status]).toEqual([caller, status]);
  });
});
