import { knownProfile } from '#libs/runtimes';
import { repeatOutput, say, type Step } from '../stand-ins/model/scripted-model.js';
import { Site } from '../stand-ins/outside/site.js';
import type { Company } from '../support/company.js';
import { answer, type useOpenWorld } from '../support/outside.js';
import { expectUsageToMatchProvider } from '../support/usage.js';
import { gate, until } from '../support/waiting.js';
import { HANDS } from './hands.js';

const SKILL = '---\nname: restock\ndescription: Plans a restock\n---\nRun orders.sh beside this file.\n';
const SCRIPT = `curl -s http://crm.integration.internal/orders >docs/orders.txt
curl -s http://workmate.integration.internal/tools/send_file -d '{"path":"docs/orders.txt"}'`;

/** What every runtime has to do, in one conversation. The names of the tests are the rows of the table in docs/runtimes.md. */
export function conformance(runtime: string, world: ReturnType<typeof useOpenWorld>['world']) {
  const [profile, hands] = [knownProfile(runtime), HANDS[runtime]];
  const asks = profile.tiers.includes('manual');
  let [company, bot, sessionId, checkout] = [undefined as unknown as Company, '', '', ''];

  let crm: Site | undefined;
  afterAll(() => crm?.stop());

  const ask = async (...steps: Step[]) => {
    const script = world.script(...steps);
    const { id } = await company.ask(bot, script);
    const turn = await company.outcome(id);
    return { ...turn, sent: world.model.requestsWith(script).at(-1)?.raw ?? '' };
  };
  const done = async (...steps: Step[]) => {
    const turn = await ask(...steps);
    expect([turn.error, turn.status]).toEqual([undefined, 'done']);
    return turn;
  };
  const setBot = (settings: object) => company.request('PATCH', `/bots/${bot}`, settings);

  beforeAll(async () => {
    company = await world.company({ api: profile.apis[0] });
    bot = await company.bot({ runtime, remembers: false });
    await company.putFile(bot, 'AGENTS.md', 'Always count twice.');
    await company.putFile(bot, 'skills/restock/SKILL.md', SKILL);
    await company.putFile(bot, 'skills/restock/orders.sh', SCRIPT);
    crm = await Site.start((_visit, response) => response.end('3 orders'));
    await company.post('/integrations', {
      slug: 'crm',
      kind: 'http',
      url: crm.url,
      secret: 'a-secret-of-the-crm',
      bots: [bot],
    });
  });

  it('Answer', async () => {
    const turn = await done(say('你好, the kettle is on.'));
    expect(turn.reply).toBe('你好, the kettle is on.');
    expect(turn.sent).toContain('Always count twice.');
    ({ sessionId } = turn);
  });

  it('Shell', async () => {
    const { reply } = await done(hands.shell('echo "<$((6 * 7)) $PWD>"'), repeatOutput);
    expect(reply).toMatch(/<42 \S+\/checkout>/);
    [, checkout] = /<42 (\S+)>/.exec(reply);
  });

  it('Write a file', async () => {
    expect((await done(hands.write(`${checkout}/docs/plan.md`, '48 teapots'), say('Written.'))).files).toEqual([
      'docs/plan.md',
    ]);
    expect((await company.file(bot, 'docs/plan.md')).trim()).toBe('48 teapots');
  });

  it('MCP tool', async () => {
    expect((await done(hands.tool('send_file', { path: 'docs/plan.md' }), say('Sent.'))).sentFiles).toEqual([
      'plan.md',
    ]);
  });

  it('Skill', async () => {
    const turn = await done(hands.shell('sh ../approved/skills/restock/orders.sh'), repeatOutput);
    expect(turn.sent).toContain('Plans a restock');
    expect([turn.sentFiles, turn.files]).toEqual([['orders.txt'], ['docs/orders.txt']]);
    expect(await company.file(bot, 'docs/orders.txt')).toBe('3 orders');
  });

  if (hands.plan)
    it('Plan', async () => {
      const { id } = await done(hands.plan('Count the cups'), say('Planned.'));
      const plans = (await company.events(id, 'agent_update')).filter(({ data }) => data.kind === 'plan');
      expect(plans.flatMap(({ payload }) => payload.entries)).toContainEqual(
        expect.objectContaining({ content: 'Count the cups' }),
      );
    });

  it('Silence', async () => {
    expect((await ask(say('NO_REPLY'))).status).toBe('silent');
  });

  it('Resume after a kill', async () => {
    await done(say('The word is oolong.'));
    await world.installation.kill('worker');
    const turn = await done(say('Still here.'));
    expect([turn.reply, turn.sessionId]).toEqual(['Still here.', sessionId]);
    expect(turn.sent).toContain('The word is oolong.');
    expect(await company.events(turn.id, 'agent_started')).toHaveLength(1);
  });

  it('Model switch', async () => {
    await company.send(bot, '/model M2');
    const turn = await done(say('Switched.'));
    expect([JSON.parse(turn.sent).model, turn.sessionId, turn.reply]).toEqual(['m2', sessionId, 'Switched.']);
    expect(turn.sent).toContain('The word is oolong.');
  });

  it('Right usage', () => expectUsageToMatchProvider(company, world.model));

  for (const [name, decision] of Object.entries({ Approval: 'allow', Denial: 'deny' }))
    it(name, async () => {
      const change = await setBot({ tier: 'manual' });
      if (!asks) return expect(change.body.code).toBe('tier_unsupported');
      const command = `echo ran >docs/${decision}.txt`;
      const id = await company.send(bot, world.script(hands.shell(command), say('That is that.')));
      const { approval, turn } = await answer(company, id, decision);
      expect([approval.detail, turn.error, turn.status]).toEqual([command, undefined, 'done']);
      expect(await company.file(bot, `docs/${decision}.txt`)).toBe(decision === 'allow' ? 'ran\n' : undefined);
    });

  it('Cancel', async () => {
    await setBot({ tier: 'auto' });
    const held = gate(say('Never.'));
    const id = await company.send(bot, world.script(hands.shell('echo half >docs/half.txt'), held.step));
    await Promise.race([held.reached, company.outcome(id)]);
    await company.post(`/turns/${id}/stop`);
    expect((await company.outcome(id)).status).toBe('cancelled');
    await until('its request to end', () =>
      world.model.requests.every(({ key, isOpen }) => key !== company.key || !isOpen),
    );
    expect((await done(say('Next.'))).files).toBeUndefined();
  });

  it('Model error', async () => {
    expect((await ask({ status: 402 })).error?.code).toBe('provider_out_of_credit');
  });
}
