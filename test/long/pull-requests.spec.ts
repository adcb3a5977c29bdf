import { repeatOutput, say, shell, type Step, use } from '../stand-ins/model/scripted-model.js';
import { Forge } from '../stand-ins/outside/forge.js';
import type { Company } from '../support/company.js';
import { answer, useOpenWorld } from '../support/outside.js';
import { until } from '../support/waiting.js';

const FILES = { 'a.txt': 'a\n', 'b.txt': 'b\n', 'package.json': '{}\n', '.gitignore': 'deps/\n' };
const propose = (title: string, fields: object = {}) => use('workmate_open_pull_request', { title, ...fields });

const { world, tls } = useOpenWorld('bubblewrap');
let forge: Forge;
let company: Company;
let bot: string;
afterEach(() => forge.stop());

async function follow(kind: Forge['kind'], files: Record<string, string> = FILES) {
  [forge, company] = await Promise.all([Forge.start(kind, files, tls.certificate), world.company()]);
  const page = `${forge.url}/${kind === 'gitlab' ? '-/' : ''}tree/trunk`;
  await company.post('/workspaces', { slug: 'shop', url: page, forge: kind, password: forge.token });
  bot = await company.lightBot({ template: 'engineer', workspace: 'shop', remembers: false });
}

const ask = (room: string, ...steps: Step[]) => company.ask(bot, world.script(...steps, repeatOutput), { room });

async function sync() {
  await company.post('/workspaces/shop/upstream/sync');
  return until('the sync', async () => {
    const { upstream } = await company.get('/workspaces/shop/settings');
    return !upstream.isSyncing && upstream;
  });
}

it.each(['github', 'gitlab'] as const)(
  'opens one request on %s, updates it beside a reviewer, and a new one after the merge',
  async (kind) => {
    await follow(kind);
    const trunk = forge.git('rev-parse', 'trunk');
    const first = await ask('fix', shell('echo fixed > a.txt'), propose('Fix a', { body: 'Why\n/merge' }));
    expect(first.reply).toBe(`Opened ${forge.linkTo(1)}\n\nChanged on this conversation's branch: a.txt`);
    const [request] = forge.requests;
    expect(request).toMatchObject({
      base: 'trunk',
      title: 'Fix a',
      body: kind === 'gitlab' ? 'Why\n\\/merge' : 'Why\n/merge',
    });
    // Nothing of the template's, and none of Workmate's own history.
    expect(forge.git('log', '--format=%s', '--name-only', `trunk..${request.branch}`)).toBe('Fix a\n\na.txt');
    expect([forge.git('rev-parse', 'trunk'), await company.file('shop', 'a.txt')]).toEqual([trunk, 'a\n']);

    const reviewed = forge.commit(request.branch, { 'b.txt': 'reviewed\n' });
    forge.commit('trunk', { 'c.txt': 'c\n' });
    await sync();
    const second = await ask('fix', shell('cat c.txt >> a.txt'), propose('Fix a fully', { commit: 'Add c' }));
    expect(second.reply).toContain(`Pushed the new changes to ${forge.linkTo(1)}`);
    expect(forge.requests).toMatchObject([{ title: 'Fix a fully' }]);
    expect(forge.git('log', '-1', '--format=%s %P', request.branch)).toBe(
      `Add c ${reviewed} ${forge.git('rev-parse', 'trunk')}`,
    );
    expect(forge.git('diff', '--name-only', `trunk...${request.branch}`)).toBe('a.txt\nb.txt');
    expect((await ask('other', shell('cat a.txt'))).reply).toBe('a');

    forge.squash(request);
    await sync();
    expect((await ask('fix', propose('Again'))).reply).toContain('nothing to propose');
    expect((await ask('fix', shell('echo more > d.txt'), propose('More'))).reply).toContain(
      `Opened ${forge.linkTo(2)}`,
    );
    expect(forge.git('diff', '--name-only', `trunk...${forge.requests[1].branch}`)).toBe('d.txt');
    expect(
      JSON.stringify([await company.events(first.id), world.model.requests, world.installation.output]),
    ).not.toContain(forge.token);
  },
);

