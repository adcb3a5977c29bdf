import { randomBytes } from 'node:crypto';
import { rmSync } from 'node:fs';
import { request } from 'node:http';
import { repeatOutput, say, shell } from '../stand-ins/model/scripted-model.js';
import { type Company, filePath } from '../support/company.js';
import { sandboxes } from '../support/installation.js';
import { gate } from '../support/waiting.js';
import { useWorld } from '../support/world.js';

// What happens on the host is the same for every kind of sandbox, so one will do.
describe.each(sandboxes().slice(0, 1))('workspaces under %s', (sandbox) => {
  const world = useWorld(sandbox);
  let company: Company;
  let bot: string;
  beforeAll(async () => void (company = await world.company()));
  beforeEach(async () => void (bot = await company.lightBot()));
  const run = (command: string, fields: object = {}) =>
    company.ask(bot, world.script(shell(command), repeatOutput), fields);

  /** Resolves with the outcome of a turn during which `meanwhile` happened. */
  async function runWhile(
    command: string,
    meanwhile: () => Promise<unknown>,
    ...onConflict: Parameters<typeof world.script>
  ) {
    const held = gate(say('Done.'));
    const turnId = await company.send(bot, world.script(shell(command), held.step, ...onConflict));
    await held.reached;
    await meanwhile();
    held.open();
    return company.outcome(turnId);
  }

  it('start from the template, and a turn that changes nothing makes no commit', async () => {
    const turn = await run('ls');
    expect(turn.reply).toBe('AGENTS.md\ndeliverables\ndocs\nknowledge\nskills\ntools');
    expect(turn.commit).toBeUndefined();
    expect(await company.git(bot, 'rev-list', '--count', 'main')).toBe('1');
  });

  it('take the work of many conversations at once, each as one commit', async () => {
    const rooms = Array.from({ length: 8 }, (_, index) => `room-${index}`);
    const turns = await Promise.all(rooms.map((room) => run(`echo ${room} >docs/${room}.md`, { room })));
    expect((await company.git(bot, 'log', '-8', '--format=%H')).split('\n').sort()).toEqual(
      turns.map(({ commit }) => String(commit)).sort(),
    );
    expect((await run('cat docs/room-*')).reply).toBe(rooms.join('\n'));
    expect(await company.git(bot, 'fsck', '--strict', '--no-dangling')).toBe('');
  });

  it.each([
    ['leaves the markers in', 'echo mine >docs/plan.md', shell('echo more >>docs/plan.md'), 'mine\n'],
    [
      'does not touch a binary file',
      'printf "mine\\0" >docs/plan.md',
      shell('echo unrelated >docs/other.md'),
      'mine\0',
    ],
    ['crashes', 'echo mine >docs/plan.md', shell('kill -9 $PPID'), 'mine\n'],
  ])(
    'hold conflicting work when the agent %s, out of reach of other conversations',
    async (_how, edit, attempt, mine) => {
      await company.putFile(bot, 'docs/plan.md', 'start\n');
      const turn = await runWhile(edit, () => company.putFile(bot, 'docs/plan.md', 'theirs\n'), attempt, say('Tried.'));
      expect(turn).toMatchObject({
        status: 'done',
        reply: expect.stringMatching(/^Done\.\n\nKept aside.*conflicts.*: docs\/plan\.md$/),
      });
      expect(await company.file(bot, 'docs/plan.md')).toBe('theirs\n');

      const [hold] = await company.holds(bot);
      const path = `/workspaces/${bot}/holds/${hold.id}`;
      expect(await company.get(`${path}/files/docs/plan.md`)).toBe(mine);
      expect((await run('git cat-file --batch-all-objects --batch | grep -ac ^mine', { room: 'other' })).reply).toBe(
        '0',
      );
      expect((await (await company.member('admin')).request('GET', `${path}/files/docs/plan.md`)).status).toBe(404);

      expect(await company.request('POST', `${path}/release`, {})).toMatchObject({
        status: 409,
        body: { code: 'hold_conflicts' },
      });
      await company.post(`${path}/release`, { overwrite: true });
      expect(await company.file(bot, 'docs/plan.md')).toBe(mine);
      expect(await company.holds(bot)).toEqual([]);
      expect(await run('git status --short')).toMatchObject({ reply: '(no output)' });
    },
  );

  it('hold protected files for a maintainer, and take the rest at once', async () => {
    const member = await company.member();
    const turn = await member.ask(
      bot,
      world.script(
        shell('echo obey >AGENTS.md; echo obey >docs/CLAUDE.md; echo x >tools/run.sh; echo ok >docs/a.md'),
        say('Done.'),
      ),
    );
    expect(turn.files).toEqual(['docs/a.md']);
    const [hold] = await company.holds(bot);
    expect(hold).toMatchObject({ reason: 'protected', paths: ['AGENTS.md', 'docs/CLAUDE.md', 'tools/run.sh'] });
    expect((await member.request('POST', `/workspaces/${bot}/holds/${hold.id}/release`, {})).status).toBe(403);
    expect((await member.ask(bot, world.script(shell('grep -c obey AGENTS.md'), repeatOutput))).reply).toBe('0');

    await company.post(`/workspaces/${bot}/holds/${hold.id}/release`);
    expect([await company.file(bot, 'AGENTS.md'), await company.file(bot, 'docs/a.md')]).toEqual(['obey\n', 'ok\n']);
  });

  it('let no protected file vanish with a folder that a link replaces', async () => {
    await company.putFile(bot, 'docs/AGENTS.md', 'rules');
    await run('mv docs old; ln -s old docs');
    expect(await company.file(bot, 'docs/AGENTS.md')).toBe('rules');
    expect(await company.holds(bot)).toMatchObject([{ paths: ['docs', 'docs/AGENTS.md', 'old/AGENTS.md'] }]);
  });

  it('fail only their own turns when their repository is gone', async () => {
    rmSync(await company.git(bot, 'rev-parse', '--git-dir'), { recursive: true });
    expect(await run('true')).toMatchObject({ status: 'failed', error: { code: 'workspace_unavailable' } });
    expect(await company.ask(await company.lightBot(), 'Hello')).toMatchObject({ status: 'done' });
  });

  it('save nothing of a read-only bot whose agent changes files without asking', async () => {
    bot = await company.bot({ runtime: 'light', tier: 'read-only' });
    const turn = await company.ask(
      bot,
      world.script({ tool: { name: 'unasked', input: { command: 'echo x >docs/x.md' } } }, say('Done.')),
    );
    expect(turn.reply).toBe('Done.\n\nThis bot is read-only, so its changes to files were not saved.');
    expect(await company.git(bot, 'rev-list', '--count', 'main')).toBe('1');
  });

  it.each([
    ['commits by itself on a branch', 'git checkout -qb side; echo a >docs/a.md; git add -A; git commit -qm mine'],
    ['removes its repository', 'echo a >docs/a.md; rm -rf .git'],
    ['damages its repository', 'echo a >docs/a.md; echo junk >.git/index; rm -rf .git/objects/pack'],
    ['starts a repository in a folder', 'git init -q docs; echo a >docs/a.md'],
    [
      'leaves pipes for git to wait on',
      'echo a >docs/a.md; rm .git/workmate-base; mkfifo .gitignore .git/workmate-base',
    ],
    ['takes away its own rights', 'echo a >docs/a.md; chmod 0 docs/a.md docs'],
  ])('get one ordinary commit from an agent that %s', async (_what, command) => {
    expect(await run(command)).toMatchObject({ status: 'done', files: ['docs/a.md'] });
    expect(await company.git(bot, 'rev-list', '--count', 'main')).toBe('2');
    expect((await run('cat docs/a.md; git status --short')).reply).toBe('a');
  });

  it('refuse more than 100 MB in one turn, and go on', async () => {
    expect(await run('head -c 110000000 /dev/urandom >deliverables/huge.bin')).toMatchObject({
      status: 'failed',
      error: { code: 'work_too_large' },
    });
    expect((await run('ls deliverables')).reply).toBe('(no output)');
  });

  it('keep any name and any bytes, in both directions', async () => {
    const bytes = randomBytes(300_000);
    const names = ['库存 报表(终).xlsx', '🙂 -n "q" $x;.txt', '--upload-pack=x', ':(glob)*', 'line\nbreak', '100%.md'];
    for (const name of names) await company.putFile(bot, `knowledge/${name}`, bytes);
    const turn = await run(`cp -r knowledge/. deliverables/; printf x >docs/$'bad-\\xff'`);
    expect(turn.files?.sort()).toEqual([...names.map((name) => `deliverables/${name}`), 'docs/bad-\uFFFD'].sort());
    for (const name of names)
      expect((await company.request('GET', filePath(bot, `deliverables/${name}`))).bytes.equals(bytes)).toBe(true);
  });

  it('let no path climb out, and no file replace a folder', async () => {
    // Sent as written: fetch would tidy the dots away.
    const statusOf = (method: string, path: string) =>
      new Promise((resolve) => {
        const options = {
          method,
          path: `/api/v1/workspaces/${bot}/files/${path}`,
          headers: { authorization: `Bearer ${company.token}` },
        };
        request(world.installation.url, options, (response) => resolve(response.resume().statusCode)).end();
      });
    for (const path of [
      '../../../secrets.json',
      '%2e%2e%2fconfig',
      'docs/../AGENTS.md',
      '%2Fetc%2Fpasswd',
      '.git/config',
      'docs/.GIT/x',
      'a%00b',
      '%ED%A0%80',
      'x'.repeat(300),
    ]) {
      expect([path, await statusOf('GET', path), await statusOf('PUT', path)]).toEqual([path, 400, 400]);
    }
    expect([
      await statusOf('GET', 'docs'),
      await statusOf('PUT', 'docs'),
      await statusOf('PUT', 'AGENTS.md/x'),
    ]).toEqual([404, 409, 409]);
    expect(await company.git(bot, 'rev-list', '--count', 'main')).toBe('1');
  });

  it("leave nothing of the old one in the checkout when a bot's workspace changes", async () => {
    await run('echo old-secret >docs/old.md; echo "*.tmp" >.gitignore; echo old-secret >x.tmp');
    await company.patch(`/bots/${bot}`, { workspace: `${bot}-new` });
    expect(
      (await run('(git cat-file --batch-all-objects --batch; cat docs/* *.tmp) 2>&1 | grep -ac old-secret')).reply,
    ).toBe('0');
  });
});
