import { execFileSync } from 'node:child_process';
import { createHash, randomBytes, randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Docker from 'dockerode';
import pg from 'pg';
import { ensureProgram } from '#launcher/programs.js';
import { servingUrl } from '#libs/foundation';
import { InstallationSecrets } from '#libs/tenancy';
import { say, sendFile, shell } from '../stand-ins/model/scripted-model.js';
import { useBrowser } from '../support/browser.js';
import { Furnishing } from '../support/furnishing.js';
import { sandboxes } from '../support/installation.js';
import { untilTidy } from '../support/memory.js';
import { asApps, rowCounts, tenantTables } from '../support/schema.js';
import { run, runInTerminal, WORKMATE } from '../support/terminal.js';
import { until } from '../support/waiting.js';
import { useWorld } from '../support/world.js';

const BSDTAR = { title: 'bsdtar', command: 'bsdtar', minimum: '3', conda: 'libarchive', debian: 'libarchive-tools' };

/** Fails where an entry does not match its checksum. */
function unzip(zip: string, folder: string) {
  mkdirSync(folder);
  execFileSync(join(ensureProgram(BSDTAR), 'bsdtar'), ['-xf', zip, '-C', folder]);
  return readdirSync(folder);
}

const untilDeleted = ({ installation }: ReturnType<typeof useWorld>, id: string) =>
  until(
    'the deletion',
    async () =>
      (await installation.operator.get('/operator/deletions')).items.find(
        (each) => each.id === id && each.stage === 'done',
      ),
    120_000,
  );

describe("a company's data", () => {
  const world = useWorld('bubblewrap');
  const arrive = useBrowser(() => world.installation);
  const sql = (query: string, values?: unknown[]) => world.installation.sql(query, values);

  it('is exported with every table, its repositories and its files, and no secret', async () => {
    const { installation } = world;
    const [company, stranger] = [await world.company(), await world.company()];
    const things = new Furnishing(world, company);
    await things.all();
    const [owner, member] = [await company.member('owner'), await company.member()];
    await untilTidy(company);
    expect((await company.request('POST', '/company/export', { confirm: true })).body.code).toBe('not_joined');

    const [zip, folder, clone] = ['all.zip', 'all', 'clone'].map((name) => join(installation.folder, name));
    const terminal = runInTerminal([...WORKMATE, 'export', zip], {
      WORKMATE_URL: installation.url,
      WORKMATE_TOKEN: owner.token,
    });
    await terminal.answer('Go on?', 'y\n');
    expect(await terminal.ended).toMatchObject({ code: 0 });
    unzip(zip, folder);
    const read = (path: string) => readFileSync(join(folder, path));
    const manifest = JSON.parse(read('manifest.json').toString());

    const EXCLUDED = [
      'chore',
      'credential',
      'knowledge_passage',
      'posting',
      'reservation',
      'search_document',
      'search_page',
      'seen_event',
    ];
    expect(Object.keys(manifest.excludedTables).sort()).toEqual(EXCLUDED);
    for (const table of ['usage_entry', 'invoice'])
      expect(read(`tables/${table}.jsonl`).toString()).toMatch(/^(?![^]*operator_cost)\{/);
    const counts = await rowCounts(installation, company.id);
    for (const table of (await tenantTables(installation)).filter((name) => !EXCLUDED.includes(name))) {
      const rows = read(`tables/${table}.jsonl`)
        .toString()
        .split('\n')
        .slice(0, -1)
        .map((line) => JSON.parse(line));
      expect([table, rows.length]).toEqual([table, counts[table] ?? 0]);
    }
    const hashes = (await sql('select hash from credential where tenant_id = $1', [company.id])).map(
      ({ hash }) => hash,
    );
    for (const { path, sha256 } of manifest.files) {
      expect([path, createHash('sha256').update(read(path)).digest('hex')]).toEqual([path, sha256]);
      const leaked = [company.key, 'xoxb-', '"sealed_', stranger.id, ...hashes].filter((text) =>
        read(path).includes(text),
      );
      expect([path, leaked]).toEqual([path, []]);
    }

    const repository = join(folder, 'repositories', await things.id('bots'));
    const git = (...args: string[]) =>
      execFileSync('git', ['-C', clone, ...args], { encoding: 'utf8', stdio: 'pipe' }).trim();
    execFileSync('git', ['clone', '-q', join(repository, 'main.bundle'), clone]);
    expect(git('rev-parse', 'HEAD')).toBe(await company.git(await things.id('bots'), 'rev-parse', 'main'));
    git('fetch', join(repository, 'held', `${await things.id('holds')}.bundle`), 'held');
    expect(git('show', 'FETCH_HEAD:AGENTS.md')).toBe(
      read(`attachments/${await things.id('attachments')}`)
        .toString()
        .trim(),
    );
    expect((await run([...WORKMATE, 'audit', 'verify', join(folder, 'audit-trail.jsonl')], {}).ended).code).toBe(0);
    expect((await member.get('/audit-trail')).items[0]).toMatchObject({
      action: 'company_exported',
      actorId: owner.id,
    });
  });

  it('can be exported again after a download was given up', async () => {
    const company = await world.company();
    const owner = await company.member('owner');
    await company.putFile(await company.lightBot(), 'large.bin', randomBytes(30 * 2 ** 20));
    const response = await fetch(`${world.installation.url}/api/v1/company/export`, {
      method: 'POST',
      headers: { authorization: `Bearer ${owner.token}` },
      body: '{"confirm": true}',
    });
    const again = () => owner.request('POST', '/company/export', { confirm: true });
    expect((await again()).body.code).toBe('export_running');
    await response.body?.cancel();
    await until('a whole export', async () => (await again()).bytes.length > 30 * 2 ** 20);
  });

  it('expires by age: first the logs, then what was said', async () => {
    const { installation } = world;
    const company = await world.company();
    const bot = await company.lightBot({ remembers: false });
    const old = await company.ask(
      bot,
      `OLDWORDS ${world.script(shell('echo x >a.txt'), sendFile('a.txt'), say('OLDWORDS'))}`,
    );
    await company.ask(bot, 'LONEWORDS', { room: 'other' });
    await untilTidy(company);
    for (const [table, column] of [
      ['turn', 'ended_at'],
      ['message', 'created_at'],
      ['session', 'created_at'],
    ])
      await sql(`update ${table} set ${column} = ${column} - interval '40 days' where tenant_id = $1`, [company.id]);
    const recent = await company.ask(bot, `NEWWORDS ${world.script(say('Fine.'))}`);
    const holding = (text: string) => rowCounts(installation, company.id, text);
    const files = () => readdirSync(join(installation.data, 'tenants', company.id, 'attachments'));
    const requests = await company.agentCalls(recent.id, 'model_request');

    expect((await company.request('PATCH', '/company/retention', { logDays: 0 })).status).toBe(400);
    await company.patch('/company/retention', { logDays: 30 });
    await until(
      'the logs to go',
      async () => !(await holding('LONEWORDS')).payload && !(await company.events(old.id, 'prompt'))[0].payload,
      120_000,
    );
    expect(await company.agentCalls(recent.id, 'model_request')).toEqual(requests);
    expect([(await holding('LONEWORDS')).message, files().length]).toEqual([1, 1]);

    expect(await company.patch('/company/retention', { conversationDays: 30 })).toEqual({
      conversationDays: 30,
      logDays: 30,
    });
    await until(
      'the talk to go',
      async () => !(await holding('LONEWORDS')).message && !(await holding('OLDWORDS')).message,
      120_000,
    );
    await untilTidy(company);
    // The recent turn's request repeats the old one, and keeps it for as long as it is kept itself.
    expect([await holding('LONEWORDS'), Object.keys(await holding('OLDWORDS')), files()]).toEqual([
      {},
      ['payload'],
      [],
    ]);
    const next = await company.ask(bot, 'Again');
    const seen = JSON.stringify(await company.agentCalls(next.id, 'model_request'));
    expect([next.status, seen.includes('NEWWORDS'), seen.includes('OLDWORDS')]).toEqual(['done', true, false]);
  });

  it("is deleted from every table and folder, across a crash, and another company's is not", async () => {
    const { installation } = world;
    const [company, other] = [await world.company(), await world.company()];
    const things = new Furnishing(world, company);
    await Promise.all([things.all(), new Furnishing(world, other).all()]);
    const running = await things.id('running turns');
    await until('the turn', async () => (await company.get(`/turns/${running}`)).status === 'running');
    await untilTidy(other);
    const {
      posting: _terms,
      search_document: _documents,
      search_page: _pages,
      ...othersRows
    } = await rowCounts(installation, other.id);
    const path = `/operator/tenants/${company.id}/deletion`;
    expect((await installation.operator.request('POST', path, { confirm: 'wrong' })).body.code).toBe('not_confirmed');

    // A locked row holds the deletion up when most tables are empty.
    const holder = new pg.Client(installation.postgres.superuserUrl);
    await holder.connect();
    await holder.query(`begin; select from workspace where tenant_id = '${company.id}' for key share`);
    await installation.operator.post(path, { confirm: company.created.slug });
    expect((await company.request('GET', '/me')).status).toBe(401);
    await until(
      'half of it',
      async () => (await sql('select from turn where tenant_id = $1', [company.id])).length === 0,
      120_000,
    );
    await expect(asApps(installation, company.id, 'delete from deletion')).rejects.toThrow('permission denied');
    await installation.kill('worker');
    await holder.end();

    await untilDeleted(world, company.id);
    // Last month's invoice, and a last one for the days since.
    expect(await rowCounts(installation, company.id)).toEqual({ invoice: 2 });
    expect(existsSync(join(installation.data, 'tenants', company.id))).toBe(false);
    // Its search index may have been built meanwhile.
    expect(await rowCounts(installation, other.id)).toMatchObject(othersRows);
    await world.company({ slug: company.created.slug });
  });

  it("is in its owner's hands in the console, and is deleted when their request is due", async () => {
    const company = await world.company();
    const visitor = await (await arrive()).signInAs(await company.member('owner'));
    await visitor.open('/data');
    await visitor.fill({ 'Days to keep logs': '30' });
    await visitor.press('Save and erase');
    await visitor.see('Saved');
    expect(await company.get('/company/retention')).toEqual({ conversationDays: null, logDays: 30 });
    await visitor.press('Export everything');
    const [archive] = await Promise.all([visitor.page.waitForEvent('download'), visitor.press('Export everything')]);
    expect(unzip(await archive.path(), join(world.installation.folder, 'downloaded'))).toContain('manifest.json');

    const askForDeletion = async () => {
      await visitor.press('Delete…');
      await visitor.page.getByLabel(/to confirm/).fill(company.created.slug);
      await visitor.press('Delete the company');
      await visitor.see(/will be deleted on/);
    };
    await askForDeletion();
    await visitor.press('Keep the company');
    await until('the request to go', async () => (await company.get('/company/deletion')).request === null);
    await askForDeletion();

    await visitor.open('/audit');
    await visitor.press('Verify');
    await visitor.see(/The chain is intact/);
    expect((await visitor.download('Export CSV')).bytes.toString()).toContain('company_exported');
    await sql('update deletion_request set due_at = now() where tenant_id = $1', [company.id]);
    expect(await untilDeleted(world, company.id)).toMatchObject({ requestedBy: 'owner' });
  });
});

describe.each(sandboxes())('under %s', (kind) => {
  const world = useWorld(kind);

  it('deletion removes the sandbox and its disk', async () => {
    const company = await world.company();
    expect((await company.ask(await company.lightBot(), 'Hello')).status).toBe('done');
    const name = `workmate-${company.id}`;
    async function found() {
      if (kind !== 'docker') {
        const desks = join(world.installation.data, 'tenants', company.id, 'desks');
        return [execFileSync('ps', ['-eww', '-o', 'args']).includes(desks), existsSync(desks)];
      }
      const parts = await Promise.allSettled([
        new Docker().getContainer(name).inspect(),
        new Docker().getVolume(name).inspect(),
      ]);
      return parts.map(({ status }) => status === 'fulfilled');
    }
    expect(await found()).toEqual([true, true]);
    await world.installation.operator.post(`/operator/tenants/${company.id}/deletion`, {
      confirm: company.created.slug,
    });
    await untilDeleted(world, company.id);
    expect(await found()).toEqual([false, false]);
  });
});

describe('the master key', () => {
  const world = useWorld('bubblewrap');
  const newKey = () => randomBytes(32).toString('base64');
  const rotate = (env = {}) => run([...WORKMATE, 'rotate-key', '--data', world.installation.data], env).ended;
  const store = (secrets: object) =>
    writeFileSync(join(world.installation.data, 'secrets.json'), JSON.stringify(secrets));
  const sealing = (key: string) => new InstallationSecrets({ masterKey: Buffer.from(key, 'base64') });

  it('is rotated, in its file or in a variable, and a rotation that was cut short is finished', async () => {
    const { installation } = world;
    const company = await world.company();
    const bot = await company.lightBot();
    await company.ask(bot, 'Hello');
    const [first, id] = [installation.secrets, randomUUID()];
    await installation.sql(
      `insert into offered_provider (id, slug, currency, api, base_url, sealed_key, models) values ($1, 'house', 'USD', 'openai-chat', $2, $3, '[]')`,
      [id, world.model.url, sealing(first.masterKey).seal('house key', `offered provider ${id}`)],
    );
    // Whatever else is sealed outside a tenant has to be added to the rotation.
    expect(
      await installation.sql(`select table_name from information_schema.columns where table_schema = 'public' group by 1
        having bool_or(data_type = 'bytea') and not bool_or(column_name = 'tenant_id') order by 1`),
    ).toEqual([{ table_name: 'offered_provider' }, { table_name: 'tenant' }]);
    async function expectWorking(key: string) {
      await installation.start();
      expect((await company.ask(bot, 'Hello')).status).toBe('done');
      const [{ sealed_key }] = await installation.sql('select sealed_key from offered_provider');
      expect(sealing(key).unseal(sealed_key, `offered provider ${id}`)).toBe('house key');
      const oldLogin = servingUrl(installation.postgres.superuserUrl, Buffer.from(first.masterKey, 'base64'));
      await expect(installation.sql('select', [], oldLogin)).rejects.toThrow('password authentication failed');
      await installation.stop();
    }
    expect((await rotate()).err).toContain('already running');
    await installation.stop();

    // As a crash leaves it before the commit, and then as one does after it.
    const next = newKey();
    for (const _crash of ['before', 'after']) {
      store({ ...first, nextMasterKey: next });
      await expect(installation.start()).rejects.toThrow('rotate-key');
      expect(await rotate()).toMatchObject({ code: 0 });
      expect(installation.secrets).toEqual({ ...first, masterKey: next });
    }
    expect(await rotate()).toMatchObject({ code: 0 });
    const { masterKey } = installation.secrets;
    expect(masterKey).not.toBe(next);
    await expectWorking(masterKey);

    const last = newKey();
    expect((await rotate({ WORKMATE_MASTER_KEY: newKey(), WORKMATE_NEW_MASTER_KEY: last })).err).toContain(
      'Nothing was changed',
    );
    expect(await rotate({ WORKMATE_MASTER_KEY: masterKey, WORKMATE_NEW_MASTER_KEY: last })).toMatchObject({ code: 0 });
    await expect(installation.start()).rejects.toThrow('master key is not the one');
    installation.env = { WORKMATE_MASTER_KEY: last };
    await expectWorking(last);
  });
});
