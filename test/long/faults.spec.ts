import { setTimeout as sleep } from 'node:timers/promises';
import Docker from 'dockerode';
import { type Reply, repeatOutput, say, shell } from '../stand-ins/model/scripted-model.js';
import { type Company, modelNamed } from '../support/company.js';
import { sandboxes } from '../support/installation.js';
import { gate, until } from '../support/waiting.js';
import { useWorld } from '../support/world.js';

async function expectFailureThenRecovery(
  company: Company,
  bot: string,
  text: string,
  code: string,
  mend?: () => Promise<unknown>,
) {
  const failed = await company.ask(bot, text);
  expect(failed).toMatchObject({ status: 'failed', error: { code, message: expect.stringMatching(/^[A-Z].{20,}/) } });
  expect(JSON.stringify(await company.events(failed.id))).not.toContain('sk-');
  await mend?.();
  expect(await company.ask(bot, 'Are you back? script-00000000')).toMatchObject({ status: 'done', reply: 'Hello.' });
  expect((await company.outcomesIn(bot)).slice(-2)).toMatchObject([
    { kind: 'notice', turnId: failed.id },
    { kind: 'reply' },
  ]);
  return failed;
}

describe('a provider that fails OpenCode', () => {
  const world = useWorld('bubblewrap', () => ({ WORKMATE_MODEL_SILENCE_SECONDS: '2' }));
  let company: Company;
  let bot: string;
  beforeAll(async () => {
    company = await world.company();
    bot = await company.bot();
  });

  it('by refusing the key', async () => {
    const setKey = (apiKey: string) => company.patch('/providers/main', { apiKey });
    await setKey('sk-mistyped');
    await expectFailureThenRecovery(company, bot, 'Hello', 'provider_key_rejected', () => setKey(company.key));
  });

  it('by not knowing the model', async () => {
    await company.patch('/providers/main', { models: ['m1', 'retired'].map(modelNamed) });
    const setModel = (model: string) => company.patch(`/bots/${bot}`, { model });
    await setModel('main/retired');
    await expectFailureThenRecovery(company, bot, 'Hello', 'model_unknown', () => setModel('main/m1'));
  });

  it.each<[string, Reply, number]>([
    ['provider_rate_limited', { status: 429 }, 3],
    ['provider_error', { status: 500 }, 3],
    ['provider_out_of_credit', { status: 429, error: { type: 'insufficient_quota' } }, 1],
    [
      'context_overflow',
      { status: 400, error: { code: 'context_length_exceeded', message: 'The maximum context length is 9 tokens.' } },
      // In its session, in the renewed one, and twice with a smaller opening.
      4,
    ],
  ])('with %s', async (code, reply, attempts) => {
    await company.ask(bot, 'This gives it a session');
    const script = world.script(reply);
    const failed = await expectFailureThenRecovery(company, bot, script, code);
    expect(await company.agentCalls(failed.id, 'model_response')).toMatchObject(
      Array(attempts).fill({ data: { failure: code, tokens: { input: 0, output: 0 } } }),
    );
  });

  it('by cutting its stream half-way, which is billed as an estimate', async () => {
    const failed = await expectFailureThenRecovery(
      company,
      bot,
      world.script({ text: 'This answer never gets to its end. '.repeat(9), cut: true }),
      'provider_stream_cut',
    );
    const calls = await company.agentCalls(failed.id, 'model_response');
    expect(calls.length).toBeLessThanOrEqual(3);
    expect(calls.every(({ data }) => data.estimated && data.tokens.input > 0 && data.tokens.output > 0)).toBe(true);
    expect((await company.get('/usage')).estimatedCalls).toBe(calls.length);
  });

  it('only for a moment, which nobody notices', async () => {
    const turn = await company.ask(
      bot,
      world.script({ status: 429, headers: { 'retry-after': '1' } }, { status: 503 }, say('Third time lucky.')),
    );
    expect(turn).toMatchObject({ status: 'done', reply: 'Third time lucky.' });
  });

  it('by cutting one stream, whose half is no part of the reply', async () => {
    const turn = await company.ask(
      bot,
      world.script({ text: 'The broken half. '.repeat(9), cut: true }, say('The whole answer.')),
    );
    expect(turn).toMatchObject({ status: 'done', reply: 'The whole answer.' });
  });

  it('by never answering', async () => {
    await expectFailureThenRecovery(
      company,
      await company.lightBot(),
      world.script(gate(say('Too late.')).step),
      'provider_unreachable',
    );
  });

  it('by redirecting, which is not followed', async () => {
    const script = world.script(
      { status: 307, headers: { location: `${world.model.url}/chat/completions` } },
      say('Followed.'),
    );
    const light = await company.lightBot();
    expect(await company.ask(light, script)).toMatchObject({ error: { code: 'provider_redirected' } });
    expect(world.model.requestsWith(script)).toHaveLength(1);
  });

  it('by having a name that has come to lead to a private address', async () => {
    const other = await world.company();
    const light = await other.lightBot();
    const baseUrl = world.model.url.replace('127.0.0.1', 'localhost');
    expect(await other.request('PATCH', '/providers/main', { baseUrl, apiKey: other.key })).toMatchObject({
      status: 400,
      body: { code: 'private_address' },
    });
    await world.installation.sql('update provider set base_url = $1 where tenant_id = $2', [baseUrl, other.id]);
    expect(await other.ask(light, 'Hello')).toMatchObject({ error: { code: 'private_address' } });
    expect(world.model.requests.filter(({ key }) => key === other.key)).toEqual([]);
  });

  it('by no longer listing the model', async () => {
    const other = await world.company();
    const setModels = (...ids: string[]) => other.patch('/providers/main', { models: ids.map(modelNamed) });
    const light = await other.lightBot();
    await setModels('m2');
    await expectFailureThenRecovery(other, light, 'Hello', 'model_unknown', () => setModels('m1'));
  });
});

