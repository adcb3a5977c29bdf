import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, globSync, readdirSync, renameSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { fromRoot } from '#launcher/checkout.js';
import { say, shell } from '../stand-ins/model/scripted-model.js';
import { untilTidy } from '../support/memory.js';
import type { Office } from '../support/office.js';
import { inContainer, managedDatabase, succeed, workmate } from '../support/operating.js';
import { freePorts } from '../support/ports.js';
import { startRedis } from '../support/redis.js';
import { run } from '../support/terminal.js';
import { useWorld } from '../support/world.js';

const world = useWorld('bubblewrap');
let office: Office;

beforeAll(async () => {
  office = await world.office('slack', 'socket');
  await office.ask(office.lin, { steps: [shell('echo b >skills/b.md'), say('Done.')] });
  await untilTidy(office.company);
}, 600_000);

/** By check, the first finding of each. */
async function examine(env: NodeJS.ProcessEnv = {}, ...args: string[]) {
  const settings = { WORKMATE_DATA: world.installation.data, WORKMATE_SANDBOX: 'bubblewrap', ...env };
  const { code, out } = await workmate(['doctor', '--json', ...args], settings);
  const { ok, findings } = JSON.parse(out);
  expect(code).toBe(ok ? 0 : 1);
  expect(findings.filter(({ status, remedy }) => /warning|failure/.test(status) && !remedy)).toEqual([]);
  for (const secret of Object.values<string>(world.installation.secrets)) expect(out).not.toContain(secret);
  const failed = findings.filter(({ status }) => status === 'failure').map(({ check }) => check);
  return { failed, ...Object.fromEntries(findings.toReversed().map((finding) => [finding.check, finding])) };
}

const finding = (status: string, text: string | RegExp) => ({ status, message: expect.stringMatching(text) });

async function listening(server: ReturnType<typeof createServer>) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return (server.address() as AddressInfo).port;
}

it("finds a healthy installation so, beside it and with a replica's variables alone", async () => {
  const { data, url, secrets, postgres } = world.installation;
  const healthy = {
    failed: [],
    sandbox: finding('ok', /opencode, pi, light/),
    roles: finding('ok', /workmate_serving_/),
    'master-key': finding('ok', /1 key/),
    processes: { status: 'ok' },
    repositories: finding('ok', '1 workspace and 1 hold'),
    turns: { status: 'ok' },
    deliveries: { status: 'ok' },
    channels: finding('ok', '1 in all'),
    address: { status: 'ok' },
  };
  expect(await examine({ WORKMATE_PUBLIC_URL: url })).toMatchObject(healthy);
  expect(await succeed(['doctor', '--data', data, '--sandbox', 'bubblewrap'])).toMatch(
    /^ok +database +PostgreSQL \d+/m,
  );

  const volume = join(world.installation.folder, 'volume');
  await run(
    ['sh', '-c', 'mkdir "$1" && cp -a "$0/tenants" "$1" && chown -R 65534 "$1" && chmod a+x "$1/.."', data, volume],
    {},
  ).ended;
  const { code, out } = await run([...inContainer(volume, fromRoot('.')), 'doctor', '--json'], {
    HOME: '/',
    WORKMATE_DATA: volume,
    WORKMATE_MASTER_KEY: secrets.masterKey,
    WORKMATE_DATABASE_ADDRESS: postgres.url('', '').replace(':@', ''),
  }).ended;
  const skipped = JSON.parse(out).findings.filter(({ status }) => status === 'skipped');
  expect([code, skipped.map(({ check }) => check)]).toEqual([0, ['sandbox', 'redis', 'address']]);
  expect(readdirSync(volume)).toEqual(['tenants']);
});

it('names wrong settings, and makes no folder under a mistyped name', async () => {
  const mistyped = `${world.installation.data}x`;
  expect(await examine({ WORKMATE_DATA: mistyped })).toMatchObject({
    failed: ['settings'],
    database: { status: 'skipped' },
  });
  expect(existsSync(mistyped)).toBe(false);
  expect((await examine({ WORKMATE_TURN_STEPS: 'many' })).settings).toMatchObject(
    finding('failure', 'WORKMATE_TURN_STEPS'),
  );
  expect((await workmate(['doctor', '--skip', 'sandpit'])).err).toContain('there is no check "sandpit"');
});

it('warns of a toolbox that is wanted and has not been fetched', async () => {
  const programsWith = async (toolbox: string) =>
    (await examine({ WORKMATE_TOOLBOX: toolbox, WORKMATE_TOOLBOX_FOLDER: world.installation.folder })).programs;
  expect(await programsWith('true')).toMatchObject(finding('warning', 'toolbox'));
  expect(await programsWith('false')).toMatchObject({ status: 'ok' });
});

