import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { repeatOutput, say, sendFile, shell } from '../stand-ins/model/scripted-model.js';
import { useBrowser } from '../support/browser.js';
import { cloneOf } from '../support/clone.js';
import { type Company, filePath } from '../support/company.js';
import { sandboxes } from '../support/installation.js';
import { gate, until } from '../support/waiting.js';
import { useWorld } from '../support/world.js';

const MB = 2 ** 20;
const LIMIT_MB = 40;

const writing = (path: string, mb: number) => `head -c ${mb}M /dev/urandom >${path}`;

const untilStorage = (company: Company, holds: (use) => boolean) =>
  until('a measurement', async () => {
    const use = await company.get('/storage');
    return use.measuredAt && !use.isClearing && holds(use) && use;
  });

function attach(company: Company, bot: string, mb: number) {
  const body = new FormData();
  body.set('message', JSON.stringify({ room: 'files', text: 'Here.' }));
  body.append('files', new File([randomBytes(mb * MB)], 'scan.bin'));
  return company.request('POST', `/bots/${bot}/messages/with-files`, body);
}

/** No regular measurement comes within a test, so one that does has been set off by what was written. */
function useLimitedWorld(sandbox: Parameters<typeof useWorld>[0], env: NodeJS.ProcessEnv = {}) {
  const world = useWorld(sandbox, () => ({
    WORKMATE_STORAGE_MB: String(LIMIT_MB),
    WORKMATE_STORAGE_SECONDS: '3600',
    ...env,
  }));
  async function open() {
    const company = await world.company();
    const bot = await company.lightBot();
    const run = (command: string, room = 'main') =>
      company.ask(bot, world.script(shell(command), repeatOutput), { room });
    return { company, bot, run };
  }
  return { world, open };
}

describe.each([...sandboxes(), 'none'] as const)('desks under %s', (sandbox) => {
  const { world, open } = useLimitedWorld(sandbox);
  let [company, bot, run] = [] as unknown as [Company, string, Awaited<ReturnType<typeof open>>['run']];
  // Without a sandbox there can be only one company.
  beforeAll(async () => ({ company, bot, run } = await open()));
  const clear = async () => {
    await company.post('/storage/clearing');
    return untilStorage(company, () => true);
  };

  it('counts what an agent has closed, follows no link, and is cleared without a loss', async () => {
    const close = sandbox === 'none' ? 'true' : 'chmod 0 ~/closed';
    await run(`mkdir ~/closed; ${writing('~/closed/a', 8)}; ${close}; ln -s /usr ~/link; echo kept >docs/a.md`);
    const { sandboxBytes } = await untilStorage(company, (use) => use.sandboxBytes > 0);
    expect(sandboxBytes / MB).toBeCloseTo(8.4, 0);
    expect((await clear()).sandboxBytes).toBe(0);
    expect((await run('cat docs/a.md ../approved/AGENTS.md | head -1; ls ~/closed 2>/dev/null')).reply).toBe('kept');
  });

  it('stops the turn that fills the disk and no other, holds its small files, and lets the next one work', async () => {
    await company.putFile(bot, 'docs/grown.log', 'as before');
    const held = gate(say('Undisturbed.'));
    const bystander = await company.send(bot, world.script(held.step), { room: 'bystander' });
    await held.reached;
    // In one step each: a part that was caught half written would count as a small file.
    const flood = `for n in $(seq 10); do fallocate -l 12M docs/part-$n.bin; done; ${writing('~/more', 20)}`;
    const turn = await run(`echo draft >docs/notes.md; ${writing('docs/grown.log', 11)}; ${flood}; sleep 100`);
    expect(turn).toMatchObject({
      status: 'failed',
      error: { code: 'storage_limit', message: expect.stringContaining('over its storage limit of 40 MB') },
    });
    expect(await company.holds(bot)).toMatchObject([{ reason: 'stopped', paths: ['docs/notes.md'] }]);
    expect((await run('ls docs ~ | grep -c -e part -e more; cat docs/grown.log')).reply).toBe('0\nas before');
    await untilStorage(company, (use) => use.usedBytes < 5 * MB);
    held.open();
    expect((await company.outcome(bystander)).reply).toBe('Undisturbed.');
  });

  it('clears the largest idle desk to make room for a turn', async () => {
    await clear();
    await run(writing('~/cache', 30), 'large');
    await run(writing('~/cache', 1), 'small');
    // Other tests free space on the same disk, which can hide a small write until the regular measurement.
    const measure = () => company.sql('update storage_use set due_at = now() where tenant_id = $1', [company.id]);
    await measure();
    await untilStorage(company, (use) => use.sandboxBytes > 31 * MB);
    const held = gate(say('Done.'));
    const turnId = await company.send(bot, world.script(shell(writing('~/cache', 20)), held.step));
    await held.reached;
    await measure();
    await untilStorage(company, (use) => use.sandboxBytes > 20 * MB && use.sandboxBytes < 25 * MB);
    held.open();
    expect((await company.outcome(turnId)).reply).toBe('Done.');
    expect((await run('ls ~/cache | wc -l', 'small')).reply).toBe('1');
    expect((await run('ls ~/cache 2>/dev/null | wc -l', 'large')).reply).toBe('0');
  });

  it('lets no single file grow without end between two measurements', async () => {
    expect((await run('{ truncate -s 1G ~/sparse; } 2>/dev/null; stat -c %s ~/sparse')).reply).toBe('0');
  });
});

