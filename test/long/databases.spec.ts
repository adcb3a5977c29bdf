import { repeatOutput, shell, use } from '../stand-ins/model/scripted-model.js';
import type { Company } from '../support/company.js';
import { type DatabaseServer, shopOnMariaDb, shopOnMysql, shopOnPostgres } from '../support/databases.js';
import { connectionsOf, useOpenWorld } from '../support/outside.js';
import { until } from '../support/waiting.js';

const PASSWORD = 'r3ad/only@#pass';
const STOCK = `create table stock (name varchar(20), count bigint, price decimal(20, 4), counted date);
  insert into stock values ('咖啡豆', 9007199254740993, 12.5, '2026-03-01'), ('Cups, "large"', null, -0.1, null);`;

const WRITES = [
  "insert into stock (name) values ('x')",
  'UPDATE stock set count = 0',
  '/* select */ delete from stock',
  'truncate stock',
  'drop table stock',
  'create table made (a int)',
  'create temporary table made (a int)',
  'select 1; delete from stock',
  'select 1; commit; select wipe()',
  'commit',
  'set transaction read write',
  'select wipe()',
  'select * from wiping',
  'select * from stock for update',
];

const DIALECTS = {
  PostgreSQL: {
    setUp: `${STOCK}
      create role reader login password '${PASSWORD}'; grant select on stock to reader;
      create sequence numbers; grant select on numbers to reader;
      create function wipe() returns int language sql security definer as 'delete from stock; select 1';
      create view wiping as select wipe(); grant select on wiping to reader;`,
    account: (name: string, grant: string) =>
      `create role ${name} login password '${PASSWORD}'; ${grant.replaceAll('WHO', name)}`,
    writers: [
      ['grant insert on stock to WHO', 'writing to stock'],
      ['grant update (count) on stock to WHO', 'writing to stock'],
      ['grant truncate on stock to WHO', 'writing to stock'],
      ['grant usage on numbers to WHO', 'writing to numbers'],
      ['grant create on schema public to WHO', 'CREATE on the schema public'],
      ['alter role WHO superuser', 'CREATE on the database'],
      ['grant pg_execute_server_program to WHO', 'pg_execute_server_program'],
      [
        'create role editors; grant delete on stock to editors; alter role WHO noinherit; grant editors to WHO',
        'writing to stock',
      ],
    ],
    writes: [
      'with gone as (delete from stock returning *) select * from gone',
      'select * into made from stock',
      "select nextval('numbers')",
      "select set_config('transaction_read_only', 'off', false), wipe()",
      'select lo_create(0)',
      "do 'begin commit; perform wipe(); end'",
      "copy stock to program 'true'",
      'explain analyze delete from stock',
      "alter role reader password 'changed'",
    ],
    many: 'select generate_series(1, 100050) as n',
    huge: "select repeat('x', 30000000)",
    slow: "select set_config('statement_timeout', '0', false), pg_sleep(120)",
    sleepers: "select pid from pg_stat_activity where wait_event = 'PgSleep'",
    tables:
      "select tablename from pg_tables where schemaname = 'public' union all select oid::text from pg_largeobject_metadata",
  },
  MariaDB: {
    setUp: `${STOCK}
      create user reader identified by '${PASSWORD}'; grant select on shop.* to reader;
      create function wipe() returns int modifies sql data begin delete from stock; return 1; end;
      create view wiping as select wipe();`,
    account: (name: string, grant: string) =>
      `create user ${name} identified by '${PASSWORD}'; grant select on shop.* to ${name}; ${grant.replaceAll('WHO', name)}`,
    writers: [
      ['grant insert on shop.* to WHO', 'INSERT'],
      ['grant update (count) on shop.stock to WHO', 'UPDATE'],
      ['grant all on *.* to WHO', 'ALL PRIVILEGES'],
      ['grant file on *.* to WHO', 'FILE'],
      ['grant execute on function shop.wipe to WHO', 'EXECUTE'],
      [
        'create role editors; grant delete on shop.* to editors; grant editors to WHO; set default role editors for WHO',
        'DELETE',
      ],
    ],
    writes: [
      "replace into stock (name) values ('x')",
      "select * from stock into outfile 'made.csv'",
      '/*!50000 delete from stock where 0 < ( */ select 1)',
      'set statement tx_read_only = 0 for select * from wiping',
      'begin not atomic commit; set tx_read_only = 0; select * from wiping; end',
      "execute immediate 'delete from stock'",
      "load data local infile 'package.json' into table stock",
      "set password = password('changed')",
    ],
    many: 'select seq as n from seq_1_to_100050',
    huge: "select repeat('x', 1000000) from seq_1_to_30",
    slow: 'select sleep(120), 1 from stock',
    sleepers: "select id from information_schema.processlist where state = 'User sleep'",
    tables:
      "select table_name from information_schema.tables where table_schema = 'shop' and table_type = 'BASE TABLE'",
  },
};