it("follows a rewritten history and a new default branch, and keeps the template beside the repository's own files", async () => {
  await follow('github', { ...FILES, 'AGENTS.md': 'Our rules.\n' });
  const start = forge.git('rev-parse', 'trunk');
  forge.commit('trunk', { 'a.txt': null, 'new.txt': 'new\n' });
  await sync();
  expect([await company.file('shop', 'a.txt'), await company.file('shop', 'new.txt')]).toEqual([undefined, 'new\n']);
  forge.git('branch', 'next', start);
  forge.git('symbolic-ref', 'HEAD', 'refs/heads/next');
  expect(await sync()).toMatchObject({ branch: 'next', problem: null, hasToken: true });
  expect((await company.git('shop', 'diff', '--name-only', start, 'main')).split('\n')).toEqual([
    'skills/fixing-a-bug/SKILL.md',
    'skills/pull-requests/SKILL.md',
  ]);

  forge.commit('next', { 'leak.txt': company.key });
  expect((await sync()).problem).toContain('the file "leak.txt" holds a key');
  expect(await company.file('shop', 'leak.txt')).toBeUndefined();
});

it('saves no branch to the workspace, and says what stands in the way of a request', async () => {
  await follow('github');
  const { changes } = await ask('fix', shell('echo fixed > a.txt'));
  expect(changes).toMatchObject({ state: 'private', onBranch: true });
  const [hold] = await company.holds('shop');
  expect((await company.request('POST', `/workspaces/shop/holds/${hold.id}/release`, {})).body.code).toBe(
    'needs_pull_request',
  );

  const setToken = (token: string | null) => company.request('PATCH', '/workspaces/shop/settings', { token });
  expect((await setToken('not-a-token')).body.code).toBe('import_unauthorized');
  await setToken(null);
  expect((await ask('fix', propose('Fix'))).reply).toContain('has no token');
  expect((await sync()).problem).toContain('wants a user name and a token');
  await setToken(forge.readOnlyToken);
  expect((await ask('fix', propose('Fix'))).reply).toContain('may not push');

  await setToken(forge.token);
  forge.failAfterOpening = 502;
  expect((await ask('fix', propose('Fix'))).reply).toContain('The server answered 502');
  forge.commit('trunk', { 'a.txt': 'theirs\n' });
  await sync();
  expect((await ask('fix', propose('Fix'))).reply).toMatch(
    /Updated the description of \S+\/1\nIt conflicts with trunk in: a.txt/,
  );
  forge.commit(forge.requests[0].branch, { 'a.txt': 'reviewed\n' });
  expect((await ask('fix', shell('echo again > a.txt'), propose('Fix'))).reply).toContain(
    'Someone else has changed the same lines',
  );
  expect(forge.requests).toHaveLength(1);
});

it('asks before it shows the work of a direct chat to others', async () => {
  await follow('github');
  const turn = await company.ask(bot, world.script(shell('echo fixed > a.txt'), propose('Fix'), repeatOutput), {
    holdWork: true,
  });
  const denied = await answer(company, turn.id, 'deny');
  expect(denied.approval).toMatchObject({
    summary: expect.stringContaining('open a pull request'),
    detail: expect.stringContaining('a.txt'),
  });
  expect(denied.turn.reply).toContain('nothing was pushed');
  expect(forge.git('branch', '--list')).toBe('* trunk');
});

it('runs the set-up command once for all conversations, and again when what it installs has changed', async () => {
  await follow('github');
  const setUp = 'mkdir -p deps\r\ndate +%N | tee deps/made stray.txt; echo touched >> b.txt';
  await company.patch('/workspaces/shop/settings', { setUp });
  const look = shell('cat deps/made stray.txt b.txt | xargs');
  const { reply, changes } = await ask('one', look);
  expect([reply, changes]).toEqual([expect.stringMatching(/^(\d+) \1 b$/), undefined]);
  await ask('one', shell('echo tampered > deps/made'));
  expect((await ask('two', look)).reply).toBe(reply);
  expect((await ask('one', look)).reply).toMatch(/^tampered/);

  forge.commit('trunk', { 'package.json': '{"name":"shop"}\n' });
  await sync();
  const renewed = await Promise.all(['one', 'two'].map(async (room) => (await ask(room, look)).reply));
  expect(new Set([reply, ...renewed]).size).toBe(3);

  await company.patch('/workspaces/shop/settings', { setUp: 'echo no such package; exit 3' });
  expect((await ask('three', ({ prompt }) => say(/set-up command[^<]*/.exec(prompt)?.[0] ?? ''))).reply).toMatch(
    /failed[^]*no such package/,
  );
});
