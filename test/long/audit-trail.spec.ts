import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import type { Client } from '../support/client.js';
import { Company } from '../support/company.js';
import { Furnishing, routesOf } from '../support/furnishing.js';
import { Installation } from '../support/installation.js';
import { checkOutRelease } from '../support/release.js';
import { RIGHTS } from '../support/rights.js';
import { asApps } from '../support/schema.js';
import { run, WORKMATE } from '../support/terminal.js';
import { until } from '../support/waiting.js';
import { useWorld } from '../support/world.js';

const world = useWorld('bubblewrap');
const sql = (query: string, values?: unknown[]) => world.installation.sql(query, values);
const workmate = (client: Client, ...args: string[]) =>
  run([...WORKMATE, ...args], { WORKMATE_URL: world.installation.url, WORKMATE_TOKEN: client.token }).ended;
const verdictOf = (client: Client) => client.get('/audit-trail/verification');

/** With five entries, whose head has been noted. */
async function witnessed() {
  const company = await world.company();
  for (const name of ['a', 'b', 'c']) await company.post('/tokens', { name });
  await until('the head', () =>
    world.installation.logs.some(({ tenantId, position }) => tenantId === company.id && position === 5),
  );
  return company;
}

it('keeps one chain under concurrent writers', async () => {
  const company = await world.company();
  await Promise.all(
    Array.from({ length: 40 }, (_, n) =>
      n % 2 ? company.post('/tokens', { name: 'T' }) : company.post('/members', { email: `p${n}@firm.example` }),
    ),
  );
  expect(await verdictOf(company)).toMatchObject({ intact: true, entries: 42, head: { position: 42 } });
});

it.each([
  `data = '{}'`,
  `at = at + interval '1 microsecond'`,
  'actor_id = null',
  `action = 'signed_in'`,
  'member_id = null',
])('detects a row with %s', async (change) => {
  const company = await world.company();
  await company.post('/tokens', { name: 'T' });
  await sql(
    `update trail set ${change} where id = (select entry_id from trail_link where tenant_id = $1 and position = 3)`,
    [company.id],
  );
  expect(await verdictOf(company)).toMatchObject({ intact: false, faults: [{ code: 'changed', position: 3 }] });
  expect(await workmate(company, 'audit', 'verify')).toMatchObject({
    code: 1,
    out: expect.stringContaining('Entry 3'),
  });
});

it('detects a cut-off end, also once new entries have taken its place', async () => {
  const company = await witnessed();
  await sql(
    `with cut as (delete from trail_link where tenant_id = $1 and position > 3 returning entry_id)
     delete from trail where id in (select entry_id from cut)`,
    [company.id],
  );
  expect((await verdictOf(company)).faults).toMatchObject([{ code: 'cut_off', position: 4 }]);
  for (const name of ['d', 'e', 'f']) await company.post('/tokens', { name });
  await until('the alarm', () =>
    world.installation.logs.some(({ tenantId, msg }) => tenantId === company.id && msg.includes('has lost the head')),
  );
  expect((await verdictOf(company)).faults).toMatchObject([{ code: 'rewritten', position: 5 }]);
});

it('lets the apps only add to it', async () => {
  const { id } = await world.company();
  for (const query of [
    'delete from trail',
    `update trail set data = '{}'`,
    'delete from trail_link',
    `update trail_link set hash = ''`,
    'truncate trail cascade',
    'select purge_tenant()',
  ])
    await expect(asApps(world.installation, id, query)).rejects.toThrow('permission denied');
});

it('exports more than a page, as a file that can be verified and as CSV without formulas', async () => {
  const company = await world.company();
  await company.post('/members', { email: 'sam@firm.example', name: '=1+1' });
  await sql(
    `insert into trail (tenant_id, id, action, data) select $1, gen_random_uuid(), 'signed_in', '{"way": "茶\\n"}' from generate_series(1, 2500)`,
    [company.id],
  );
  const [jsonl, csv] = ['trail.jsonl', 'trail.csv'].map((name) => join(world.installation.folder, name));
  for (const file of [jsonl, csv]) expect((await workmate(company, 'audit', 'export', file)).code).toBe(0);
  const { code, out } = await workmate(company, 'audit', 'verify', jsonl);
  expect([code, out]).toEqual([0, expect.stringContaining('intact: 2504 entries')]);
  const head = out.trim().split(' ').at(-1) ?? '';
  expect((await workmate(company, 'audit', 'verify', '--head', head)).code).toBe(0);
  expect((await workmate(company, 'audit', 'verify', '--head', head.replace('2504', '2503'))).code).toBe(1);
  const rows = parse<Record<string, string>>(readFileSync(csv), { bom: true, columns: true });
  expect([rows.length, rows[0].actorName, rows[2].memberName, rows.at(-1)?.action]).toEqual([
    2505,
    'Operator',
    "'=1+1",
    'trail_exported',
  ]);
});