it('finds a wrong master key, and a database that is away, empty, behind or ahead', async () => {
  expect(await examine({ WORKMATE_MASTER_KEY: randomBytes(32).toString('base64') })).toMatchObject({
    failed: ['roles', 'master-key'],
    'master-key': finding('failure', office.company.created.slug),
  });
  expect(await examine({ DATABASE_URL: `postgres://nobody@127.0.0.1:${await freePorts()}/none` })).toMatchObject({
    failed: ['database'],
    turns: { status: 'skipped' },
  });
  const database = await managedDatabase(world.installation);
  const env = { DATABASE_URL: database.url, WORKMATE_MASTER_KEY: world.installation.secrets.masterKey };
  expect((await examine(env)).schema).toMatchObject(finding('failure', 'no tables'));
  expect(await database.sql(`select from pg_tables where schemaname = 'public'`)).toEqual([]);
  await succeed(['migrate'], env);
  await database.sql('alter table note no force row level security');
  expect((await examine(env)).roles).toMatchObject(finding('failure', /not forced on:\s+note/));
  expect((await examine({ ...env, WORKMATE_APP_DATABASE_URL: database.url })).roles).toMatchObject(
    finding('failure', 'bypass'),
  );
  await database.sql('delete from migration where id = 30');
  expect((await examine(env)).schema).toMatchObject(finding('failure', 'lacks 1 migration'));
  await database.sql(`insert into migration (timestamp, name) values (9, 'Later9999999999999')`);
  expect((await examine(env)).schema).toMatchObject(finding('failure', 'newer Workmate'));
});

it('finds lost files, no Redis, no engine, and an address at which something else answers', async () => {
  const [conversation] = globSync(join(world.installation.data, 'tenants/*/workspaces/*/conversations'));
  const proxy = createServer((_request, response) => response.writeHead(502).end('Bad gateway'));
  const env = {
    REDIS_URL: `redis://127.0.0.1:${await freePorts()}`,
    WORKMATE_PUBLIC_URL: `http://127.0.0.1:${await listening(proxy)}`,
    WORKMATE_SANDBOX: 'docker',
    DOCKER_HOST: `unix://${world.installation.folder}/none.sock`,
  };
  renameSync(conversation, `${conversation}.away`);
  try {
    expect(await examine(env)).toMatchObject({
      failed: ['sandbox', 'redis', 'repositories', 'address'],
      redis: finding('failure', 'ECONNREFUSED'),
      repositories: finding('failure', `${office.bot}, hold`),
      address: finding('failure', 'answers 502'),
    });
    expect((await examine(env, '--skip', 'sandbox, redis,repositories,address')).failed).toEqual([]);
  } finally {
    renameSync(`${conversation}.away`, conversation);
    proxy.close();
  }
});

it('finds a Redis that answers, and warns of one that evicts', async () => {
  for (const [policy, status] of [
    ['noeviction', 'ok'],
    ['allkeys-lru', 'warning'],
  ]) {
    const port = await freePorts();
    const redis = await startRedis('127.0.0.1', port, '--maxmemory-policy', policy);
    try {
      expect((await examine({ REDIS_URL: `redis://127.0.0.1:${port}` })).redis.status).toBe(status);
    } finally {
      redis.kill();
    }
  }
});

it('finds stuck turns and replies and a channel that is down, and looks at a stopped installation too', async () => {
  const { installation } = world;
  const worker = installation.pidOf('worker');
  process.kill(worker, 'SIGSTOP');
  try {
    const turnId = await office.company.send(office.bot, 'Anyone?');
    const ago = `now() - interval '10 minutes'`;
    await installation.sql(
      `update turn set created_at = ${ago}, ended_at = case when ended_at is not null then ${ago} end`,
    );
    await installation.sql(`update delivery set status = 'pending', queued_at = ${ago}, held_until = ${ago}`);
    await installation.sql(
      `update channel set problems = '[{"code": "invalid_auth", "message": "", "isFatal": true}]'`,
    );
    expect(await examine()).toMatchObject({
      failed: ['turns', 'deliveries'],
      turns: finding('failure', turnId),
      deliveries: finding('failure', office.bot),
      channels: finding('warning', /on slack: down \(invalid_auth\)/),
    });
    await installation.sql(`update delivery set status = 'failed', problem = '{"code": "not_in_channel"}'`);
  } finally {
    process.kill(worker, 'SIGCONT');
  }
  await office.settled();
  await installation.stop();
  expect(await examine()).toMatchObject({
    failed: [],
    processes: finding('warning', 'not running'),
    deliveries: finding('warning', 'not_in_channel'),
    repositories: { status: 'ok' },
  });
  expect(existsSync(join(installation.data, 'postgres/data/postmaster.pid'))).toBe(false);
});
