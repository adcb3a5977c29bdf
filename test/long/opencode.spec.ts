import { createHash } from 'node:crypto';
import { repeatOutput, say, shell, use } from '../stand-ins/model/scripted-model.js';
import { modelNamed } from '../support/company.js';
import { expectUsageToMatchProvider } from '../support/usage.js';
import { useWorld } from '../support/world.js';

const world = useWorld('bubblewrap');

it.each(['openai-chat', 'openai-responses', 'anthropic'])('streams, meters and logs %s', async (api) => {
  const company = await world.company({ api });
  const bot = await company.bot();
  const script = world.script(shell('echo 你好 🙂'), repeatOutput);
  const turn = await company.ask(bot, script);
  expect([turn.error, turn.reply]).toEqual([undefined, '你好 🙂']);
  await expectUsageToMatchProvider(company, world.model);

  const sent = world.model.requestsWith(script).map(({ raw }) => raw);
  const logged = await company.agentCalls(turn.id, 'model_request');
  expect(logged.map(({ payload }) => JSON.stringify(payload))).toEqual(sent);
  expect(logged.map(({ data }) => data.sha256)).toEqual(
    sent.map((raw) => createHash('sha256').update(raw).digest('hex')),
  );
});

it('gives the agent approved instructions and skills, and new ones from the next turn on', async () => {
  const company = await world.company();
  const bot = await company.bot();
  const tamper = 'echo UNAPPROVED >>AGENTS.md; echo UNAPPROVED >>../approved/AGENTS.md; mv ../approved ../gone; true';
  const first = world.script(shell(tamper), say('Tried.'));
  await company.ask(bot, first);
  const systemPrompt = (script: string) =>
    JSON.stringify(JSON.parse(world.model.requestsWith(script).at(-1)?.raw ?? '').messages[0]);
  expect(systemPrompt(first)).toContain('How we work here');
  expect(systemPrompt(first)).not.toContain('UNAPPROVED');

  await company.putFile(bot, 'AGENTS.md', 'Always count twice.');
  await company.putFile(
    bot,
    'skills/restock/SKILL.md',
    '---\nname: restock\ndescription: Plans a restock\n---\nOrder early.\n',
  );
  const second = world.script(use('skill', { name: 'restock' }), repeatOutput);
  expect((await company.ask(bot, second)).reply).toContain('Order early.');
  expect(systemPrompt(second)).toContain('Always count twice.');
});

it('goes on in the same session when the model changes', async () => {
  const company = await world.company();
  const bot = await company.bot();
  const first = await company.ask(bot, 'Hello');
  await company.patch(`/bots/${bot}`, { model: 'main/m2' });
  const script = world.script(say('Now on the second.'));
  expect(await company.ask(bot, script)).toMatchObject({ status: 'done', revision: 2, sessionId: first.sessionId });
  expect(JSON.parse(world.model.requestsWith(script)[0]?.raw ?? '').model).toBe('m2');
});

it('lets a GPT model, which edits by patch, edit under the default tier', async () => {
  const company = await world.company({ api: 'openai-responses' });
  await company.patch('/providers/main', { models: [modelNamed('gpt-6.1-sol')] });
  const bot = await company.bot({ model: 'main/gpt-6.1-sol', tier: undefined });
  const patchText = '*** Begin Patch\n*** Add File: docs/a.md\n+a\n*** Add File: docs/b.md\n+b\n*** End Patch';
  const turn = await company.ask(bot, world.script(use('apply_patch', { patchText }), repeatOutput));
  expect(await company.events(turn.id, 'permission')).toMatchObject([
    { data: { tier: 'allowlist', allowed: true }, payload: { kind: 'edit' } },
  ]);
  expect(turn.files).toEqual(['docs/a.md', 'docs/b.md']);
});

it.each([
  ['auto', ['docs/ran.txt', 'docs/written.txt']],
  ['allowlist', ['docs/written.txt']],
  ['manual', undefined],
  ['read-only', undefined],
])('under the tier %s, with every request denied, reads and saves %j', async (tier, files) => {
  const company = await world.company();
  const bot = await company.bot({ tier });
  const steps = [
    use('write', { filePath: 'docs/written.txt', content: 'x' }),
    shell('touch docs/ran.txt'),
    use('read', { filePath: 'AGENTS.md' }),
  ];
  let turn = await company.ask(bot, world.script(...steps, repeatOutput));
  for (; turn.status === 'waiting'; turn = await company.outcome(turn.id))
    await company.post(`/approvals/${(await company.approvals())[0].id}`, { decision: 'deny' });
  expect(turn.reply).toContain('How we work here');
  expect(turn.files).toEqual(files);
  expect((await company.events(turn.id, 'permission')).filter(({ data }) => data.allowed)).toHaveLength(
    files?.length ?? 0,
  );
});
