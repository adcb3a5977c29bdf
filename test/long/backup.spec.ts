import { execFileSync, spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import {
  chmodSync,
  chownSync,
  createWriteStream,
  existsSync,
  globSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { delimiter, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { gunzipSync, gzipSync } from 'node:zlib';
import pg from 'pg';
import { extract, pack } from 'tar-stream';
import { fromRoot } from '#launcher/checkout.js';
import { ensureProgram, postgresql } from '#launcher/programs.js';
import { sha256 } from '#libs/foundation';
import { say, sendFile, shell } from '../stand-ins/model/scripted-model.js';
import { Client } from '../support/client.js';
import { Company } from '../support/company.js';
import { cleanEnv, Installation, scratchFolder } from '../support/installation.js';
import { untilTidy } from '../support/memory.js';
import { expectRefusal, inContainer, managedDatabase, succeed, workmate } from '../support/operating.js';
import { checkOutRelease } from '../support/release.js';
import { run, runInTerminal, WORKMATE } from '../support/terminal.js';
import { closeMonth } from '../support/usage.js';
import { gate, until } from '../support/waiting.js';
import { useWorld } from '../support/world.js';

const folder = scratchFolder();
chmodSync(folder, 0o755);
const machines: Installation[] = [];
const holders: pg.Client[] = [];
afterEach(async () => {
  for (const holder of holders.splice(0)) await holder.end();
  for (const machine of machines.splice(0)) await machine.remove();
});
afterAll(() => rmSync(folder, { recursive: true, force: true }));

const newPath = () => join(folder, randomBytes(4).toString('hex'));

function emptyMachine(env: NodeJS.ProcessEnv = {}) {
  const machine = new Installation('bubblewrap', env);
  rmSync(machine.data, { recursive: true });
  machines.push(machine);
  return machine;
}

async function restoreOnEmptyMachine(file: string, from: Installation, env = {}, ...flags: string[]) {
  const machine = emptyMachine(env);
  const keyFile = join(from.data, 'secrets.json');
  const said = await succeed(['restore', file, '--data', machine.data, '--key-file', keyFile, ...flags], env);
  return Object.assign(machine, { said });
}

const gitIn = (repository: string, ...args: string[]) =>
  execFileSync('git', ['--git-dir', repository, ...args], { encoding: 'utf8', stdio: 'pipe' }).trim();

const untilIdle = (machine: Installation) =>
  until(
    'all turns to end',
    async () => (await machine.sql('select from turn where ended_at is null')).length === 0,
    300_000,
  );

/** A backup that has taken its snapshot, and waits at a locked table until it is let go. */
async function heldBackup(installation: Installation, file: string, table = 'installation') {
  const holder = new pg.Client(installation.postgres.superuserUrl);
  await holder.connect();
  holders.push(holder);
  await holder.query(`begin; lock table ${table}`);
  const backup = run([...WORKMATE, 'backup', file, '--data', installation.data], {});
  const waiting = `select from pg_stat_activity where usename = 'workmate_owner' and wait_event_type = 'Lock'`;
  await until('the backup to wait', async () => (await installation.sql(waiting)).length > 0, 300_000);
  return { ...backup, letGo: () => holder.end().then(() => backup.ended) };
}

describe('a backup taken under load', () => {
  const world = useWorld('bubblewrap');

  it('restores on an empty machine with another PostgreSQL, and a conversation goes on', async () => {
    const { installation, model, script } = world;
    await installation.operator.post('/operator/plans', {
      slug: 'flat',
      name: 'Flat',
      currency: 'USD',
      monthlyFee: '10',
    });
    const [company, busy] = [await world.company(), await world.company()];
    await installation.operator.ok('PUT', `/operator/tenants/${company.id}/plan`, { plan: 'flat' });
    const [bot, clerk, mill] = [await company.bot(), await company.lightBot(), await busy.lightBot()];
    const first = await company.ask(
      bot,
      `The teapots are on shelf nine. ${script(shell('echo nine >docs/teapots.md; echo b >skills/b.md'), sendFile('docs/teapots.md'), say('Noted.'))}`,
    );
    await company.ask(clerk, script(shell('echo secret >docs/draft.md'), say('Drafted.')), { holdWork: true });
    await untilTidy(company);
    const invoice = await closeMonth(company);
    const paths = [
      `/turns/${first.id}`,
      `/turns/${first.id}/events`,
      `/turns/${first.id}/diff`,
      `/turns/${first.id}/files/teapots.md`,
      `/workspaces/${bot}/holds`,
      `/workspaces/${clerk}/holds`,
      `/invoices/${invoice.id}`,
      '/usage',
      '/budget',
      '/audit-trail',
    ];
    const before = await Promise.all(paths.map((path) => company.get(path)));

    const done: string[] = [];
    let isLoaded = true;
    const keepDoing = async (work: (round: number) => Promise<unknown>) => {
      for (let round = 0; isLoaded; round++) await work(round);
    };
    const load = Promise.all([
      ...['a', 'b', 'c'].map((room) =>
        keepDoing(async (round) => {
          const path = `docs/${room}${round}.md`;
          const steps = script(shell(`echo ${path} >${path}`), sendFile(path), say('Done.'));
          expect(await busy.ask(mill, steps, { room, holdWork: room === 'c' || undefined })).toMatchObject({
            status: 'done',
          });
          if (room !== 'c') done.push(path);
        }),
      ),
      keepDoing(async (round) => {
        await busy.putFile(mill, `knowledge/${round}.bin`, randomBytes(50_000));
        await installation.sql(
          'update storage_use set clearing_asked_at = now(), due_at = now() where tenant_id = $1',
          [busy.id],
        );
        await sleep(500);
      }),
    ]);
    await Promise.race([load, until('some load', () => done.length >= 4, 300_000)]);
    const [doneBefore, file] = [[...done], newPath()];
    const said = await succeed(['backup', file, '--data', installation.data]).finally(() => (isLoaded = false));
    await load;
    expect(said).toMatch(/2 companies, 3 workspaces/);
    expect(statSync(file).mode & 0o777).toBe(0o600);
    const { masterKey, operatorToken } = installation.secrets;
    for (const secret of [masterKey, operatorToken, company.key])
      expect(gunzipSync(readFileSync(file)).includes(secret)).toBe(false);
    // Anything else that a tenant's folder comes to hold has to be added to the backup.
    expect(readdirSync(join(installation.data, 'tenants', company.id)).sort()).toEqual([
      'attachments',
      'desks',
      'trail-head.json',
      'workspaces',
    ]);

    const PATH = [ensureProgram(postgresql('18')), process.env.PATH].join(delimiter);
    const machine = await restoreOnEmptyMachine(file, installation, { PATH });
    expect(globSync('tenants/*/desks', { cwd: machine.data })).toEqual([]);
    const repositories = globSync(join(machine.data, 'tenants/*/workspaces/*/{main.git,conversations/*}'));
    expect(repositories.length).toBeGreaterThanOrEqual(8);
    for (const repository of repositories) gitIn(repository, 'fsck', '--no-dangling');
    await machine.start();
    const [owner, miller] = [new Client(machine, company.token), new Client(machine, busy.token)];
    expect(await Promise.all(paths.map((path) => owner.get(path)))).toEqual(before);
    for (const path of doneBefore) expect(await miller.get(`/workspaces/${mill}/files/${path}`)).toBe(`${path}\n`);

    await untilIdle(machine);
    const turns = await machine.sql(
      `select t.id, status, outcome->>'commit' as commit, holds_work from turn t join conversation c on c.id = conversation_id where t.tenant_id = $1`,
      [busy.id],
    );
    expect(turns.filter(({ status }) => status !== 'done')).toEqual([]);
    const [main] = globSync(join(machine.data, 'tenants', busy.id, 'workspaces/*/main.git'));
    const landed = gitIn(main, 'log', '--format=%H', '--grep=^Turn: ', 'main').split('\n');
    expect(landed.sort()).toEqual(turns.flatMap(({ commit }): string[] => (commit ? [commit] : [])).sort());
    for (const { id, tenant_id, size } of await machine.sql('select * from attachment where size is not null'))
      expect(statSync(join(machine.data, 'tenants', tenant_id, 'attachments', id)).size).toBe(size);

    const question = script(shell('cat docs/teapots.md >docs/again.md'), say('Shelf nine.'));
    const next = await owner.ask(bot, `Where are they? ${question}`);
    expect(next).toMatchObject({ status: 'done', reply: expect.stringContaining('Shelf nine.') });
    expect(model.requestsWith(question)[0].raw).toContain('The teapots are on shelf nine.');
    expect((await owner.events(next.id, 'agent_started'))[0].data.runtime).toBe('opencode');
    for (const workspace of [bot, clerk]) {
      const [hold] = (await owner.get(`/workspaces/${workspace}/holds`)).items;
      await owner.post(`/workspaces/${workspace}/holds/${hold.id}/release`);
    }
    const files = [`${bot}/files/docs/again.md`, `${bot}/files/skills/b.md`, `${clerk}/files/docs/draft.md`];
    expect(await Promise.all(files.map((path) => owner.get(`/workspaces/${path}`)))).toEqual([
      'nine\n',
      'b\n',
      'secret\n',
    ]);
    await owner.patch('/company/retention', { logDays: 90 });
    for (const client of [owner, miller])
      expect(await client.get('/audit-trail/verification')).toMatchObject({ intact: true });
    expect(await succeed(['doctor', '--data', machine.data, '--sandbox', 'bubblewrap'], { PATH })).not.toContain(
      'FAIL',
    );
    expect(machine.logs.filter(({ level }) => level === 'error' || level >= 50)).toEqual([]);
  });
});

describe('what happens during and after a backup', () => {
  const world = useWorld('bubblewrap', () => ({ WORKMATE_LEASE_SECONDS: '5' }));

  it('a turn that lands after the snapshot is not on the restored main, and goes on once, told of the break', async () => {
    const { installation, model, script } = world;
    const company = await world.company();
    const bot = await company.lightBot();
    const before = await company.putFile(bot, 'docs/before.md', 'before');
    const pause = gate(shell('echo late >docs/late.md'));
    const steps = script(pause.step, say('Done.'));
    const turnId = await company.send(bot, steps);
    await pause.reached;
    const file = newPath();
    // It has not read `main` by then.
    const backup = await heldBackup(installation, file, 'workspace');
    pause.open();
    const [main] = globSync(join(installation.data, 'tenants', company.id, 'workspaces/*/main.git'));
    await until('the landing', () => gitIn(main, 'rev-parse', 'main') !== before);
    expect(await backup.letGo()).toMatchObject({ code: 0 });
    await company.outcome(turnId);

    const machine = await restoreOnEmptyMachine(file, installation);
    const restored = main.replace(installation.data, machine.data);
    expect(gitIn(restored, 'rev-parse', 'main')).toBe(before);
    await machine.start();
    expect(await new Client(machine, company.token).outcome(turnId)).toMatchObject({ status: 'done' });
    expect(model.requestsWith(steps).at(-1)?.raw).toContain('interrupted by a restart');
    expect(gitIn(restored, 'log', '--format=%H', `--grep=^Turn: ${turnId}`, 'main').split('\n')).toHaveLength(1);
  });

  it('a file that is erased and a company that is deleted meanwhile stay so, and the trail still verifies', async () => {
    const { installation, script } = world;
    const [company, leaving] = [await world.company(), await world.company()];
    const [bot] = [await company.lightBot(), await leaving.lightBot()];
    const turn = await company.ask(bot, script(sendFile('AGENTS.md'), say('Here.')));
    const headFile = join(installation.data, 'tenants', company.id, 'trail-head.json');
    const file = newPath();
    const head = await until('a head', () => existsSync(headFile) && readFileSync(headFile, 'utf8'));
    const backup = await heldBackup(installation, file);
    await company.patch('/company/retention', { logDays: 90 });
    await until('a later head', () => readFileSync(headFile, 'utf8') !== head);
    rmSync(join(installation.data, 'tenants', company.id, 'attachments'), { recursive: true });
    await installation.operator.post(`/operator/tenants/${leaving.id}/deletion`, { confirm: leaving.created.slug });
    await until('the removal', () => !existsSync(join(installation.data, 'tenants', leaving.id)));
    expect(await backup.letGo()).toMatchObject({
      code: 0,
      err: expect.stringContaining('1 attachment, erased meanwhile'),
    });

    const machine = await (await restoreOnEmptyMachine(file, installation)).start();
    const owner = new Client(machine, company.token);
    expect((await owner.request('GET', `/turns/${turn.id}/files/AGENTS.md`)).status).toBe(404);
    expect(await owner.get('/audit-trail/verification')).toMatchObject({ intact: true });
    expect((await new Client(machine, leaving.token).request('GET', '/bots')).status).toBeGreaterThanOrEqual(401);
    await until(
      'the deletion',
      async () => (await machine.sql(`select from deletion where stage = 'done'`)).length > 0,
    );
    expect(existsSync(join(machine.data, 'tenants', leaving.id))).toBe(false);
  });

  it('a chat is not answered twice for what came after the backup, unless a move asks to catch up', async () => {
    const { installation } = world;
    const office = await world.office('slack', 'socket', { settings: { replyIn: 'place' } });
    await office.ask(office.lin, { text: 'The teapots are on shelf nine.' });
    const file = newPath();
    await succeed(['backup', file, '--data', installation.data]);
    await office.ask(office.lin, { text: 'This is answered before the crash.' });
    await installation.stop();
    office.app.untilStored = undefined;
    const isListening =
      'select from channel where is_connected and gap_since is null and holder in (select id from replica where alive_until > now())';

    const machine = await (await restoreOnEmptyMachine(file, installation)).start();
    await until('the channel', async () => (await machine.sql(isListening)).length > 0);
    const steps = world.script(say('Still here.'));
    await office.mention(office.lin, steps);
    await until('the answer', () => office.posts().some(({ text }) => text.includes('Still here.')));
    await untilIdle(machine);
    expect(office.posts()).toHaveLength(3);
    expect(world.model.requestsWith(steps)[0].raw).toContain('shelf nine');

    const moving = newPath();
    await machine.stop();
    await succeed(['backup', moving, '--data', machine.data]);
    await office.mention(office.lin, world.script(say('I have moved.')));
    const moved = await (await restoreOnEmptyMachine(moving, machine, {}, '--catch-up')).start();
    await until('the answer', () => office.posts().some(({ text }) => text.includes('I have moved.')));
    await untilIdle(moved);
    expect(office.posts()).toHaveLength(4);
  });
});

describe('a backup at rest', () => {
  const world = useWorld('bubblewrap');
  const file = newPath();
  let company: Company;
  let bot: string;
  let key: { WORKMATE_MASTER_KEY: string };

  beforeAll(async () => {
    const { installation, script } = world;
    key = { WORKMATE_MASTER_KEY: installation.secrets.masterKey };
    await installation.operator.post('/operator/plans', {
      slug: 'flat',
      name: 'Flat',
      currency: 'USD',
      monthlyFee: '10',
    });
    const gone = await world.company();
    await installation.operator.ok('PUT', `/operator/tenants/${gone.id}/plan`, { plan: 'flat' });
    await closeMonth(gone);
    await installation.operator.post(`/operator/tenants/${gone.id}/deletion`, { confirm: gone.created.slug });
    await until('the deletion', async () => (await installation.sql(`select from deletion where stage = 'done'`))[0]);
    company = await world.company();
    bot = await company.lightBot();
    await company.putFile(bot, 'knowledge/large.bin', randomBytes(3 * 2 ** 20));
    await company.ask(
      bot,
      `Tabs\t, "quotes", \\N, \\.\n\\.\r\n茶壶 🫖 ${script(shell('echo a >docs/a.md'), say('Done.'))}`,
    );
    await untilTidy(company);
    // More than one part, and a row that is longer than one.
    await installation.sql(
      `insert into payload (tenant_id, conversation_id, hash, body)
       select tenant_id, id, 'filler ' || n, repeat(md5(n::text) || chr(10), case n when 7 then 200000 else 300 end)
       from conversation, generate_series(1, 900) as n`,
    );
    // So that the original does not change while it is compared.
    await installation.sql(`update message set created_at = created_at - interval '1 day'`);
    const unindexed = 'select from message where not is_indexed';
    await until('the index', async () => (await installation.sql(unindexed)).length === 0);
    symlinkSync('light', join(installation.data, 'runtimes/lighter'));
    await succeed(['backup', file, '--data', installation.data]);
  }, 600_000);

  /** A restore changes these on purpose, and the running original changes the rest. */
  const UNSTEADY = {
    turn: '{fence}',
    session: '{closed_because,closed_at}',
    storage_use: null,
    replica: null,
    migration: null,
  };

  async function contentOf(sql: Installation['sql']) {
    const content = {};
    for (const { tablename: table } of await sql(`select tablename from pg_tables where schemaname = 'public'`)) {
      if (UNSTEADY[table] === null) continue;
      const row = `md5((to_jsonb(stored) - '${UNSTEADY[table] ?? '{}'}'::text[])::text)`;
      content[table] = (await sql(`select ${row} as hash from "${table}" stored order by 1`)).map(({ hash }) => hash);
    }
    return content;
  }

  const guardsOf = (sql: Installation['sql']) =>
    sql(`select relname, relrowsecurity, relforcerowsecurity, has_table_privilege('workmate_app', c.oid, 'select') as is_granted,
           array(select conname || pg_get_constraintdef(oid) from pg_constraint where conrelid = c.oid order by 1) as constraints,
           array(select tgname || tgenabled::text from pg_trigger where tgrelid = c.oid and not tgisinternal order by 1) as triggers,
           array(select polname::text from pg_policy where polrelid = c.oid order by 1) as policies
         from pg_class c where relnamespace = 'public'::regnamespace and relkind = 'r' order by 1`);

  /** The backup with entries changed, which is what neither a disk nor a network does. */
  async function rewritten(change: (name: string, bytes: Buffer) => { name?: string; bytes?: Buffer } | null) {
    const [input, output, path] = [extract(), pack(), newPath()];
    input.end(gunzipSync(readFileSync(file)));
    const written = Array.fromAsync(output as AsyncIterable<Buffer>);
    for await (const entry of input) {
      const original = Buffer.concat(await Array.fromAsync(entry as AsyncIterable<Buffer>));
      const changed = change(entry.header.name, original);
      if (!changed) continue;
      const { name = entry.header.name, bytes = original } = changed;
      const header = { ...entry.header, name, pax: { comment: sha256(bytes) } };
      if (header.type === 'file') output.entry(header, bytes);
      else output.entry(header);
    }
    output.finalize();
    writeFileSync(path, gzipSync(Buffer.concat(await written), { level: 1 }));
    return path;
  }
  const withManifest = (fields: (manifest) => object) =>
    rewritten((name, bytes) => {
      if (name !== 'manifest.json') return {};
      const manifest = JSON.parse(bytes.toString());
      return { bytes: Buffer.from(JSON.stringify({ ...manifest, ...fields(manifest) })) };
    });

  it('goes through pipes into a container after its migration, and out of it again, with every row and guard', async () => {
    const { installation } = world;
    const [database, volume] = [await managedDatabase(installation), newPath()];
    mkdirSync(join(volume, 'lost+found'), { recursive: true, mode: 0o700 });
    chownSync(volume, 65534, 65534);
    const env = {
      ...key,
      WORKMATE_DATA: volume,
      DATABASE_URL: database.withoutPassword,
      PGPASSWORD: database.password,
      HOME: '/',
    };
    const container = inContainer(volume, fromRoot('.'));
    expect(await run([...container, 'migrate'], env).ended).toMatchObject({ code: 0 });
    const restore = run([...container, 'restore', '-'], env);
    restore.child.stdin.end(readFileSync(file));
    expect(await restore.ended).toMatchObject({ code: 0, out: expect.stringContaining('1 company, 1 workspace') });
    expect(readdirSync(volume).sort()).toEqual(['lost+found', 'runtimes', 'tenants']);
    expect(readlinkSync(join(volume, 'runtimes/lighter'))).toBe('light');
    const original = await contentOf((query) => installation.sql(query));
    expect(original).toMatchObject({
      invoice: expect.arrayContaining([expect.any(String)]),
      tenant: [expect.any(String)],
    });
    expect(await contentOf(database.sql)).toEqual(original);
    expect(await guardsOf(database.sql)).toEqual(await guardsOf((query) => installation.sql(query)));
    expect(await run([...container, 'doctor'], env).ended).toMatchObject({ code: 0 });

    const again = newPath();
    const child = spawn(container[0], [...container.slice(1), 'backup', '-', '--include-key'], {
      env: { ...cleanEnv(), ...env },
    });
    const [[code]] = await Promise.all([
      once(child, 'close'),
      once(child.stdout.pipe(createWriteStream(again)), 'close'),
    ]);
    expect(code).toBe(0);
    const machine = emptyMachine();
    await succeed(['restore', again, '--data', machine.data]);
    expect(await new Client(await machine.start(), company.token).ask(bot, 'Hello?')).toMatchObject({ status: 'done' });
    const [{ fence: before }] = await installation.sql('select max(fence) as fence from turn');
    expect((await machine.sql('select max(fence) as fence from turn'))[0].fence).toBeGreaterThan(before + 200_000);
  });

  it('is refused when it is cut short, damaged, foreign or too new, and the same place then takes the sound one', async () => {
    const [database, data] = [await managedDatabase(world.installation), newPath()];
    const env = { ...key, DATABASE_URL: database.url, WORKMATE_DATA: data };
    const bytes = readFileSync(file);
    const saved = (content: Buffer | string) => {
      const path = newPath();
      writeFileSync(path, content);
      return path;
    };
    const flipped = (content: Buffer, at: number) => Buffer.from(content).fill(content[at] ^ 1, at, at + 1);
    const tar = gunzipSync(bytes);
    const cases: [string, RegExp][] = [
      [saved(''), /damaged or was cut short|not a file that/],
      [saved('PK, or a dump of SQL'), /not a file that "workmate backup" has made/],
      [saved(gzipSync('text '.repeat(1000))), /not a file that "workmate backup" has made/],
      [saved(bytes.subarray(0, bytes.length / 2)), /damaged or was cut short/],
      [saved(bytes.subarray(0, -4)), /damaged or was cut short/],
      [saved(flipped(bytes, bytes.length >> 1)), /damaged or was cut short/],
      [saved(gzipSync(flipped(tar, tar.indexOf('filler 8')), { level: 1 })), /does not match its hash/],
      [await rewritten((name) => (name.endsWith('/HEAD') ? null : {})), /does not match its checksum/],
      [await rewritten((name) => (name === 'checksum' ? null : {})), /its end is missing/],
      [await rewritten((name) => (name.endsWith('/HEAD') ? { name: 'data/tenants/../../stray' } : {})), /has the path/],
      [await withManifest(() => ({ version: 2 })), /has format 2/],
      [
        await withManifest(({ migrations }) => ({ migrations: [...migrations, 'Later9999999999999'] })),
        /newer Workmate/,
      ],
      [newPath(), /There is no file/],
    ];
    await Promise.all(cases.map(([path, problem]) => expectRefusal(['restore', path], env, problem)));
    expect(readdirSync(data)).toEqual([]);
    expect(await database.sql('select id from tenant union all select id from deletion')).toEqual([]);
    await succeed(['restore', file], env);

    const refusals: [NodeJS.ProcessEnv, RegExp][] = [
      [{ WORKMATE_DATA: newPath() }, /The database has companies/],
      [{ DATABASE_URL: (await managedDatabase(world.installation)).url }, /tenants is not empty/],
      [{ DATABASE_URL: undefined, WORKMATE_DATA: world.installation.data }, /already running/],
      [
        { DATABASE_URL: world.installation.postgres.url('workmate_owner', world.installation.secrets.ownerPassword) },
        /An API or a worker is connected/,
      ],
    ];
    await Promise.all(
      refusals.map(([other, problem]) => expectRefusal(['restore', file], { ...env, ...other }, problem)),
    );
  });

  it('makes nothing without the right key, and replaces that of an installation that was only started', async () => {
    const machine = emptyMachine();
    const restore = ['restore', file, '--data', machine.data];
    expect((await workmate(restore)).err).toMatch(/fingerprint [0-9a-f]{16}\. Name your copy of secrets.json/);
    const another = { WORKMATE_MASTER_KEY: randomBytes(32).toString('base64') };
    expect(await workmate(restore, another)).toMatchObject({
      code: 1,
      err: expect.stringContaining('and this one has'),
    });
    expect(existsSync(machine.data)).toBe(false);
    expect((await workmate(['backup', newPath(), '--data', world.installation.data], another)).err).toMatch(
      /No backup was made. The master key is not the one/,
    );

    await machine.start();
    await machine.stop();
    const keyFile = newPath();
    writeFileSync(keyFile, `\uFEFF${key.WORKMATE_MASTER_KEY}\r\n`);
    expect(await succeed([...restore, '--key-file', keyFile])).toContain('had another master key');
    expect(await new Client(await machine.start(), company.token).ask(bot, 'Hello?')).toMatchObject({ status: 'done' });
    expect(machine.output).not.toContain('permission denied');
  });

  it('gets a dated name in a folder, where --keep removes only older backups, and only after a whole one', async () => {
    const shelf = newPath();
    mkdirSync(shelf);
    const old = ['20200101', '20200102', '20200103'].map((day) => `workmate-${day}T030000.000Z.tar.gz`);
    const abandoned = `${old[0]}.0123abcd.part`;
    for (const name of [...old, abandoned, 'notes.txt']) writeFileSync(join(shelf, name), '');
    utimesSync(join(shelf, abandoned), 0, 0);
    const backup = ['backup', shelf, '--keep', '2', '--data', world.installation.data];
    const interrupted = await heldBackup(world.installation, shelf);
    interrupted.child.kill('SIGTERM');
    expect(await interrupted.ended).toMatchObject({ code: 1, err: expect.stringContaining('It was interrupted') });
    await interrupted.letGo();
    expect(readdirSync(shelf)).toHaveLength(5);

    await succeed(backup);
    expect(readdirSync(shelf).sort()).toEqual([
      'notes.txt',
      old[2],
      expect.stringMatching(/^workmate-\d{8}T.*\.tar\.gz$/),
    ]);
    const env = { ...key, DATABASE_URL: (await managedDatabase(world.installation)).url, WORKMATE_DATA: newPath() };
    expect(await succeed(['restore', shelf], env)).toContain('Restored the backup');

    const [main] = globSync(join(world.installation.data, 'tenants/*/workspaces/*/main.git'));
    const other = await company.lightBot();
    renameSync(main, `${main}.away`);
    const lacking = await workmate(backup).finally(() => renameSync(`${main}.away`, main));
    expect(lacking).toMatchObject({
      code: 1,
      err: expect.stringMatching(/1 workspace[^]*could not be read[^]*keep the older/),
    });
    expect(readdirSync(shelf)).toHaveLength(4);
    expect(await company.file(other, 'AGENTS.md')).toBeDefined();
  });

  it('says what is wrong with its arguments, and overwrites nothing', async () => {
    const { data, postgres, secrets } = world.installation;
    const owner = { ...key, DATABASE_URL: postgres.url('workmate_owner', secrets.ownerPassword) };
    const cases: [string[], NodeJS.ProcessEnv, RegExp][] = [
      [[file], {}, /exists already/],
      [[join(newPath(), 'a.tar.gz')], {}, /There is no folder/],
      [[newPath(), '--keep', '3'], {}, /--keep needs a folder/],
      [[folder, '--keep', '0'], {}, /1 or more/],
      [[newPath(), '--data', newPath()], {}, /There is no folder/],
      [[newPath(), '--data', folder], owner, /holds none of this database's repositories/],
      [[newPath()], { DATABASE_URL: (await managedDatabase(world.installation)).url }, /holds no Workmate/],
    ];
    const before = readdirSync(folder);
    await Promise.all(
      cases.map(([args, env, problem]) => expectRefusal(['backup', ...args], { WORKMATE_DATA: data, ...env }, problem)),
    );
    expect(readdirSync(folder)).toEqual(before);
    expect((await runInTerminal([...WORKMATE, 'backup', '-', '--data', data], {}).ended).out).toContain('binary file');
  });

  it("of an earlier release's data restores into a database that this version has migrated", async () => {
    const [earlier, path] = [emptyMachine(), newPath()];
    earlier.command = checkOutRelease('f379bc3', earlier.folder);
    const firm = await Company.create(await earlier.start(), world.model);
    const clerk = await firm.bot();
    const turn = await firm.ask(clerk, world.script(shell('echo a >docs/a.md'), say('Done.')));
    await firm.member();
    await succeed(['backup', path, '--data', earlier.data]);
    const [{ count: migrations }] = await earlier.sql('select count(*)::int from migration');

    const database = await managedDatabase(world.installation);
    const env = { DATABASE_URL: database.url, WORKMATE_MASTER_KEY: earlier.secrets.masterKey };
    const machine = emptyMachine(env);
    await succeed(['migrate'], env);
    const guards = await guardsOf(database.sql);
    expect((await database.sql('select from migration')).length).toBeGreaterThan(migrations);
    await succeed(['restore', path, '--data', machine.data], env);
    expect(await guardsOf(database.sql)).toEqual(guards);
    const owner = new Client(await machine.start(), firm.token);
    expect((await owner.get(`/turns/${turn.id}/diff`)).diff).toContain('+a');
    expect((await owner.get('/budget')).spent).toBe((await owner.get('/usage')).cost);
    expect(await owner.get('/audit-trail/verification')).toMatchObject({ intact: true });
    expect(await owner.ask(clerk, 'Again')).toMatchObject({ status: 'done' });
  });
});