it("records every route that changes something, and a group's reading, without a secret", async () => {
  const TALK = /messages(\/with-files|\/expected)?$|\/(stop|feedback|replays|check-runs|answer)$/;
  const OF_NO_TENANT = /^\w+ \/operator\/(?!tenants\/\{\w+\}(?!\/deletion))/;
  const company = await world.company();
  const owner = await company.member('owner');
  const things = new Furnishing(world, company);
  const provider = createServer((_request, response) =>
    response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify({ issuer: things.issuer })),
  );
  await once(provider.listen(0, '127.0.0.1').unref(), 'listening');
  things.issuer = `http://127.0.0.1:${(provider.address() as AddressInfo).port}`;
  const all = await routesOf(world);
  const routes = all.filter(
    ({ name, method }) =>
      method !== 'GET' && Array.isArray(RIGHTS[name]) && !TALK.test(name) && !OF_NO_TENANT.test(name),
  );
  expect(routes.length).toBeGreaterThan(45);

  // The first is for a turn's own requester. The others record nothing where nothing differs.
  const changes = {
    'PUT /turns/{id}/sharing': async () => {
      const { id } = await owner.ask(await things.id('bots'), 'Hello');
      return owner.request('PUT', `/turns/${id}/sharing`, { isShared: true });
    },
    'PATCH /members/{id}': async () =>
      owner.request('PATCH', `/members/${await things.id('members')}`, { role: 'auditor' }),
    'PATCH /bots/{bot}/egress': async () =>
      owner.request('PATCH', `/bots/${await things.id('bots')}/egress`, { others: 'deny' }),
    'PATCH /integrations/{integration}': async () =>
      owner.request('PATCH', `/integrations/${await things.id('integrations')}`, { policy: 'deny' }),
  };
  const unrecorded: string[] = [];
  for (const route of routes) {
    const isOperators = route.name.includes('/operator/');
    const client = isOperators ? world.installation.operator : owner;
    const tenantId = isOperators ? await things.id('tenants') : company.id;
    // Only the owner's own requests count, and not those that furnish what the route needs.
    const count = async () =>
      (
        await sql('select from trail where tenant_id = $1 and actor_id is not distinct from $2', [
          tenantId,
          isOperators ? null : owner.id,
        ])
      ).length;
    if (route.name.includes('/me/memory')) await things.id('own memory', owner);
    if (route.name === 'DELETE /tokens/{id}') await things.id('tokens', owner);
    for (const kind of ['schedules', 'goals']) if (route.name.includes(`/${kind}/`)) await things.id(kind, owner);
    const [change, before] = [changes[route.name], await count()];
    const { status, body } = await (change ? change() : things.call(client, route, { holder: owner }));
    expect([route.name, status < 300 || body]).toEqual([route.name, true]);
    if ((await count()) === before) unrecorded.push(route.name);
  }
  expect(unrecorded).toEqual([]);

  const reader = await company.member('admin');
  const room = await things.id('rooms');
  await reader.get(`/conversations/${room}/messages`);
  await reader.get(`/bots/${await things.id('bots')}/rooms/${room}/messages`);
  expect((await owner.get(`/audit-trail?action=transcript_read&actorId=${reader.id}`)).items).toMatchObject([
    { data: { conversationId: room } },
  ]);
  const { body: trail } = await owner.request('GET', '/audit-trail/export');
  expect([trail.includes(company.key), /xoxb-|wm[til]_/.test(trail), (await verdictOf(owner)).intact]).toEqual([
    false,
    false,
    true,
  ]);
});

it('chains what an earlier release stored', async () => {
  const installation = new Installation('bubblewrap');
  const current = installation.command;
  try {
    installation.command = checkOutRelease('f379bc3', installation.folder);
    await installation.start();
    const companies = [
      await Company.create(installation, world.model),
      await Company.create(installation, world.model),
    ];
    for (const company of companies) await company.member();
    await installation.stop();
    installation.command = current;
    await installation.start();
    for (const company of companies) {
      await company.post('/tokens', { name: 'T' });
      expect(await verdictOf(company)).toMatchObject({ intact: true, entries: 3 });
    }
  } finally {
    await installation.remove();
  }
});