describe.each(sandboxes())('OpenCode failing under %s', (sandbox) => {
  const world = useWorld(sandbox, () => ({ WORKMATE_AGENT_SILENCE_SECONDS: '20' }));
  let company: Company;
  let bot: string;
  beforeAll(async () => {
    company = await world.company();
    bot = await company.bot();
  });

  it.each([
    ['agent_crashed', 'TERM'],
    ['agent_killed', 'KILL'],
    ['agent_unresponsive', 'STOP'],
  ])('ends the turn with %s, and keeps its work aside', async (code, signal) => {
    const path = `docs/${code}.md`;
    const failed = await expectFailureThenRecovery(
      company,
      bot,
      world.script(shell(`echo draft >${path}; kill -${signal} $PPID; sleep 60`)),
      code,
    );
    expect(await company.file(bot, path)).toBeUndefined();
    expect((await company.holds(bot)).at(-1)).toMatchObject({ turnId: failed.id, reason: 'stopped', paths: [path] });
  });

  it('is not taken for hung while a tool is merely silent', async () => {
    expect(await company.ask(bot, world.script(shell('sleep 27; echo woke'), repeatOutput))).toMatchObject({
      status: 'done',
      reply: 'woke',
    });
  });
});

describe('limits of a turn', () => {
  const world = useWorld('bubblewrap', () => ({ WORKMATE_TURN_SECONDS: '8', WORKMATE_TURN_STEPS: '5' }));

  it('stops an agent that never stops calling its model', async () => {
    const company = await world.company();
    const failed = await expectFailureThenRecovery(
      company,
      await company.lightBot(),
      world.script(shell('true')),
      'step_limit',
    );
    expect(await company.agentCalls(failed.id, 'model_request')).toHaveLength(5);
  });

  it('stops one that takes too long, and lets its work be released', async () => {
    const company = await world.company();
    const bot = await company.lightBot();
    await expectFailureThenRecovery(
      company,
      bot,
      world.script(shell('echo half >docs/half.md; sleep 600')),
      'time_limit',
    );
    await company.post(`/workspaces/${bot}/holds/${(await company.holds(bot))[0].id}/release`);
    expect(await company.file(bot, 'docs/half.md')).toBe('half\n');
  });

  it('ends with a reason when the agent says nothing', async () => {
    const company = await world.company();
    await expectFailureThenRecovery(company, await company.lightBot(), world.script(say('')), 'no_answer');
  });
});

