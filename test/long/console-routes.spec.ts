import { execFile, execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { createServer, request as httpRequest } from 'node:http';
import type { AddressInfo } from 'node:net';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import type { FeishuStandIn } from '../stand-ins/chat/feishu.js';
import { repeatOutput, say, sendFile, shell } from '../stand-ins/model/scripted-model.js';
import type { Client } from '../support/client.js';
import { type Company, filePath, modelNamed } from '../support/company.js';
import { gate, until } from '../support/waiting.js';
import { useWorld } from '../support/world.js';

const world = useWorld('bubblewrap');

const IN_GROUP = { kind: 'group', mentioned: true };
const doing = (command: string) => world.script(shell(command), repeatOutput);
const gitUrl = (workspace: string) => `${world.installation.url}/git/${workspace}.git`;

async function open(fields?: object) {
  const company = await world.company();
  return { company, bot: await company.lightBot(fields) };
}

/** For what `Client` hides: headers. */
function raw(
  { token }: Client,
  path: string,
  { headers, ...init }: Omit<RequestInit, 'headers'> & { headers?: Record<string, string> },
) {
  const all = { authorization: `Bearer ${token}`, ...headers };
  return fetch(`${world.installation.url}/api/v1${path}`, { ...init, headers: all });
}

/** A real clone, on a machine with no git settings. A failure rejects with what git said. */
async function clone({ token }: Pick<Client, 'token'>, workspace: string) {
  const cwd = mkdtempSync(join(world.installation.folder, 'clone-'));
  const env = { PATH: process.env.PATH, HOME: cwd, GIT_CONFIG_NOSYSTEM: '1', GIT_TERMINAL_PROMPT: '0' };
  const person = ['-c', 'user.name=小林', '-c', 'user.email=lin@firm.example'];
  const git = async (...args: string[]) =>
    (await promisify(execFile)('git', [...person, ...args], { cwd, env })).stdout.trim();
  await git('clone', gitUrl(workspace).replace('//', token ? `//me:${token}@` : '//'), '.');
  return {
    git,
    /** A few objects that stand for a million files. Resolves with the commit. */
    multiply: async () => {
      let entry = `100644 blob ${await git('rev-parse', 'HEAD:AGENTS.md')}`;
      for (let depth = 0; depth < 3; depth++) {
        const input = Array.from({ length: 100 }, (_, name) => `${entry}\t${name}\n`).join('');
        entry = `040000 tree ${execFileSync('git', ['mktree'], { cwd, env, input }).toString().trim()}`;
      }
      return git('commit-tree', '-p', 'HEAD', '-m', 'Many', entry.slice(-40));
    },
    cwd,
    read: (path: string) => readFileSync(join(cwd, path), 'utf8'),
    commit: async (path: string, content: string | Buffer, subject = `Write ${path}`) => {
      mkdirSync(dirname(join(cwd, path)), { recursive: true });
      writeFileSync(join(cwd, path), content);
      await git('add', '--all');
      await git('commit', '-m', subject);
      return git('rev-parse', 'HEAD');
    },
  };
}

const trailOf = async (company: Company, action: string) =>
  (await company.get('/audit-trail')).items.filter((entry) => entry.action === action);

describe('git over HTTP', () => {
  it.concurrent('lets readers clone and maintainers push, forward and to main only', async () => {
    const company = await world.company();
    const [member, maintainer] = [await company.member(), await company.member('maintainer')];
    const bot = await company.lightBot({ maintainers: [maintainer.id] });
    expect((await member.get('/workspaces')).items).toMatchObject([
      { slug: bot, bots: [bot], mayChange: false, gitUrl: gitUrl(bot) },
    ]);
    const reader = await clone(member, bot);
    expect(reader.read('AGENTS.md')).toBe(await company.file(bot, 'AGENTS.md'));
    await reader.commit('docs/mine.md', 'mine\n');
    await expect(reader.git('push')).rejects.toThrow('you lack the right');

    const writer = await clone(maintainer, bot);
    const from = await writer.git('rev-parse', 'HEAD');
    // Past 1 MB git probes first, and then sends in chunks.
    await writer.commit('docs/noise.bin', randomBytes(2 ** 21));
    const to = await writer.commit('docs/价格.md', 'Cups cost 9.\n');
    await writer.git('push');
    expect((await member.ask(bot, doing('cat docs/价格.md'))).reply).toContain('Cups cost 9.');

    await expect(writer.git('push', 'origin', 'HEAD:side')).rejects.toThrow('only the branch main');
    await expect(writer.git('push', 'origin', 'HEAD:refs/tags/v1')).rejects.toThrow('only the branch main');
    await expect(writer.git('push', 'origin', ':main')).rejects.toThrow('only moves forward');
    await writer.git('commit', '--amend', '-m', 'Rewritten');
    await expect(writer.git('push', '--force')).rejects.toThrow('only moves forward');
    expect(await company.git(bot, 'fsck', '--unreachable')).not.toContain('commit');
    expect(await company.git(bot, 'for-each-ref', '--format=%(refname) %(objectname)')).toBe(`refs/heads/main ${to}`);
    expect(await trailOf(company, 'workspace_pushed')).toMatchObject([
      { actorId: maintainer.id, data: { workspace: bot, from, to } },
    ]);
  });

  it.concurrent('does not credit a push with what others saved meanwhile', async () => {
    const { company, bot } = await open();
    const { promise: saved, resolve } = Promise.withResolvers<unknown>();
    const body = ReadableStream.from(
      (async function* () {
        yield Buffer.from('00');
        await saved;
        yield Buffer.from('00');
      })(),
    );
    const headers = { authorization: `Bearer ${company.token}` };
    const push = fetch(`${gitUrl(bot)}/git-receive-pack`, { method: 'POST', headers, body, duplex: 'half' });
    await clone(company, bot);
    resolve(await company.putFile(bot, 'docs/a.md', 'a'));
    await (await push).text();
    expect(await trailOf(company, 'workspace_pushed')).toEqual([]);
  });

  it.concurrent('ends git when its client leaves in the middle of a push', async () => {
    const { company, bot } = await open();
    const isRunning = async () => {
      const pids = readdirSync('/proc').filter((name) => /^\d+$/.test(name));
      const commands = await Promise.all(pids.map((pid) => readFile(`/proc/${pid}/cmdline`, 'utf8').catch(() => '')));
      return commands.some((command) => command.includes('receive-pack') && command.includes(company.id));
    };
    const headers = { authorization: `Bearer ${company.token}` };
    const push = httpRequest(`${gitUrl(bot)}/git-receive-pack`, { method: 'POST', headers }).on(
      'error',
      () => undefined,
    );
    push.write('00');
    await until('git to start', isRunning);
    push.destroy();
    await until('git to end', async () => !(await isRunning()));
    expect((await company.request('GET', `/workspaces/${bot}/folder`)).status).toBe(200);
  });

  it.concurrent('takes no more files than a workspace can have, and nor does an import', async () => {
    const { company, bot } = await open();
    const { git, multiply, cwd } = await clone(company, bot);
    const many = await multiply();
    await expect(git('push', 'origin', `${many}:main`)).rejects.toThrow('200000 files and folders');

    // Put there behind Workmate's back, to have a server that holds it.
    await company.git(bot, 'fetch', cwd, `${many}:refs/heads/main`);
    const { body } = await company.request('POST', '/workspaces', {
      slug: 'many',
      url: gitUrl(bot),
      password: company.token,
    });
    expect(body.code).toBe('import_too_large');
  });

  it.concurrent('turns away strangers, other tenants and removed members, and gives out no held work', async () => {
    const { company, bot } = await open();
    const member = await company.member();
    await member.ask(bot, doing('echo Unreviewed. >>AGENTS.md'));
    const [{ commit }] = await company.sql('select commit from hold where tenant_id = $1', [company.id]);
    const { git } = await clone(company, bot);
    await expect(git('fetch', 'origin', commit)).rejects.toThrow(/unadvertised object|not our ref/);
    const wish = await company.request(
      'POST',
      `//git/${bot}.git/git-upload-pack`,
      `0032want ${commit}\n00000009done\n`,
    );
    expect(wish.body).toContain('not our ref');
    expect(await git('log', '--all', '-p')).not.toContain('Unreviewed.');

    await expect(clone({ token: undefined }, bot)).rejects.toThrow('could not read Username');
    await expect(clone(world.installation.operator, bot)).rejects.toThrow('Authentication failed');
    await expect(clone(await world.company(), bot)).rejects.toThrow('not found');
    await expect(clone(await company.member('guest'), bot)).rejects.toThrow('not found');
    await company.ok('DELETE', `/members/${member.id}`);
    await expect(clone(member, bot)).rejects.toThrow('Authentication failed');
  });
});

describe('an import', () => {
  it.concurrent('brings the history, and a bot works there without an AGENTS.md', async () => {
    const [origin, company] = [await world.company(), await world.company()];
    await origin.post('/workspaces', { slug: 'source' });
    const source = await clone(origin, 'source');
    await source.git('rm', '-r', '.');
    // What real repositories have, and what a turn must leave as it is.
    await source.commit('built.log', 'a\r\n');
    symlinkSync('README.md', join(source.cwd, 'link.md'));
    await source.commit('.gitignore', '*.log\n');
    await source.commit('README.md', 'Imported.\n');
    writeFileSync(join(source.cwd, '.gitattributes'), '* text=auto\n');
    await source.git('add', '.gitattributes');
    await source.git('update-index', '--add', '--cacheinfo', `160000,${'1'.repeat(40)},vendor`);
    await source.git('commit', '-m', 'Add a submodule');
    await source.git('push');

    const access = { url: ` ${gitUrl('source')}/ `, password: ` ${origin.token}\n` };
    expect(await company.post('/workspaces', { slug: 'handbook', ...access })).toMatchObject({ slug: 'handbook' });
    expect(await company.git('handbook', 'rev-list', 'main')).toBe(await source.git('rev-list', 'HEAD'));
    expect(await trailOf(company, 'workspace_imported')).toMatchObject([{ data: { url: gitUrl('source') } }]);
    expect(await company.git('handbook', 'config', '--list', '--local')).not.toMatch(/127\.0\.0\.1|Basic/);
    expect(world.installation.output).not.toContain(origin.token);
    expect((await company.request('POST', '/workspaces', { slug: 'handbook', ...access })).status).toBe(409);

    const turn = await company.ask(await company.lightBot({ workspace: 'handbook' }), doing('tee copy.md <README.md'));
    expect([turn.files, await company.file('handbook', 'copy.md')]).toEqual([['copy.md'], 'Imported.\n']);
    expect((await company.get('/workspaces/handbook/folder')).items.map(({ name }) => name)).toEqual([
      '.gitattributes',
      '.gitignore',
      'README.md',
      'built.log',
      'copy.md',
      'link.md',
    ]);
  });

  it.concurrent('that fails names its cause and leaves nothing behind', async () => {
    const [origin, company] = [await world.company(), await world.company()];
    await origin.post('/workspaces', { slug: 'source' });
    const asked: string[] = [];
    const server = createServer((request, response) => {
      asked.push(request.url ?? '');
      if (request.url?.startsWith('/cut')) response.destroy();
      else response.writeHead(302, { location: '/elsewhere' }).end();
    });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    const own = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
    const [url, password] = [gitUrl('source'), origin.token];
    try {
      for (const [fields, code] of [
        [{ url }, 'import_unauthorized'],
        [{ url, password: 'wmt_wrong' }, 'import_unauthorized'],
        [{ url, password, branch: 'missing' }, 'import_no_branch'],
        [{ url: gitUrl('missing'), password }, 'import_not_found'],
        [{ url: `${own}/moved.git` }, 'import_redirected'],
        [{ url: `${own}/cut.git` }, 'import_unreachable'],
        [{ url: url.replace('//', `//me:${password}@`) }, 'invalid_input'],
        [{ url: `file://${world.installation.folder}` }, 'invalid_input'],
      ] as const) {
        const { status, body } = await company.request('POST', '/workspaces', { slug: 'wanted', ...fields });
        expect([fields, status, body.code]).toEqual([fields, 400, code]);
      }
    } finally {
      server.close();
    }
    expect(asked.filter((path) => path.includes('elsewhere'))).toEqual([]);
    expect((await company.get('/workspaces')).items).toEqual([]);
    expect(readdirSync(join(world.installation.data, 'tenants', company.id, 'workspaces'))).toEqual([]);
  });
});

describe('a workspace', () => {
  it.concurrent('shows its folders, its history and each commit, merges and the first one too', async () => {
    const { company, bot } = await open();
    const { git, commit } = await clone(company, bot);
    const root = await git('rev-parse', 'HEAD');
    const saved = await company.putFile(bot, '资料/价格 表.md', '九\n');
    const side = await commit('资料/旧/a.md', 'a\n');
    await git('fetch');
    await git('reset', '--hard', saved);
    await git('merge', '-m', '合并', side);
    await git('push');
    const merge = await git('rev-parse', 'HEAD');
    const get = (path: string) => company.get(`/workspaces/${bot}/${path}`);

    const first = await get('folder?path=资料&limit=1');
    expect([first.items, await get(`folder?path=资料&after=${first.next}`)]).toEqual([
      [{ name: '旧', kind: 'folder', size: null }],
      { items: [{ name: '价格 表.md', kind: 'file', size: 4 }], next: null },
    ]);
    expect((await get('folder')).items).toContainEqual({ name: '资料', kind: 'folder', size: null });

    const newest = await get('commits?limit=2');
    expect(newest.items).toMatchObject([{ id: merge, author: '小林', subject: '合并' }, { id: saved }]);
    expect(await get(`commits?after=${newest.next}`)).toMatchObject({ items: [{ id: root }], next: null });
    expect((await get('commits?path=资料/价格 表.md')).items).toMatchObject([{ subject: 'Save 资料/价格 表.md' }]);
    expect(await get(`commits/${merge}`)).toMatchObject({
      files: [{ path: '资料/旧/a.md', added: 1, removed: 0 }],
      diff: expect.stringMatching(/^diff --git a\/资料\/旧\/a\.md[^]*\n\+a$/),
    });
    expect((await get(`commits/${root}`)).diff).toContain('+++ b/AGENTS.md');

    for (const [path, status] of [
      ['folder?path=missing', 404],
      ['folder?path=AGENTS.md', 404],
      ['folder?path=../x', 400],
      ['commits?path=%00', 400],
      ['commits?after=--all', 404],
      ['commits/main', 404],
      [`commits/${'0'.repeat(40)}`, 404],
      [`commits/${await git('rev-parse', 'HEAD^{tree}')}`, 404],
    ] as const)
      expect([path, (await company.request('GET', `/workspaces/${bot}/${path}`)).status]).toEqual([path, status]);
  });

  it.concurrent("keeps an editor from overwriting another's work, and removes files", async () => {
    const { company, bot } = await open();
    const path = filePath(bot, 'docs/清单.md');
    const put = async (body: string, headers: Record<string, string>) =>
      (await (await raw(company, path, { method: 'PUT', body, headers })).json()).code ?? 'saved';
    expect([await put('one', { 'if-none-match': '*' }), await put('two', { 'if-none-match': '*' })]).toEqual([
      'saved',
      'file_exists',
    ]);
    const seen = (await raw(company, path, {})).headers.get('etag') ?? '';
    expect([await put('two', { 'if-match': `W/${seen}` }), await put('three', { 'if-match': seen })]).toEqual([
      'saved',
      'file_changed',
    ]);
    expect(await company.file(bot, 'docs/清单.md')).toBe('two');

    expect((await company.request('DELETE', filePath(bot, 'docs'))).status).toBe(404);
    const { commit } = await company.ok('DELETE', path);
    expect((await company.get(`/workspaces/${bot}/commits/${commit}`)).files).toEqual([
      { path: 'docs/清单.md', added: 0, removed: 1 },
    ]);
    expect([(await company.request('DELETE', path)).status, await put('four', { 'if-match': seen })]).toEqual([
      404,
      'file_changed',
    ]);
  });

  it.concurrent('shows a reviewer all of a held change, whatever bytes it has', async () => {
    const { company, bot } = await open();
    await (await company.member()).ask(bot, doing(`printf 'Hidden.\\0\\n' >>AGENTS.md`));
    const [{ id }] = await company.holds(bot);
    expect((await company.get(`/workspaces/${bot}/holds/${id}/diff`)).diff).toContain('+Hidden.');
  });
});

describe("a provider's test", () => {
  const ledger = (company: Company) =>
    company.sql('select purpose, provider_id is not null as saved from usage_entry where tenant_id = $1 order by id', [
      company.id,
    ]);

  it.concurrent.each(['openai-chat', 'openai-responses', 'anthropic'])(
    'over %s is metered once, saved or not',
    async (api) => {
      const company = await world.company({ api });
      const trial = { api, baseUrl: ` ${world.model.url}/ `, model: modelNamed('m1') };
      for (const key of [{ apiKey: ` ${company.key}\n` }, { provider: 'main' }])
        expect(await company.post('/providers/test', { ...trial, ...key })).toMatchObject({ answer: 'Hello.' });
      expect(await ledger(company)).toEqual([
        { purpose: 'trial', saved: false },
        { purpose: 'trial', saved: true },
      ]);
      const { input, cacheRead, cacheWrite, output } = world.model.countedFor(company.key);
      expect(await company.get('/usage')).toMatchObject({
        calls: 2,
        estimatedCalls: 0,
        inputTokens: input + cacheRead + cacheWrite,
        outputTokens: output,
      });
      expect(await company.sql('select from reservation where tenant_id = $1', [company.id])).toEqual([]);
    },
  );

  it.concurrent('names what is wrong, costs nothing then, and sends a saved key to no other server', async () => {
    const company = await world.company();
    const trial = { api: 'openai-chat', baseUrl: world.model.url, model: modelNamed('m1') };
    for (const [fields, code] of [
      [{ apiKey: 'sk-wrong-key' }, 'provider_key_rejected'],
      [{ provider: 'main', model: modelNamed('retired') }, 'model_unknown'],
      [{ provider: 'main', baseUrl: world.platforms.slack.url }, 'api_key_required'],
      [{ provider: 'missing' }, 'provider_not_found'],
      [{}, 'invalid_input'],
    ] as const) {
      const { body } = await company.request('POST', '/providers/test', { ...trial, ...fields });
      expect([fields, body.code, JSON.stringify(body).includes('sk-')]).toEqual([fields, code, false]);
    }
    expect(Number((await company.get('/usage')).cost)).toBe(0);
  });

  it.concurrent('does not pass a server that answers, but not as a model', async () => {
    const server = createServer((_request, response) =>
      response.writeHead(200, { 'content-type': 'text/html' }).end('<h1>Welcome</h1>'),
    );
    await once(server.listen(0, '127.0.0.1'), 'listening');
    const baseUrl = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
    const trial = { api: 'openai-chat', baseUrl, model: modelNamed('m1'), apiKey: 'sk-any' };
    const { status } = await (
      await world.company()
    )
      .request('POST', '/providers/test', trial)
      .finally(() => server.close());
    expect(status).toBe(502);
  });

  it.concurrent('has presets whose models can be saved as they are', async () => {
    const company = await world.company();
    const { items } = await company.get('/providers/presets');
    expect(items.map(({ slug }) => slug)).toEqual(expect.arrayContaining(['openai', 'anthropic', 'deepseek', 'qwen']));
    for (const { slug, api, models } of items) {
      const saved = await company.post('/providers', { slug, api, models, baseUrl: world.model.url, apiKey: 'sk-any' });
      expect(saved.models).toEqual(models);
    }
  });
});

describe('a rollback', () => {
  it.concurrent('is a new revision, keeps the list, and takes an admin where it moves the bot', async () => {
    const company = await world.company();
    const maintainer = await company.member('maintainer');
    const bot = await company.lightBot({ maintainers: [maintainer.id] });
    await company.patch(`/bots/${bot}`, { workspace: 'other' });
    await company.patch(`/bots/${bot}`, { role: 'You sell.', safeCommands: ['ls'], members: [] });
    const back = await maintainer.post(`/bots/${bot}/rollback`, { revision: 2 });
    expect(back).toMatchObject({ revision: 4, role: 'You keep the stock.', members: [] });
    const { items } = await company.get(`/bots/${bot}/revisions`);
    expect([items[3].settings, items[3].createdBy]).toEqual([items[1].settings, maintainer.id]);
    const statusOf = async (who: Client, revision: number) =>
      (await who.request('POST', `/bots/${bot}/rollback`, { revision })).status;
    expect([await statusOf(maintainer, 1), await statusOf(company, 5), await statusOf(company, 1)]).toEqual([
      403, 404, 200,
    ]);
  });
});

describe('conversations', () => {
  it.concurrent('are listed for those who may read them, and page both ways from a message', async () => {
    const { company, bot } = await open();
    const member = await company.member();
    await member.send(bot, '/status', { room: 'mine' });
    const ids: string[] = [];
    for (let index = 0; index < 9; index++)
      ids.push(
        (await member.post(`/bots/${bot}/messages`, { room: 'all', kind: 'group', text: `m${index}` })).messageId,
      );
    const list = async (who: Client, query = '') => (await who.get(`/conversations?${query}`)).items;
    const [group, direct] = await list(member);
    expect([group, direct]).toMatchObject([
      { bot, kind: 'group', name: 'all', platform: null },
      { kind: 'direct', memberId: member.id },
    ]);
    expect([
      await list(company),
      await list(member, 'room=mine'),
      await list(company, 'room=mine'),
      await list(member, `after=${group.id}&threads=false`),
      await list(member, 'kind=group'),
      await list(member, 'bot=other'),
    ]).toEqual([[group], [direct], [], [direct], [group], []]);
    for (const tail of ['', '/messages', '/sessions', '/turns'])
      expect((await company.request('GET', `/conversations/${direct.id}${tail}`)).status).toBe(404);

    const page = async (query: string) => {
      const { items, next, hasNewer } = await member.get(`/conversations/${group.id}/messages?${query}`);
      return [items.map(({ text }) => text).join(' '), next, hasNewer];
    };
    expect(await page('limit=3')).toEqual(['m8 m7 m6', ids[6], false]);
    expect(await page(`limit=9&after=${ids[2]}`)).toEqual(['m1 m0', null, false]);
    expect(await page(`limit=3&around=${ids[4]}`)).toEqual(['m5 m4 m3', ids[3], true]);
    expect(await page(`limit=3&around=${ids[7]}`)).toEqual(['m8 m7 m6', ids[6], false]);
    expect(await page(`limit=1&around=${ids[0]}`)).toEqual(['m0', null, true]);
    expect(await page(`limit=2&around=${ids[4]}`)).toEqual([expect.stringContaining('m4'), expect.anything(), true]);
  });

  it.concurrent('show sessions, and each turn with its steps, files and cost', async () => {
    const { company, bot } = await open({ remembers: false });
    const script = world.script(shell('echo a >docs/a.md'), sendFile('docs/a.md'), say('Done.'));
    const first = await company.ask(bot, script);
    await company.ok('PUT', `/turns/${first.id}/feedback`, { rating: 'up' });
    const record = await company.get(`/turns/${first.id}/record`);
    expect(record).toMatchObject({
      bot,
      workspace: bot,
      request: script,
      error: null,
      steps: 1,
      rating: 'up',
      changes: { state: 'saved', fileCount: 1 },
      files: [{ name: 'a.md', size: 2 }],
      calls: [{ purpose: 'turn' }, { purpose: 'turn' }, { purpose: 'turn' }],
      cost: (await company.get('/usage')).cost,
    });
    const get = (tail: string) => company.get(`/conversations/${record.conversationId}/${tail}`);
    expect(await get(`attachments/${record.files[0].id}`)).toBe('a\n');
    expect(await get('messages')).toMatchObject({
      items: [{ kind: 'reply', text: 'Done.' }, { text: script }],
      turns: [{ id: first.id }],
    });
    expect(JSON.stringify(await company.get(`/turns/${first.id}/view`))).toContain('echo a');

    const requests = async (query: string) =>
      (await company.get(`/turns/${first.id}/events?${query}`)).items.filter(({ type }) => type === 'model_request');
    const [brief, whole] = [await requests('brief=true'), await requests('')];
    expect(brief.map(({ data, payload }) => [data.callId, payload])).toEqual(
      record.calls.map(({ id }) => [id, undefined]),
    );
    expect(JSON.stringify(whole[0].payload)).toContain(script);

    await company.send(bot, '/new');
    const second = await company.ask(bot, 'Hello');
    expect((await get('sessions')).items).toMatchObject([{ turnIds: [first.id] }, { turnIds: [second.id] }]);
    expect(await get('turns?limit=1')).toMatchObject({ items: [{ id: second.id }], next: second.id });
    for (const query of [`after=${second.id}`, `session=${first.sessionId}`])
      expect((await get(`turns?${query}`)).items).toMatchObject([{ id: first.id }]);
  });

  it.concurrent("keep a colleague's log, which holds the company's memory, from a guest", async () => {
    const company = await world.company();
    const guest = await company.member('guest');
    const bot = await company.lightBot({ members: [guest.id] });
    await company.post(`/bots/${bot}/memory`, { scope: 'team', text: 'The margin is forty percent.' });
    const theirs = await company.ask(bot, 'Hello', IN_GROUP);
    expect(JSON.stringify(await company.events(theirs.id))).toContain('forty percent');
    for (const tail of ['events', 'memory'])
      expect((await guest.request('GET', `/turns/${theirs.id}/${tail}`)).status).toBe(403);
    for (const tail of ['', '/record', '/view', '/stream'])
      expect(JSON.stringify(await guest.get(`/turns/${theirs.id}${tail}`))).not.toContain('forty percent');
    for (const room of [{}, IN_GROUP]) {
      const own = await guest.ask(bot, 'Hello', room);
      expect(JSON.stringify(await guest.events(own.id))).not.toContain('forty percent');
    }
  });
});

describe('the web chat', () => {
  it.concurrent('keeps work private until it is saved', async () => {
    const { company, bot } = await open();
    const member = await company.member();
    await member.ask(bot, doing('echo 9 >docs/pay.csv'), { holdWork: true });
    const turn = await member.ask(bot, doing('cp docs/pay.csv docs/copy.csv'));
    const { changes } = await member.get(`/turns/${turn.id}/record`);
    expect([changes.state, await company.file(bot, 'docs/pay.csv'), await company.holds(bot)]).toEqual([
      'private',
      undefined,
      [],
    ]);
    expect(await company.git(bot, 'cat-file', '--batch-all-objects', '--batch')).not.toContain('pay.csv');
    const hold = `/workspaces/${bot}/holds/${changes.holdId}`;
    expect((await company.request('GET', `${hold}/diff`)).status).toBe(404);
    expect((await member.get(`${hold}/diff`)).diff.match(/^\+\+\+ .*/gm)).toEqual([
      '+++ b/docs/copy.csv',
      '+++ b/docs/pay.csv',
    ]);
    expect(await member.post(`${hold}/release`)).toMatchObject({ isPrivate: false });
    expect([await company.file(bot, 'docs/copy.csv'), (await member.outcome(turn.id)).changes.state]).toEqual([
      '9\n',
      'saved',
    ]);
    const inGroup = { room: 'main', text: 'Hello', holdWork: true, ...IN_GROUP };
    expect((await member.request('POST', `/bots/${bot}/messages`, inGroup)).status).toBe(400);
  });

  it.concurrent('can undo private work, discard it, and save always', async () => {
    const { company, bot } = await open();
    const ask = (command: string) => company.ask(bot, doing(command), { holdWork: true });
    await ask('echo a >docs/a.md');
    await company.post(`/turns/${(await ask('echo b >docs/b.md')).id}/undo`);
    const [{ id, paths }, ...others] = await company.holds(bot);
    expect([paths, others]).toEqual([['docs/a.md'], []]);
    await company.ok('DELETE', `/workspaces/${bot}/holds/${id}`);
    await company.send(bot, '/save always');
    expect(await ask('ls docs; echo c >docs/c.md')).toMatchObject({
      reply: expect.not.stringMatching(/[ab]\.md/),
      changes: { state: 'saved', fileCount: 1 },
    });
  });

  it.concurrent('brings files to the agent under their names, once', async () => {
    const { company, bot } = await open();
    const post = (message: object | string, files: Record<string, string>) => {
      const body = new FormData();
      body.set('message', typeof message === 'string' ? message : JSON.stringify(message));
      for (const [name, content] of Object.entries(files)) body.append('files', new File([content], name));
      return company.request('POST', `/bots/${bot}/messages/with-files`, body);
    };
    const files = { '报价 "终".csv': 'a,1', '<img src=x>.txt': 'b', '../up.txt': 'c', 'empty.txt': '' };
    const script = doing("grep -r '' ~/attachments");
    const message = { room: 'main', id: 'once', text: script };
    const receipt = (await post(message, files)).body;
    expect((await post(message, files)).body).toEqual(receipt);
    const { reply } = await company.outcome(receipt.turnId);
    for (const line of ['/报价 "终".csv:a,1', '/<img src=x>.txt:b', '/.._up.txt:c']) expect(reply).toContain(line);

    const { conversationId } = await company.get(`/turns/${receipt.turnId}/record`);
    const { items } = await company.get(`/conversations/${conversationId}/messages`);
    const { attachments } = items[1];
    expect([items.length, attachments.map(({ name }) => name)]).toEqual([
      2,
      ['报价 "终".csv', '<img src=x>.txt', '.._up.txt', 'empty.txt'],
    ]);
    expect(await company.get(`/conversations/${conversationId}/attachments/${attachments[0].id}`)).toBe('a,1');

    const many = Object.fromEntries(Array.from({ length: 21 }, (_, index) => [`${index}.txt`, 'x']));
    const refused = [
      await post('{', files),
      await post(message, many),
      await company.request('POST', `/bots/${bot}/messages/with-files`, message),
    ];
    expect(refused.map(({ status }) => status)).toEqual([400, 400, 400]);
  });
});

describe('the overview', () => {
  it.concurrent(
    "shows what runs without naming others' direct chats, and a failure until the next answer",
    async () => {
      const { company, bot } = await open();
      const [member, other] = [await company.member(), await company.member()];
      const held = gate({ status: 401 });
      const id = await member.send(bot, world.script(held.step));
      await held.reached;
      const running = { status: 'running', bot, kind: 'direct', createdAt: expect.any(String) };
      expect((await member.get('/overview')).turns).toMatchObject([{ ...running, id }]);
      expect([(await company.get('/overview')).turns, (await other.get('/overview')).turns]).toEqual([[running], []]);
      held.open();
      const { error } = await member.outcome(id);
      expect(await company.get('/overview')).toMatchObject({
        turns: [],
        failures: [{ bot, code: error.code, count: 1 }],
      });
      expect((await other.get('/overview')).failures).toEqual([]);
      await other.ask(bot, 'Hello');
      expect((await company.get('/overview')).failures).toEqual([]);
    },
  );

  it.concurrent("shows a channel's traffic, and a failed delivery until it is retried", async () => {
    const office = await world.office('slack', 'webhook');
    const { company, bot, app, platform, channelPath } = office;
    const traffic = () => company.get(`${channelPath}/traffic`);
    expect(await traffic()).toEqual({ hasHeard: false, hasAnswered: false });
    app.fail('post', { error: platform.errors.notInRoom, times: 9 });
    await office.say(office.lin, '!help');
    const failed = await until('a failure', async () => (await company.get('/failed-deliveries')).items[0]);
    await office.settled();
    expect([failed, await traffic()]).toMatchObject([
      { bot, roomName: 'stock', status: 'failed' },
      { hasHeard: true, hasAnswered: false },
    ]);
    expect(await company.get('/overview')).toMatchObject({
      channels: [{ bot, platform: 'slack' }],
      failedDeliveries: 1,
    });
    expect(await (await company.member()).get('/overview')).toMatchObject({ channels: [], failedDeliveries: 0 });

    app.faults.length = 0;
    await company.post(`/bots/${bot}/deliveries/${failed.id}/retry`);
    await until('an answer', async () => (await traffic()).hasAnswered);
    expect((await company.get('/failed-deliveries')).items).toEqual([]);
  });
});

describe("a channel's set-up", () => {
  it.concurrent("has guides with the bot's name in them", async () => {
    const { company, bot } = await open({ name: '小 "助" & 手' });
    const { slack, feishu } = await company.get(`/bots/${bot}/channel-guides`);
    const manifest = JSON.parse(new URL(slack.url).searchParams.get('manifest_json') ?? '');
    expect([manifest.display_information.name, manifest.settings.socket_mode_enabled]).toEqual(['小 "助" & 手', true]);
    expect(feishu.events).toContain('im.message.receive_v1');
  });

  it.concurrent('by QR code ends in a Feishu channel that answers', async () => {
    const { company, bot } = await open();
    const feishu = world.platforms.feishu as FeishuStandIn;
    const begin = () => company.post(`/bots/${bot}/feishu-registrations`, { apiUrl: feishu.url });
    const finish = async (ticket: string, who = company, slug = bot) =>
      (await who.request('POST', `/bots/${slug}/feishu-registrations/finish`, { ticket })).body;
    const { url, ticket, seconds } = await begin();
    expect([seconds, await finish(ticket)]).toEqual([1, { channelId: null }]);

    const app = feishu.scan(url);
    const other = await open();
    for (const answer of [await finish(ticket, other.company, other.bot), await finish(`${ticket}x`)])
      expect(answer.code).toBe('registration_expired');
    const { channelId } = await finish(ticket);
    const path = `/bots/${bot}/channels/${channelId}`;
    await until('a connection', async () => (await company.get(path)).health.status === 'ok');
    expect(await company.get(path)).toMatchObject({ platform: 'feishu', transport: 'socket', appName: 'Ada' });
    const chat = feishu.direct(app);
    await feishu.say(chat, feishu.person('小林'), world.script(say('你好。')));
    await until('an answer', () => feishu.postsOf(app, chat).some(({ text }) => text === '你好。'));

    const denied = await begin();
    feishu.registrations.settle(denied.url, 'access_denied');
    expect((await finish(denied.ticket)).code).toBe('registration_denied');
  });
});

describe('a browser', () => {
  const visit = (path: string) =>
    fetch(world.installation.url + path, { headers: { accept: 'text/html' }, redirect: 'manual' });

  it.concurrent('gets the page under a strict policy, with a new nonce each time', async () => {
    const [root, deep] = [await visit('/'), await visit('/bots/ada/memory')];
    const policy = root.headers.get('content-security-policy') ?? '';
    expect(policy).toMatch(/^default-src 'none'; script-src 'self'; .*frame-ancestors 'none'$/);
    expect(policy).not.toContain('unsafe');
    expect(await root.text()).toContain(/nonce-([^']+)/.exec(policy)?.[1]);
    expect([deep.status, deep.headers.get('content-security-policy') === policy]).toEqual([200, false]);
    for (const path of ['/api/v1/missing', '/assets/missing.js']) expect((await visit(path)).status).toBe(404);
  });

  it.concurrent("is given no workspace's file as something to run", async () => {
    const { company, bot } = await open();
    for (const name of ['page.html', 'picture.svg']) {
      await company.putFile(bot, name, '<script>alert(1)</script>');
      const { headers } = await raw(company, filePath(bot, name), { headers: { accept: 'text/html' } });
      expect(Object.fromEntries(headers)).toMatchObject({
        'content-type': 'application/octet-stream',
        'x-content-type-options': 'nosniff',
        'content-security-policy': expect.stringMatching(/default-src 'none'.*sandbox/),
        'cache-control': 'no-store',
      });
    }
  });

  it.concurrent("is led from a source's link to its page, while a program gets the message", async () => {
    const { company, bot } = await open();
    const { messageId } = await company.post(`/bots/${bot}/messages`, { room: 'all', kind: 'group', text: 'Hello' });
    const { status, headers } = await visit(`/api/v1/messages/${messageId}`);
    expect([status, headers.get('location')]).toEqual([302, `/messages/${messageId}`]);
    const [{ id }] = (await company.get('/conversations')).items;
    expect(await company.get(`/messages/${messageId}`)).toMatchObject({ text: 'Hello', conversationId: id });
  });
});