const { MariaDB } = DIALECTS;
const numbers = (count: number) =>
  `with recursive d (n) as (select 0 union all select n + 1 from d where n < 399) select a.n from d a, d b limit ${count}`;
const MYSQL = {
  ...MariaDB,
  writers: [
    ...MariaDB.writers.filter(([grant]) => !/grant all|role/.test(grant)),
    ['grant all on *.* to WHO', 'INSERT'],
    ['grant backup_admin on *.* to WHO', 'BACKUP_ADMIN'],
    [
      'create role editors; grant delete on shop.* to editors; grant editors to WHO; set default role editors to WHO',
      'DELETE',
    ],
  ],
  writes: [...MariaDB.writes, 'with one as (select 1) delete from stock'],
  many: numbers(100_050),
  huge: `select repeat('x', 1000000) from (${numbers(30)}) as thirty`,
};

const { world, tls, call } = useOpenWorld('bubblewrap', { WORKMATE_PRIVATE_HOSTS: '127.0.0.1, localhost' });

describe.each([
  {
    name: 'PostgreSQL',
    dialect: DIALECTS.PostgreSQL,
    start: () => shopOnPostgres(world.installation, tls.certificate),
  },
  { name: 'MariaDB', dialect: MariaDB, start: () => shopOnMariaDb(tls.certificate) },
  { name: 'MySQL', dialect: MYSQL, start: () => shopOnMysql(tls.certificate) },
])('a database on $name', ({ dialect, start }) => {
  let server: DatabaseServer;
  let company: Company;
  let bot: string;
  const add = (fields: object) =>
    company.request('POST', '/integrations', {
      slug: 'other',
      kind: 'database',
      url: server.url,
      secret: PASSWORD,
      ...fields,
    });
  const asking = (sql: string) => use('workmate_query_database', { integration: 'shop', sql });
  const query = async (sql: string) => (await call(company, bot, asking(sql))).reply;

  beforeAll(async () => {
    server = await start();
    await server.sql(dialect.setUp);
    company = await world.company();
    bot = await company.lightBot({ template: 'analyst', remembers: false });
    const pasted = server.url.replace('//', `//reader:${encodeURIComponent(PASSWORD)}@`);
    await company.post('/integrations', { slug: 'shop', kind: 'database', url: ` jdbc:${pasted} `, bots: [bot] });
  }, 600_000);
  afterAll(() => server.stop());

  it('is read over TLS, with every digit, and shows its password nowhere', async () => {
    const turn = await call(company, bot, asking('-- All of it\nSELECT * from stock order by price desc;'));
    expect(turn.reply).toBe(
      'Rows: 2\n"name","count","price","counted"\r\n"咖啡豆","9007199254740993","12.5000","2026-03-01"\r\n"Cups, ""large""",,"-0.1000",',
    );
    expect(await connectionsOf(company, turn.id)).toMatchObject([{ integration: 'shop', outcome: 'allowed' }]);
    const saved = await company.get('/integrations/shop');
    expect(saved).toMatchObject({ url: server.url, authName: 'reader', policy: 'allow' });
    expect(JSON.stringify([saved, await company.events(turn.id), await company.get('/audit-trail')])).not.toContain(
      'r3ad',
    );
    expect((await company.post('/integrations/shop/check')).status).toBeNull();
  });

  it('is read by real OpenCode', async () => {
    await company.patch(`/bots/${bot}`, { runtime: 'opencode' });
    const turn = await call(company, bot, asking('select count(*) as n from stock'), { room: 'opencode' });
    await company.patch(`/bots/${bot}`, { runtime: 'light' });
    expect(turn.reply).toContain('"n"\r\n"2"');
    expect(world.model.requests.at(-1)?.raw).toContain('Read it with the query_database tool');
  });

  it('lets no write through, whatever its form', async () => {
    const state = () => Promise.all([server.sql('select * from stock'), server.sql(dialect.tables)]);
    const before = await state();
    for (const sql of [...WRITES, ...dialect.writes])
      expect([sql, await query(sql)]).toEqual([
        sql,
        expect.stringMatching(/^(The database refused|This database can only|The query tried to write)/),
      ]);
    expect(await state()).toEqual(before);
    expect(await query('select * from wiping')).toMatch(/read.only transaction/i);
    expect(await query('select 1 as one')).toContain('"1"');
  });

  it('takes no account that could write, and says which right is too many', async () => {
    for (const [index, [grant, right]] of dialect.writers.entries()) {
      await server.sql(dialect.account(`writer${index}`, grant));
      const { status, body } = await add({ authName: `writer${index}` });
      expect([grant, status, body.code, body.detail]).toEqual([
        grant,
        400,
        'account_can_write',
        expect.stringContaining(right),
      ]);
    }
  });

  it('stops using an account that has been given such a right since', async () => {
    await server.sql('grant delete on stock to reader');
    expect(await query('select 1')).toContain('The account may do more than read');
    await server.sql('revoke delete on stock from reader');
  });

  it('hands a large result over as a CSV file, cut at its limit', async () => {
    const count = ({ toolOutput }) =>
      shell(`echo "${toolOutput.split('\n')[0]}"; wc -l < ${/\/\S+result\.csv/.exec(toolOutput)?.[0]}`);
    const turn = await company.ask(bot, world.script(asking(dialect.many), count, repeatOutput));
    expect(turn.reply).toBe('Rows: more than 100000, and the rest were left out\n100001');
    expect(await query(dialect.huge)).toContain('A result can have 20 MB');
  });

  it('ends a slow query on the server too', async () => {
    expect(await query(dialect.slow)).toMatch(/statement.(execution )?time|30 seconds/);
    await until('the query to end', async () => (await server.sql(dialect.sleepers)).length === 0, 10_000);
  });

  it('names what is wrong with an address or a login', async () => {
    const problemOf = async (fields: object) => (await add({ authName: 'reader', ...fields })).body.detail;
    expect(await problemOf({ secret: 'not-the-password' })).toMatch(
      /^Logging in to the database failed: .*(password authentication|Access denied)/,
    );
    expect(await problemOf({ authName: null })).toContain('authName: must be');
    expect(await problemOf({ url: server.url.replace('/shop', '') })).toContain("must end with a database's name");
    expect(await problemOf({ url: 'https://db.example/shop' })).toContain('must look like postgres://');
    expect(await problemOf({ kind: 'http' })).toContain('needs the kind "database"');
    expect(await problemOf({ url: server.url.replace('localhost', '127.0.0.2') })).toContain('private address');
    expect(await query('select nothing from stock')).toMatch(/^The database refused the query: .*nothing/);
    const moved = await company.request('PATCH', '/integrations/shop', { url: `${server.url}?sslmode=disable` });
    expect(moved.body.code).toBe('secret_required');
    const byAddress = server.url.replace('localhost', '127.0.0.1');
    expect(await problemOf({ url: byAddress })).toMatch(
      /127\.0\.0\.1 is not in .*\. End the address with \?sslmode=require /,
    );
    for (const mode of ['require', 'DISABLE']) {
      // A new account, as MySQL lets one that it has seen before in by a shorter way.
      const authName = `by_${mode.toLowerCase()}`;
      await server.sql(dialect.account(authName, 'grant select on stock to WHO'));
      expect((await add({ slug: mode, authName, url: `${byAddress}?sslmode=${mode}` })).body).toMatchObject({
        authName,
      });
    }
  });
});

it('says what to do about a database that offers no TLS', async () => {
  for (const statement of ['alter system set ssl = off', 'select pg_reload_conf()'])
    await world.installation.sql(statement);
  const url = world.installation.postgres.url('reader', 'any-password', 'shop');
  const company = await world.company();
  const { body } = await company.request('POST', '/integrations', { slug: 'shop', kind: 'database', url });
  expect(body.detail).toMatch(/not support SSL.*\. Turn TLS on there .*\?sslmode=disable\.$/);
});
