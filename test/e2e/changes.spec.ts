import { globSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { repeatOutput, say, shell } from '../stand-ins/model/scripted-model.js';
import { buttonsOf, cardSaying, makeMaintainer, untilSaying } from '../support/cards.js';
import { gate, until } from '../support/waiting.js';
import { useWorld } from '../support/world.js';

const world = useWorld('bubblewrap');

const doing = (command: string) => [shell(command), repeatOutput];

async function open() {
  const office = await world.office('feishu', 'webhook', { settings: { replyIn: 'place', language: 'en' } });
  const { company, bot, lin, platform } = office;
  const chat = platform.direct(office.app);
  return {
    office,
    chat,
    file: (path: string) => company.file(bot, path),
    put: (path: string, text: string) => company.putFile(bot, path, text),
    privately: async (command: string) => (await office.ask(lin, { chat, steps: doing(command) })).text,
    typed: (text: string) => office.command(lin, text, { chat }),
  };
}

it.concurrent('a turn of talk is not searched for changes, and the next that acts still finds them', async () => {
  const company = await world.company();
  const bot = await company.lightBot();
  await company.ask(bot, 'Hello');
  const [checkout] = globSync(join(world.installation.data, 'tenants', company.id, 'desks/**/checkout'));
  writeFileSync(join(checkout, 'stray.md'), 'left behind');
  expect(await company.ask(bot, 'Hello again')).toMatchObject({ status: 'done' });
  expect(await company.file(bot, 'stray.md')).toBeUndefined();
  await company.ask(bot, world.script(...doing('echo new >new.md')));
  expect([await company.file(bot, 'stray.md'), await company.file(bot, 'new.md')]).toEqual(['left behind', 'new\n']);
});

describe('undo', () => {
  it.concurrent('makes a new commit, keeps later work, and happens once', async () => {
    const company = await world.company();
    const [bot, other] = [await company.lightBot(), await company.member()];
    const room = { kind: 'group', mentioned: true };
    await company.putFile(bot, 'docs/list.md', 'a\nb\nc\nd\ne\n');
    const turn = await company.ask(
      bot,
      world.script(...doing("sed -i s/a/A/ docs/list.md; printf '\\0' >'docs/图 1.bin'")),
      room,
    );
    expect(turn.changes).toEqual({
      state: 'saved',
      fileCount: 2,
      files: [
        { path: 'docs/list.md', added: 1, removed: 1 },
        { path: 'docs/图 1.bin', added: null, removed: null },
      ],
    });
    expect((await company.get(`/turns/${turn.id}/diff`)).diff).toContain('-a\n+A\n');
    await company.putFile(bot, 'docs/list.md', 'A\nb\nc\nd\nE\n');
    const undo = (client: typeof other | typeof company) => client.request('POST', `/turns/${turn.id}/undo`);
    expect((await undo(other)).status).toBe(403);
    expect(
      (await Promise.all([undo(company), undo(company)])).map(({ status }) => status).toSorted((a, b) => a - b),
    ).toEqual([200, 409]);
    expect([await company.file(bot, 'docs/list.md'), await company.file(bot, 'docs/图 1.bin')]).toEqual([
      'a\nb\nc\nd\nE\n',
      undefined,
    ]);
    expect(await company.git(bot, 'log', '-1', '--format=%B')).toContain(`Undoes-Turn: ${turn.id}`);
    expect(await company.commitsOf(bot, turn.id)).toEqual([turn.commit]);
  });

  it.concurrent('says when later work conflicts, and then changes nothing', async () => {
    const { office, file, put } = await open();
    const { lin } = office;
    expect(await office.command(lin, '/undo')).toMatch(/no such changes/);
    await office.ask(lin, { steps: doing('seq 2000 >docs/a.md') });
    await office.say(lin, '/diff');
    expect((await office.settled()).slice(-2).map((post) => post.file?.name ?? post.text)).toEqual([
      'changes.diff',
      expect.stringContaining('in the file above'),
    ]);
    const main = await put('docs/a.md', 'mine\n');
    expect(await office.command(lin, '/undo the last two')).toMatch(/Nothing was done/);
    expect(await office.command(lin, '/undo')).toMatch(
      /cannot undo this, because later work has changed the same parts of docs\/a\.md/,
    );
    expect([await file('docs/a.md'), await office.company.git(office.bot, 'rev-parse', 'main')]).toEqual([
      'mine\n',
      main,
    ]);
  });
});

it.concurrent('a stop while the agent merges a conflict ends the turn, and holds its work', async () => {
  const company = await world.company();
  const bot = await company.lightBot();
  const [working, merging] = [gate(say('Mine is in.')), gate(say('Never seen.'))];
  const turnId = await company.send(bot, world.script(shell('echo mine >docs/a.md'), working.step, merging.step));
  await working.reached;
  await company.putFile(bot, 'docs/a.md', 'theirs');
  working.open();
  await merging.reached;
  await company.post(`/turns/${turnId}/stop`);
  expect(await company.outcome(turnId)).toMatchObject({ status: 'cancelled', changes: { state: 'unfinished' } });
  expect(await company.file(bot, 'docs/a.md')).toBe('theirs');
});

describe('protected files', () => {
  it.concurrent('wait for a maintainer, who sees the diff, while the rest lands', async () => {
    const { office, file } = await open();
    const { lin, zhao, platform } = office;
    await office.say(zhao, 'hello');
    await makeMaintainer(office, '小赵');
    await office.ask(lin, { steps: doing("printf 'Be brief.\\0\\n' >>AGENTS.md; echo a >docs/a.md") });
    const card = await cardSaying(office, /shape it for everyone[^]*\+Be brief\.\\u\{0\}/);
    expect([buttonsOf(card), await file('docs/a.md')]).toEqual([['Approve', 'Deny'], 'a\n']);
    expect((await platform.press(card, lin, 'Approve')).whisper).toMatch(/only its maintainers/);
    expect(await office.command(lin, '/approve')).toMatch(/only its maintainers/);
    expect(await office.command(zhao, '/allow')).toMatch(/Nothing here is waiting/);
    expect(await file('AGENTS.md')).not.toContain('Be brief');

    await platform.press(card, zhao, 'Approve');
    await untilSaying(card, /Allowed by 小赵/);
    await office.command(lin, '/undo');
    expect([await file('AGENTS.md'), await file('docs/a.md')]).toEqual([
      expect.stringContaining('Be brief'),
      undefined,
    ]);
    expect((await office.ask(lin)).prompt).toContain('小赵 has put your held changes into the workspace: AGENTS.md');
  });

  it.concurrent('are one request, whether it is answered as an approval or as a hold', async () => {
    const { office, file } = await open();
    const { company, bot, lin } = office;
    for (const name of ['a', 'b']) await office.ask(lin, { steps: doing(`echo ${name} >skills/${name}.md`) });
    const [first, second] = await company.approvals();
    await company.post(`/approvals/${first.id}`, { decision: 'deny' });
    await company.post(`/workspaces/${bot}/holds/${second.id}/release`);
    expect([
      await company.approvals(),
      await company.holds(bot),
      await file('skills/a.md'),
      await file('skills/b.md'),
    ]).toEqual([[], [], undefined, 'b\n']);
    await cardSaying(office, /skills\/a\.md[^]*Denied by olive/);
    await cardSaying(office, /skills\/b\.md[^]*Allowed by olive/);
  });
});

describe('private work', () => {
  it.concurrent('is unseen by others, is built on after its sandbox is gone, and is saved together', async () => {
    const { office, chat, file, put, privately } = await open();
    const { company, bot, lin, wang, platform } = office;
    expect(await privately('echo pay,9 >docs/pay.csv; echo Secret. >>AGENTS.md')).toMatch(
      /Kept private in this conversation.*AGENTS\.md, docs\/pay\.csv$/,
    );
    const first = await cardSaying(office, /kept private/, chat);
    expect(buttonsOf(first)).toEqual(['Save to workspace', 'Always save', 'Show diff', 'Undo']);
    expect((await office.ask(wang, { steps: doing('ls docs; git log --all --oneline | wc -l') })).text).toBe('1');
    expect([await company.holds(bot), await company.approvals()]).toEqual([[], []]);
    expect(await company.git(bot, 'cat-file', '--batch-all-objects', '--batch')).not.toMatch(/pay|Secret/);

    await put('docs/news.md', 'news\n');
    await privately('rm -rf .git ./* ~/*; kill -9 $PPID');
    expect(
      await privately(
        'sed -i s/9/10/ docs/pay.csv; cat docs/news.md docs/pay.csv; grep -c Secret $WORKMATE_APPROVED/AGENTS.md',
      ),
    ).toMatch(/^news\npay,10\n0\n/);
    const second = await cardSaying(office, /docs\/pay\.csv {2}\+1 −1/, chat);
    expect(await file('docs/pay.csv')).toBeUndefined();

    const { controls } = second;
    await platform.press(first, lin, 'Save to workspace');
    await untilSaying(second, /^Changed 1 file in the workspace \(by 小林\)/);
    expect([
      await file('docs/pay.csv'),
      await file('docs/news.md'),
      (await file('AGENTS.md'))?.includes('Secret'),
    ]).toEqual(['pay,10\n', 'news\n', false]);
    expect((await company.git(bot, 'log', '-1', '--format=%B')).match(/^Turn:/gm)).toHaveLength(2);
    expect(await company.approvals()).toMatchObject([{ kind: 'protected' }]);

    await privately('echo later >docs/later.md');
    expect((await platform.press(second, lin, 'Save to workspace', { controls })).whisper).toMatch(
      /dealt with already/,
    );
    await platform.press(second, lin, 'Undo');
    expect([await file('docs/pay.csv'), await file('docs/later.md')]).toEqual([undefined, undefined]);
    await untilSaying(first, /^Undid/);
    expect(await company.git(bot, 'log', '-p', 'main')).not.toContain('pay,9');
  });

  it.concurrent('can be undone, discarded, and always saved', async () => {
    const { office, chat, file, privately, typed } = await open();
    await privately('echo a >docs/a.md');
    await privately('echo b >docs/b.md');
    expect(await typed('/undo')).toMatch(/^Undone: docs\/b\.md/);
    expect(await privately('ls docs')).toBe('a.md');
    expect(await typed('/discard')).toMatch(/^No unfinished work/);
    expect(await typed('/discard all')).toBe('Discarded: docs/a.md');
    expect(await privately('ls docs')).toBe('(no output)');

    await privately('echo c >docs/c.md');
    await office.platform.press(await cardSaying(office, /kept private[^]*docs\/c/, chat), office.lin, 'Always save');
    expect(await privately('echo d >docs/d.md')).toMatch(/Saved to the workspace: docs\/d\.md/);
    await typed('/Save ASK');
    await privately('echo e >docs/e.md');
    expect(await Promise.all(['a', 'b', 'c', 'd', 'e'].map((name) => file(`docs/${name}.md`)))).toEqual([
      undefined,
      undefined,
      'c\n',
      'd\n',
      undefined,
    ]);
  });

  it.concurrent("replaces someone else's later change only when told to", async () => {
    const { office, chat, file, put, privately, typed } = await open();
    await privately('echo mine >docs/a.md');
    await put('docs/a.md', 'theirs\n');
    await put('docs/b.md', 'new\n');
    expect(await privately('echo more >>docs/a.md; cat docs/*')).toMatch(/^mine\nmore\nnew\n/);
    expect([await typed('/save'), await file('docs/a.md')]).toEqual([
      expect.stringMatching(/someone has changed docs\/a\.md since/),
      'theirs\n',
    ]);
    await office.platform.press(await cardSaying(office, /replaces their version/, chat), office.lin, 'Save anyway');
    expect([await file('docs/a.md'), await file('docs/b.md')]).toEqual(['mine\nmore\n', 'new\n']);
    await typed('/undo');
    expect(await file('docs/a.md')).toBe('theirs\n');
  });

  it.concurrent('names every file in which going ahead would replace later work', async () => {
    const { put, privately, typed } = await open();
    await put('docs/b.md', '1\n2\n3\n4\n5\n');
    await privately('echo mine >docs/a.md; sed -i s/1/one/ docs/b.md');
    await put('docs/a.md', 'theirs\n');
    await put('docs/b.md', '1\n2\n3\n4\nfive\n');
    expect(await typed('/save')).toMatch(/changed docs\/a\.md, docs\/b\.md since/);
  });

  it.concurrent(
    "in a group's threads is nobody's to discard alone, and is held again at a word in the group",
    async () => {
      const { office, file } = await open();
      const { lin, wang, platform } = office;
      const chat = Object.assign(platform.group('pay', office.app), { isPrivate: true });
      const thread = await office.say(wang, '', { chat, file: { name: 'pay.csv', bytes: Buffer.from('9') } });
      await office.ask(lin, { chat, thread, steps: doing('echo a >docs/a.md') });
      await office.ask(wang, { chat, thread, steps: doing('echo b >docs/b.md') });
      expect(await office.command(wang, '/discard all', { chat })).toMatch(/partly other people's/);
      await office.command(wang, '/save always', { chat });
      await office.command(wang, '/save ask', { chat });
      await office.ask(lin, { chat, thread, steps: doing('echo c >docs/c.md') });
      expect([await file('docs/a.md'), await file('docs/c.md')]).toEqual(['a\n', undefined]);
    },
  );

  it.concurrent('is not saved under a running turn, and stays private when a stopped one is kept', async () => {
    const { office, chat, file, privately, typed } = await open();
    await privately('echo a >docs/a.md');
    const held = gate(say('Never.'));
    await office.say(office.lin, world.script(shell('echo half >>docs/a.md'), held.step), { chat });
    await held.reached;
    expect(await typed('/save')).toMatch(/working in this conversation right now/);
    await typed('/stop');
    await office.settled();
    expect(await privately('cat docs/a.md')).toBe('a');
    expect(await typed('/undo')).toMatch(/never saved/);
    expect(await typed('/keep')).toMatch(/^Kept, and private/);
    expect([await privately('cat docs/a.md'), await file('docs/a.md')]).toEqual(['a\nhalf', undefined]);
    await typed('/save');
    expect(await file('docs/a.md')).toBe('a\nhalf\n');
  });

  it.concurrent('begins in a private group when it takes in a file, and only its requester saves it', async () => {
    const { office, file } = await open();
    const { lin, wang, platform } = office;
    const chat = Object.assign(platform.group('pay', office.app), { isPrivate: true });
    await office.ask(lin, { chat, steps: doing('echo a >docs/a.md') });
    const attached = { file: { name: 'pay.csv', bytes: Buffer.from('9') } };
    await office.say(wang, '', attached);
    await office.ask(lin, { steps: doing('echo b >docs/b.md') });
    const message = await office.say(wang, '', { ...attached, chat });
    await office.ask(lin, { chat });
    await platform.recall(message);
    await office.ask(lin, { chat, steps: doing('echo c >docs/c.md') });
    const card = await cardSaying(office, /kept private/, chat);
    expect((await platform.press(card, wang, 'Save to workspace')).whisper).toMatch(/Only the person who asked/);
    expect(await office.command(wang, '/save always', { chat })).toMatch(/No work of yours/);
    expect([await file('docs/a.md'), await file('docs/b.md'), await file('docs/c.md')]).toEqual([
      'a\n',
      'b\n',
      undefined,
    ]);
    await platform.press(card, lin, 'Save to workspace');
    await until('the file', () => file('docs/c.md'));
  });
});
