import { execFileSync } from 'node:child_process';
import { say, shell } from '../stand-ins/model/scripted-model.js';
import type { Company } from '../support/company.js';
import { sandboxes } from '../support/installation.js';
import { gate, until } from '../support/waiting.js';
import { useWorld } from '../support/world.js';

describe.each(sandboxes())('OpenCode, started ahead under %s', (sandbox) => {
  const world = useWorld(sandbox);
  let company: Company;
  let bot: string;
  beforeEach(async () => {
    company = await world.company();
    bot = await company.bot();
  });

  const announce = () => company.post(`/bots/${bot}/messages/expected`, { room: 'main' });

  async function untilStarted() {
    const [{ id }] = await company.sql('select id from conversation where tenant_id = $1', [company.id]);
    const folders = () =>
      execFileSync('sh', ['-c', 'for pid in $(pgrep opencode); do readlink /proc/$pid/cwd; done; true']);
    await until('the agent', () => folders().includes(id));
  }

  const starts = async (turnId: string) =>
    (await company.events(turnId, 'agent_started')).map(({ data }) => !!data.ahead);

  it('costs nothing and shows nowhere until the message comes, and then does its work', async () => {
    await announce();
    await untilStarted();
    expect((await company.get('/conversations')).items).toEqual([]);
    expect(await company.sql('select from usage_entry where tenant_id = $1', [company.id])).toEqual([]);

    const turn = await company.ask(bot, world.script(shell('echo early >docs/early.md'), say('Done.')));
    expect(await starts(turn.id)).toEqual([true]);
    expect(await company.file(bot, 'docs/early.md')).toBe('early\n');
    expect((await company.get('/conversations')).items).toHaveLength(1);
  });

  it('is not used once the instructions have changed', async () => {
    await announce();
    await untilStarted();
    await company.putFile(bot, 'AGENTS.md', 'Count in dozens.');
    const script = world.script(say('Done.'));
    expect(await starts((await company.ask(bot, script)).id)).toEqual([false]);
    expect(world.model.requestsWith(script)[0]?.raw).toContain('Count in dozens.');
  });

  it('leaves a running turn and its warm agent alone', async () => {
    const held = gate(say('Done.'));
    const turnId = await company.send(bot, world.script(held.step));
    await held.reached;
    await announce();
    await until(
      'the queue to empty',
      async () => (await company.sql(`select from bullmq.job where data ? 'ahead'`, [])).length === 0,
    );
    held.open();
    expect(await company.outcome(turnId)).toMatchObject({ status: 'done', reply: 'Done.' });
    expect(await company.events(turnId, 'turn_started')).toHaveLength(1);
    expect(await starts((await company.ask(bot, 'Hello')).id)).toEqual([]);
  });
});
