import { repeatOutput, say, shell, use } from '../stand-ins/model/scripted-model.js';
import { sandboxes } from '../support/installation.js';
import { expectUsageToMatchProvider } from '../support/usage.js';
import { gate } from '../support/waiting.js';
import { useWorld } from '../support/world.js';

// The long tests run this under bubblewrap too.
describe.each(sandboxes().slice(0, 1))('the main job, with OpenCode under %s', (sandbox) => {
  const world = useWorld(sandbox);

  it('turns a CSV into a committed report for each of two tenants, and bills each exactly', async () => {
    const run = async (item: string) => {
      const company = await world.company();
      const bot = await company.bot({ slug: 'analyst' });
      await company.putFile(bot, 'knowledge/stock.csv', `item,count\n${item},3\n`);
      const script = world.script(
        use('read', { filePath: 'knowledge/stock.csv' }),
        ({ toolOutput }) =>
          use('write', {
            filePath: 'deliverables/report.md',
            content: `Running low: ${/(\S+),3/.exec(toolOutput)?.[1]}\n`,
          }),
        say('The report is ready.'),
      );
      const message = { room: 'main', id: 'first', text: `Write a report on the stock. ${script}` };
      const receipt = await company.post(`/bots/${bot}/messages`, message);
      const turn = await company.outcome(receipt.turnId);

      expect(turn).toMatchObject({
        status: 'done',
        revision: 1,
        reply: 'The report is ready.\n\nSaved to the workspace: deliverables/report.md',
      });
      expect(await company.file(bot, 'deliverables/report.md')).toBe(`Running low: ${item}\n`);
      expect(await company.commitsOf(bot, turn.id)).toEqual([turn.commit]);
      expect(await company.git(bot, 'log', '-1', '--format=%an|%B')).toMatch(
        /^Ada\|.*olive[^]*Bot: analyst\nRequested-By: olive/,
      );
      expect(await company.post(`/bots/${bot}/messages`, message)).toEqual(receipt);
      expect(await company.outcomesIn(bot)).toMatchObject([{ kind: 'reply', text: turn.reply }]);
      await expectUsageToMatchProvider(company, world.model);
      return { company, commit: turn.commit };
    };
    const [first, second] = await Promise.all([run('bolts'), run('螺母')]);
    await expect(first.company.git('analyst', 'cat-file', '-e', second.commit)).rejects.toThrow('Command failed');
    await expect(second.company.git('analyst', 'cat-file', '-e', first.commit)).rejects.toThrow('Command failed');
  });

  it('keeps the agent warm, resumes it after a restart, and seeds a new session when its transcript is gone', async () => {
    const company = await world.company();
    const bot = await company.bot();
    const first = await company.ask(
      bot,
      `The password is marmalade. ${world.script(shell('(setsid sleep 4242 >/dev/null 2>&1 &); echo TOOL-TRACE'), say('Noted.'))}`,
    );

    const warmScript = world.script(shell('grep -la "^sleep.424[2]" /proc/*/cmdline | wc -l'), repeatOutput);
    const warm = await company.ask(bot, warmScript);
    expect(await company.events(warm.id, 'agent_started')).toEqual([]);
    expect(warm).toMatchObject({ sessionId: first.sessionId, reply: '0' });
    const messagesOf = ({ raw }) => JSON.parse(raw).messages;
    const [before, after] = world.model
      .requestsWith('marmalade')
      .filter(({ key }) => key === company.key)
      .slice(1, 3)
      .map(messagesOf);
    expect(after.slice(0, before.length)).toEqual(before);

    await world.installation.stop();
    await world.installation.start();
    const resumedScript = world.script(shell('rm -rf ~/.local/share/opencode'), say('Still here.'));
    const resumed = await company.ask(bot, resumedScript);
    expect(resumed).toMatchObject({ status: 'done', sessionId: first.sessionId });
    expect(await company.events(resumed.id, 'agent_started')).toMatchObject([
      { data: { runtime: 'opencode', version: '1.19.5' } },
    ]);
    expect(world.model.requestsWith(resumedScript)[0]?.raw).toContain('TOOL-TRACE');

    await world.installation.kill('worker');
    // Under Docker the agent outlives the worker, and has to end before it can miss its files.
    await company.patch(`/bots/${bot}`, { utilityModel: 'main/m2' });
    const seededScript = world.script(say('Marmalade.'));
    const seeded = await company.ask(bot, seededScript);
    expect(seeded).toMatchObject({ status: 'done', reply: 'Marmalade.' });
    expect(seeded.sessionId).not.toBe(first.sessionId);
    expect(await company.events(seeded.id, 'session_replaced')).toMatchObject([{ data: { reason: 'resume_failed' } }]);
    const request = world.model.requestsWith(seededScript)[0]?.raw;
    expect(request).toMatch(/You keep the stock[^]*The password is marmalade[^]*Noted\./);
    expect(request).not.toContain('TOOL-TRACE');
  }, 300_000);

  it('loses nothing when two conversations edit one workspace at once', async () => {
    const company = await world.company();
    const bot = await company.bot();
    await company.putFile(bot, 'docs/list.md', 'start\n');
    const slow = gate(say('Added pears.'));
    const resolve = shell(
      'grep -v -e "^<<<<<<<" -e "^=======" -e "^>>>>>>>" docs/list.md >$TMPDIR/merged && cp $TMPDIR/merged docs/list.md',
    );
    const pears = await company.send(
      bot,
      world.script(shell('echo pears >>docs/list.md; echo p >docs/p.md'), slow.step, resolve, say('Merged.')),
      { room: 'a' },
    );
    await slow.reached;
    const apples = await company.ask(
      bot,
      world.script(shell('echo apples >>docs/list.md; echo a >docs/a.md'), say('Added apples.')),
      { room: 'b' },
    );
    slow.open();

    const turn = await company.outcome(pears);
    expect(turn.reply).toBe('Added pears.\n\nSaved to the workspace: docs/list.md, docs/p.md');
    expect(await company.file(bot, 'docs/list.md')).toBe('start\napples\npears\n');
    expect([await company.file(bot, 'docs/a.md'), await company.file(bot, 'docs/p.md')]).toEqual(['a\n', 'p\n']);
    expect(await company.git(bot, 'log', '-2', '--format=%H')).toBe(`${turn.commit}\n${apples.commit}`);
  });
});
