import { randomBytes } from 'node:crypto';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import pg from 'pg';
import { Client } from '../support/client.js';
import { Company } from '../support/company.js';
import { Installation } from '../support/installation.js';
import { managedDatabase, succeed, workmate } from '../support/operating.js';
import { run, WORKMATE } from '../support/terminal.js';
import { until } from '../support/waiting.js';
import { useWorld } from '../support/world.js';

const world = useWorld('bubblewrap');
const newKey = () => randomBytes(32).toString('base64');

async function deployment() {
  const database = await managedDatabase(world.installation);
  const [key, data] = [{ WORKMATE_MASTER_KEY: newKey() }, join(world.installation.folder, newKey().replace(/\W/g, ''))];
  mkdirSync(data);
  return {
    database,
    owner: { ...key, DATABASE_URL: database.withoutPassword, PGPASSWORD: database.password },
    replica: {
      ...key,
      WORKMATE_DATABASE_ADDRESS: database.address,
      WORKMATE_DATA: data,
      WORKMATE_OPERATOR_TOKEN: 'wmo_for-this-test',
      WORKMATE_SANDBOX: 'bubblewrap',
      WORKMATE_PRIVATE_HOSTS: '127.0.0.1',
      WORKMATE_PORT: '0',
    },
  };
}

const namesIn = async (sql: Installation['sql']) =>
  (await sql('select name from migration order by id')).map(({ name }) => name);

it('several that migrate at once wait for the lock, and each migration runs once', async () => {
  const { database, owner } = await deployment();
  const holder = new pg.Client(database.superuserUrl);
  await holder.connect();
  await holder.query(`select pg_advisory_lock(hashtext('workmate migrations'))`);
  const all = Promise.all([1, 2, 3].map(() => succeed(['migrate'], owner)));
  const waiting = `select from pg_locks where locktype = 'advisory' and not granted`;
  await until('all three', async () => (await database.sql(waiting)).length === 3, 300_000);
  expect(await database.sql(`select from pg_tables where schemaname in ('public', 'bullmq')`)).toEqual([]);
  await holder.end();
  expect(await all).toEqual(Array(3).fill('The database is up to date.\n'));
  expect(await namesIn(database.sql)).toEqual(await namesIn((query) => world.installation.sql(query)));
});

it('replicas wait for their login and for a missing migration, and then serve a turn', async () => {
  const { database, owner, replica } = await deployment();
  const early = run([...WORKMATE, 'serve', 'api'], replica);
  const replicas = [early];
  try {
    await until('it to wait', () => early.seen.err.includes('Waiting for the database'), 300_000);
    early.child.kill();
    expect(await early.ended).toMatchObject({ code: 0 });

    await succeed(['migrate'], owner);
    const last = 'Merging1798500006000';
    await database.sql('delete from migration where name = $1', [last]);
    const [api, worker] = ['api', 'worker'].map((app) => run([...WORKMATE, 'serve', app], replica));
    replicas.push(api, worker);
    await until(
      'both to wait',
      () => [api, worker].every(({ seen }) => seen.err.includes(`it lacks ${last}`)),
      300_000,
    );
    expect(api.seen.out + worker.seen.out).toBe('');
    await succeed(['migrate'], owner);
    const url = await until('the API', () => /"url":"([^"]+)"/.exec(api.seen.out)?.[1], 300_000);
    const server = { url, operator: new Client({ url }, replica.WORKMATE_OPERATOR_TOKEN) };
    const company = await Company.create(server as Installation, world.model);
    expect(await company.ask(await company.bot(), 'Hello')).toMatchObject({ status: 'done' });
    for (const { child } of [api, worker]) child.kill();
    expect(await Promise.all([api.ended, worker.ended])).toMatchObject([{ code: 0 }, { code: 0 }]);
  } finally {
    for (const { child } of replicas) child.kill('SIGKILL');
  }
});

it('every command refuses a newer schema, before it changes anything', async () => {
  const { database, owner, replica } = await deployment();
  await succeed(['migrate'], owner);
  // It lacks one too, and the queue's tables, and another master key would get a login.
  await database.sql(`update migration set name = 'Later9999999999999' where name = 'Merging1798500006000'`);
  await database.sql('drop schema bullmq cascade');
  const state = () =>
    database.sql(
      'select name from migration union all select rolname from pg_roles union all select nspname from pg_namespace order by 1',
    );
  const before = await state();
  const refusal = /migrated by a newer Workmate \(Later9999999999999\)/;
  const anotherKey = { ...owner, WORKMATE_MASTER_KEY: newKey() };
  const commands: [string[], NodeJS.ProcessEnv][] = [
    [['migrate', '--wait', '600'], anotherKey],
    [['serve', 'api'], replica],
    [['serve', 'worker'], replica],
    [['backup', '-'], { ...owner, WORKMATE_DATA: replica.WORKMATE_DATA }],
  ];
  for (const [args, env] of commands)
    expect(await workmate(args, env)).toMatchObject({ code: 1, err: expect.stringMatching(refusal) });
  const installation = new Installation('bubblewrap', anotherKey);
  await expect(installation.start().finally(() => installation.remove())).rejects.toThrow(refusal);
  expect(await state()).toEqual(before);
});

it('migrate names a setting that is wrong, and waits for a database that does not let it in yet', async () => {
  const { database, owner } = await deployment();
  const cases: [string[], NodeJS.ProcessEnv, RegExp][] = [
    [[], { DATABASE_URL: undefined }, /DATABASE_URL must look like/],
    [[], { WORKMATE_MASTER_KEY: 'short' }, /WORKMATE_MASTER_KEY must be 32 bytes/],
    [[], { PGPASSWORD: 'wrong' }, /password authentication failed/],
    [['--wait', 'long'], {}, /--wait must be a number/],
  ];
  for (const [args, env, problem] of cases)
    expect(await workmate(['migrate', ...args], { ...owner, ...env })).toMatchObject({
      code: 1,
      err: expect.stringMatching(problem),
    });

  const { username } = new URL(database.url);
  await database.sql(`alter role ${username} nologin`);
  const waiting = run([...WORKMATE, 'migrate', '--wait', '600'], owner);
  await until('it to wait', () => waiting.seen.err.includes('Trying again'), 300_000);
  await database.sql(`alter role ${username} login`);
  expect(await waiting.ended).toMatchObject({ code: 0 });
});