describe('repositories and attachments', () => {
  const { world, open } = useLimitedWorld('bubblewrap');
  const arrive = useBrowser(() => world.installation);
  const NO_ROOM = {
    code: 'storage_full',
    detail: expect.stringMatching(/no room for this: it takes 15 MB, and (9\.\d|10) MB of 40 MB are left/),
  };

  it('refuses what does not fit, whichever way it comes, and takes what does', async () => {
    const { company, bot } = await open();
    await company.putFile(bot, 'docs/large.bin', randomBytes(30 * MB));
    const upload = await company.request('PUT', filePath(bot, 'docs/more.bin'), randomBytes(15 * MB));
    expect(upload).toMatchObject({ status: 413, body: NO_ROOM });
    expect(await attach(company, bot, 15)).toMatchObject({ status: 413, body: NO_ROOM });
    expect((await company.get(`/bots/${bot}/messages?room=files`)).items).toEqual([]);

    const { git, commit } = await cloneOf(world.installation, company, bot);
    await commit('more.bin', randomBytes(15 * MB));
    await expect(git('push')).rejects.toThrow("The company's storage has no room for this");
    const url = `${world.installation.url}/git/${bot}.git`;
    const imported = await company.request('POST', '/workspaces', { slug: 'copy', url, password: company.token });
    expect(imported.body.code).toBe('storage_full');
    await company.putFile(bot, 'docs/small.md', 'It fits.');
    expect((await untilStorage(company, () => true)).repositoryBytes / MB).toBeCloseTo(30.2, 0);
  });

  it('lets in no more than fits of uploads that come together', async () => {
    const { company, bot } = await open();
    const uploads = Array.from({ length: 6 }, (_, n) =>
      company.request('PUT', filePath(bot, `docs/${n}`), randomBytes(12 * MB)),
    );
    expect((await Promise.all(uploads)).map(({ status }) => status).sort((a, b) => a - b)).toEqual([
      200, 200, 200, 413, 413, 413,
    ]);
  });

  it("takes the limit from the company's plan, where that sets one", async () => {
    const { company, bot } = await open();
    await company.sql(
      `insert into plan (slug, name, currency, monthly_fee, included_usage, sandbox_hour, storage_mb, is_default)
       values ('small', 'Small', 'USD', 0, 0, 0, 2, false)`,
      [],
    );
    await company.sql(
      `insert into account (tenant_id, currency, plan, open_month) values ($1, 'USD', 'small', to_char(now(), 'YYYY-MM'))
       on conflict (tenant_id) do update set plan = 'small'`,
      [company.id],
    );
    expect((await company.get('/storage')).limitBytes).toBe(2 * MB);
    expect((await attach(company, bot, 3)).body.code).toBe('storage_full');
  });

  it('tells an agent that a file has no room to be sent', async () => {
    const { company, bot } = await open();
    const other = await company.lightBot();
    await company.putFile(other, 'docs/large.bin', randomBytes(36 * MB));
    const script = world.script(shell('truncate -s 5M $TMPDIR/a.bin'), sendFile('../home/tmp/a.bin'), repeatOutput);
    expect((await company.ask(bot, script)).reply).toMatch(/^The company's storage has no room for this/);
  });

  it("frees the conversations' copies of saved work, and keeps held work, diffs and undo", async () => {
    const { company, bot, run } = await open();
    const saved = await run(`${writing('docs/a.bin', 6)}; echo one >docs/a.md; echo rule >skills/held.md`);
    const before = await untilStorage(company, (use) => use.repositoryBytes > 12 * MB);
    await company.post('/storage/clearing');
    const after = await untilStorage(company, () => true);
    expect((before.repositoryBytes - after.repositoryBytes) / MB).toBeCloseTo(6.1, 0);
    expect(JSON.stringify(await company.get(`/turns/${saved.id}/diff`))).toContain('+one');
    await company.post(`/workspaces/${bot}/holds/${(await company.holds(bot))[0].id}/release`);
    await company.post(`/turns/${saved.id}/undo`);
    expect([await company.file(bot, 'skills/held.md'), await company.file(bot, 'docs/a.md')]).toEqual([
      'rule\n',
      undefined,
    ]);
  });

  it('says in chat and on the console that it is full and by how much, and goes on once an admin has made room', async () => {
    const { company, bot, run } = await open();
    await company.outcome((await attach(company, bot, 36)).body.turnId);
    const keeper = await company.lightBot();
    // A turn's commit is never refused for its size, and that is how a company gets over its limit.
    await company.ask(keeper, world.script(shell(writing('docs/a.bin', 6)), say('Done.')));
    await company.post('/storage/clearing');
    const use = await untilStorage(company, ({ isFull }) => isFull);
    expect(use).toMatchObject({ limitBytes: LIMIT_MB * MB, overBytes: use.usedBytes - LIMIT_MB * MB });

    const asked = world.model.requests.length;
    expect((await run('true')).error).toEqual({
      code: 'storage_full',
      message: expect.stringMatching(
        /is full: its files take 42\.\d MB of 40 MB, which is 2\.\d MB too much\. An admin can/,
      ),
    });
    await company.ask(bot, '请帮我看一下库存', { room: 'chinese' });
    expect((await company.outcomesIn(bot, 'chinese'))[0].text).toContain('公司的存储空间已满');
    expect(world.model.requests).toHaveLength(asked);
    expect((await (await open()).run('echo unaffected')).reply).toBe('unaffected');

    const admin = await company.member('admin');
    const chinese = await (
      await arrive({ locale: 'zh-CN', colorScheme: 'dark', viewport: { width: 390, height: 800 } })
    ).signInAs(admin);
    const english = await (await arrive()).signInAs(admin);
    await chinese.open('/storage');
    await chinese.see(/存储空间已满，超出上限 2\.\d MB/);
    await english.open('/');
    await english.follow('Open the storage');
    await english.see(/^42\.\d MB of 40\.0 MB$/);
    for (const [name, visitor] of Object.entries({ chinese, english })) {
      expect(await visitor.barriers()).toEqual([]);
      if (process.env.SCREENSHOTS)
        await visitor.page.screenshot({ path: join(process.env.SCREENSHOTS, `storage-${name}.png`) });
    }

    await company.post('/storage/clearing', { attachmentsOlderThanDays: 1 });
    expect((await untilStorage(company, () => true)).isFull).toBe(true);
    await english.press('Remove old attachments');
    await english.fill({ 'Older than, in days': '0' });
    await english.press('Remove them for good');
    await english.see(/^6\.\d MB of 40\.0 MB$/);
    expect((await run('ls ~/attachments 2>/dev/null | wc -l', 'files')).reply).toBe('0');
    expect((await company.get('/audit-trail')).items).toContainEqual(
      expect.objectContaining({ action: 'attachments_removed', data: { olderThanDays: '0' } }),
    );
  });
});

describe('an idle company', () => {
  const { open } = useLimitedWorld('bubblewrap', { WORKMATE_STORAGE_SECONDS: '1', WORKMATE_DESK_DAYS: '0.0001' });

  it('loses its old desks, and is then not looked at until it writes again', async () => {
    const { company, run } = await open();
    const rows = () => company.sql('select * from storage_use where tenant_id = $1', [company.id]);
    expect(await rows()).toEqual([]);
    await run(writing('~/cache', 2));
    await until('a regular measurement', async () => (await rows())[0].sandboxes > 2 * MB);
    await until('rest', async () => (await rows()).some((row) => !row.due_at && !row.lease_until));
    expect(await rows()).toMatchObject([{ sandboxes: '0' }]);
    expect((await run('ls ~/cache 2>/dev/null | wc -l')).reply).toBe('0');
    await until('the next measurement', async () => (await rows())[0].sandboxes > 0);
  });
});