describe.each(sandboxes().filter((sandbox) => sandbox === 'docker'))("a tenant's container under %s", (sandbox) => {
  const world = useWorld(sandbox, () => ({ WORKMATE_TURN_MEMORY_MB: '200', WORKMATE_SANDBOX_IDLE_SECONDS: '20' }));
  // Linux counts a uid's processes across the host, and other installations' conversations have the same uids.
  beforeAll(() => world.installation.sql('alter table conversation alter uid restart with 5000000'));
  const containersOf = (company: Company) =>
    new Docker().listContainers({ all: true, filters: { label: [`workmate.tenant=${company.id}`] } });
  const setImageOf = ({ id }: Company, sandboxImage: string | null) =>
    world.installation.operator.patch(`/operator/tenants/${id}`, { sandboxImage });
  const reasonFor = ({ id }: Company) =>
    world.installation.logs.find(({ tenantId, msg }) => tenantId === id && msg === 'a sandbox could not be started')
      ?.reason;
  const agentsAlive = shell('grep -lsa "agent[.]mjs" /proc/[0-9]*/cmdline | wc -l');

  it('has memory for every turn that may run at once, and idle agents give way before a working one', async () => {
    const company = await world.company({ concurrentTurns: 2 });
    const bot = await company.lightBot();
    for (const room of ['a', 'b', 'c', 'd', 'e']) await company.ask(bot, 'Hello', { room });
    const [container, ...others] = await containersOf(company);
    expect(others).toEqual([]);
    expect((await new Docker().getContainer(container?.Id ?? '').inspect()).HostConfig.Memory).toBe(
      (2 * 200 + 256) * 2 ** 20,
    );
    expect((await company.ask(bot, world.script(agentsAlive, repeatOutput), { room: 'e' })).reply).toBe('4');

    // Two, as one that holds most of the container by itself goes first.
    const fill = `node -e 'const kept = []; setInterval(() => kept.push(Buffer.alloc(8 << 20, 1)), 50)'`;
    const hog = shell(`${fill} & ${fill}; echo "exit $?"; wait`);
    const hogged = ({ toolOutput }) => (toolOutput.includes('exit 137') ? agentsAlive : say(toolOutput));
    expect((await company.ask(bot, world.script(hog, hogged, repeatOutput), { room: 'e' })).reply).toBe('1');
    expect(await company.ask(bot, 'Hello', { room: 'd' })).toMatchObject({ status: 'done' });
  });

  it('says so when OpenCode itself is killed for memory, and works with more', async () => {
    const company = await world.company({ concurrentTurns: 1 });
    const bot = await company.bot();
    const fill =
      'dd if=/dev/zero of=/tmp/fill bs=1M count=60; dd if=/dev/zero of=/dev/shm/fill bs=1M count=60; for i in $(seq 40); do node -e "globalThis.b = Buffer.alloc(20 << 20, 1); setTimeout(() => {}, 60000)" & done; wait';
    await expectFailureThenRecovery(company, bot, world.script(shell(fill)), 'agent_killed', async () => {
      await world.installation.operator.patch(`/operator/tenants/${company.id}`, { concurrentTurns: 4 });
      await until('the idle container to go', async () => (await containersOf(company)).length === 0);
    });
  });

  it.each([0, 50, 100, 150, 200])('is made anew when it is killed %i ms into its start', async (delay) => {
    const company = await world.company();
    const turnId = await company.send(await company.lightBot(), 'Hello');
    const { Id } = await until('the container', async () =>
      (await containersOf(company)).find(({ State }) => State === 'running'),
    );
    await sleep(delay);
    await new Docker().getContainer(Id).kill();
    expect(await company.outcome(turnId)).toMatchObject({ status: 'done', reply: 'Hello.' });
  });

  it('fails the turn in plain words when its image is not to be had, and the log has the cause', async () => {
    const company = await world.company();
    const bot = await company.lightBot();
    await setImageOf(company, 'workmate-absent:1');
    const failed = await expectFailureThenRecovery(company, bot, 'Hello', 'sandbox_unavailable', () =>
      setImageOf(company, null),
    );
    expect((await company.events(failed.id, 'turn_started')).at(-1).data.attempt).toBe(2);
    expect(reasonFor(company)).toContain('workmate-absent:1');
  });

  it('that cannot be started just now costs the turn an attempt, and no more', async () => {
    const company = await world.company();
    const bot = await company.lightBot();
    await setImageOf(company, 'workmate-absent:1');
    const turnId = await company.send(bot, 'Hello');
    await until('the first attempt to fail', () => reasonFor(company));
    await setImageOf(company, null);
    expect(await company.outcome(turnId)).toMatchObject({ status: 'done', reply: 'Hello.' });
    expect(await company.outcomesIn(bot)).toMatchObject([{ kind: 'reply' }]);
  });

  it('is made anew when it is removed in mid-turn, and the turn goes on once', async () => {
    const company = await world.company();
    const bot = await company.lightBot();
    const held = gate(say('Never seen.'));
    const turnId = await company.send(bot, world.script(shell('echo one >>docs/log.md'), held.step, say('Finished.')));
    await held.reached;
    await new Docker().getContainer((await containersOf(company))[0]?.Id ?? '').kill();
    expect(await company.outcome(turnId)).toMatchObject({ status: 'done', files: ['docs/log.md'] });
    expect(await company.file(bot, 'docs/log.md')).toBe('one\n');

    await world.installation.stop();
    expect(await containersOf(company)).toEqual([]);
  });
});
