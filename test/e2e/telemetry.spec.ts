import { repeatOutput, say, sendFile, shell } from '../stand-ins/model/scripted-model.js';
import {
  PANELS,
  prometheusProgram,
  promtool,
  RULES,
  RULES_FILE,
  sampleAt,
  scrape,
  startPrometheus,
} from '../support/prometheus.js';
import { gate, until } from '../support/waiting.js';
import { COLLECTOR_KEY, edgesOf, named, useWatchedWorld } from '../support/watched-world.js';

beforeAll(() => void prometheusProgram('prometheus'), 600_000);
const { world, collector, ports } = useWatchedWorld({ OTEL_RESOURCE_ATTRIBUTES: 'deployment.environment.name=test' });

let prometheus: Awaited<ReturnType<typeof startPrometheus>>;
beforeAll(async () => void (prometheus = await startPrometheus(world.installation.folder, Object.values(ports))));
afterAll(() => prometheus.stop());

const IN_PLACE = { settings: { replyIn: 'place', language: 'en' } };
/** It stands in every text of these tests, and must be in nothing that is reported. */
const PRIVATE = 'pineapple';
const ERROR = 2;

const answers = (spans) => spans.filter(({ attributes }) => attributes['workmate.delivery.kind'] === 'text');

it("sends one trace from a platform's webhook to the delivery", async () => {
  const office = await world.office('feishu', 'webhook', IN_PLACE);
  const counts = { input: 100, cacheRead: 40, cacheWrite: 0, output: 7 };
  const steps = [shell(`echo ${PRIVATE} >${PRIVATE}.txt`), sendFile(`${PRIVATE}.txt`), { ...say(PRIVATE), counts }];
  await office.ask(office.lin, { text: PRIVATE, steps });
  const [{ id: turnId }] = await office.turns();
  const spans = await collector.traceOf(turnId, (all) => answers(all).length > 0);

  const agent = `invoke_agent ${office.bot}`;
  const isDelivery = (edge: string) => edge.endsWith('deliver feishu');
  expect(
    edgesOf(spans)
      .filter((edge) => !isDelivery(edge))
      .sort(),
  ).toEqual(
    [
      ' > POST /api/v1/webhooks/:id',
      'POST /api/v1/webhooks/:id > receive feishu',
      'receive feishu > queue',
      'receive feishu > turn',
      ...['briefing', 'take sandbox', 'checkout', 'start agent', 'open session', agent, 'finish'].map(
        (name) => `turn > ${name}`,
      ),
      ...['chat m1', 'execute_tool execute', 'chat m1', 'execute_tool send_file', 'chat m1'].map(
        (name) => `${agent} > ${name}`,
      ),
    ].sort(),
  );
  expect(spans.filter(({ parent }) => !parent)).toHaveLength(1);
  expect(answers(spans)).toMatchObject([
    { name: 'deliver feishu', parent: { name: 'finish' }, attributes: { 'workmate.delivery.result': 'sent' } },
  ]);
  expect(named(spans, 'chat m1').at(-1).attributes).toMatchObject({
    'gen_ai.operation.name': 'chat',
    'gen_ai.provider.name': 'openai',
    'gen_ai.request.model': 'm1',
    'gen_ai.usage.input_tokens': 140,
    'gen_ai.usage.cache_read.input_tokens': 40,
    'gen_ai.usage.output_tokens': 7,
  });
  const [[event], [turn]] = [named(spans, 'receive feishu'), named(spans, 'turn')];
  expect([event.resource, turn.resource]).toMatchObject([
    { 'service.name': 'workmate-api', 'deployment.environment.name': 'test' },
    { 'service.name': 'workmate-worker' },
  ]);
  expect(world.installation.logs.find((line) => line.turnId === turnId && line.msg === 'a turn ended')).toMatchObject({
    trace_id: turn.traceId,
    span_id: turn.spanId,
  });

  const review = await until('the review', () =>
    named(collector.spans, 'chore review').find(({ links }) => links[0]?.traceId === turn.traceId),
  );
  expect(review.traceId).not.toBe(turn.traceId);
});

it("keeps a warm agent's turns apart, and a delivery's retry in its trace", async () => {
  const office = await world.office('discord', 'socket', IN_PLACE);
  await office.ask(office.lin);
  office.app.fail('post', { error: 500 });
  await office.ask(office.lin, { steps: [shell('true'), say(PRIVATE)] });
  const [, { id }] = await office.turns();
  const isSent = ({ attributes }) => attributes['workmate.delivery.result'] === 'sent';
  const spans = await collector.traceOf(id, (all) => answers(all).some(isSent));

  const agent = `invoke_agent ${office.bot}`;
  expect(edgesOf(spans)).toEqual(expect.arrayContaining([' > receive discord', `${agent} > execute_tool execute`]));
  expect([named(spans, 'chat m1').length, named(spans, 'start agent').length]).toEqual([2, 0]);
  expect(named(spans, 'deliver discord').filter((span) => !isSent(span))).toMatchObject([
    { status: { code: ERROR }, attributes: { 'workmate.delivery.result': 'postponed', 'workmate.attempt': 1 } },
  ]);
});

it("links a caller's trace, and those of the triggers that join a turn", async () => {
  const company = await world.company();
  const bot = await company.lightBot();
  const held = gate(say('First.'));
  await company.send(bot, world.script(held.step));
  await held.reached;
  const callers = { traceId: 'ab'.repeat(16), spanId: 'cd'.repeat(8) };
  const response = await fetch(`${world.installation.url}/api/v1/bots/${bot}/messages`, {
    method: 'POST',
    headers: {
      authorization: `Bearer ${company.token}`,
      'content-type': 'application/json',
      traceparent: `00-${callers.traceId}-${callers.spanId}-00`,
    },
    body: JSON.stringify({ room: 'main', text: PRIVATE }),
  });
  const { turnId } = await response.json();
  expect(await company.send(bot, 'and this')).toBe(turnId);
  const open = (state: string) => sampleAt(ports.api, `workmate_turns_open{state="${state}"}`);
  expect([await open('running'), await open('queued'), await open('unattended')]).toEqual([1, 1, 0]);
  expect(await sampleAt(ports.worker, 'workmate_sandboxes{state="busy"}')).toBeGreaterThanOrEqual(1);
  held.open();

  const spans = await collector.traceOf(turnId);
  const [{ parent: request, links }] = named(spans, 'turn');
  expect(request).toMatchObject({
    name: expect.stringMatching(/^POST \/api\/v1\/bots\/:\w+\/messages$/),
    links: [callers],
  });
  const joined = await until('the second trigger', () =>
    collector.spans.find(({ spanId }) => spanId === links[0].spanId),
  );
  expect([joined.name, joined.traceId === request.traceId]).toEqual([request.name, false]);
  expect(
    world.installation.logs.filter((line) => line.trace_id === request.traceId && line.app === 'api'),
  ).toMatchObject([{ method: 'POST', span_id: request.spanId }]);
});

it('names a failure by its code alone', async () => {
  const company = await world.company();
  const refusal = { status: 400, error: { message: `No ${PRIVATE} here.` } };
  const { id, error } = await company.ask(await company.lightBot(), world.script(refusal));
  expect(error.message).toContain(PRIVATE);
  const spans = await collector.traceOf(id);
  const failed = { status: { code: ERROR }, attributes: { 'error.type': 'model_request_rejected' } };
  expect([...named(spans, 'turn'), ...named(spans, 'chat m1')]).toMatchObject([failed, failed]);
  expect(await sampleAt(ports.worker, 'workmate_turn_failures_total{code="model_request_rejected"}')).toBe(1);
});

it("keeps the collector's key from the sandbox and the log, and people's words from the collector", async () => {
  const company = await world.company();
  // OpenCode streams, which the light agent does not.
  const script = world.script(shell(`echo ${PRIVATE}; env`), repeatOutput);
  const { id, reply } = await company.ask(await company.bot(), script);
  expect(reply).toContain('HOME=');
  expect(reply).not.toContain('OTEL_');
  expect(edgesOf(await collector.traceOf(id))).toContainEqual(
    expect.stringMatching(/^invoke_agent .* > execute_tool execute$/),
  );

  expect(new Set(collector.requests.map(({ headers }) => headers.authorization))).toEqual(
    new Set([`Bearer ${COLLECTOR_KEY}`]),
  );
  expect(reply + world.installation.output).not.toContain(COLLECTOR_KEY);
  const reported = collector.text + (await scrape(ports.api)) + (await scrape(ports.worker));
  expect([PRIVATE, '小林', company.key].filter((word) => reported.includes(word))).toEqual([]);
});

it('counts what the database holds, by OTLP and for Prometheus', async () => {
  const [{ done, tokens }] = await until('the chores', async () => {
    const sql = `select (select count(*)::int from turn where status = 'done') as done,
      (select sum(output_tokens)::int from usage_entry) as tokens where not exists (select from chore where due_at < now())`;
    const rows = await world.installation.sql(sql);
    return rows.length > 0 && rows;
  });
  expect(await sampleAt(ports.worker, 'workmate_turn_outcomes_total{status="done"}')).toBe(done);
  expect(await sampleAt(ports.api, 'workmate_channels{platform="discord",health="ok"}')).toBe(1);
  const served = await scrape(ports.worker);
  const outputs = served.match(/(?<=^workmate_tokens_total\{class="output".* )\d+$/gm) ?? [];
  expect(outputs.reduce((sum, count) => sum + Number(count), 0)).toBe(tokens);
  expect(served + (await scrape(ports.api))).not.toMatch(/^(?!target_info).*[0-9a-f]{8}-[0-9a-f]{4}-/m);

  await until('the outcomes by OTLP', () =>
    collector.metrics
      .findLast(({ name }) => name === 'workmate.turn.outcomes')
      ?.sum.dataPoints.some(({ asDouble }) => asDouble === done),
  );
  expect(collector.metrics.map(({ name }) => name)).toEqual(
    expect.arrayContaining(['workmate.turn.queue_wait', 'gen_ai.client.token.usage', 'workmate.channels']),
  );
  expect(world.installation.logs.filter(({ context }) => context === 'Telemetry')).toEqual([]);
});

it('has rules that promtool accepts', () => {
  expect(promtool('check', 'rules', RULES_FILE)).toEqual({
    status: 0,
    output: expect.stringContaining(`${RULES.length} rules found`),
  });
});

it('serves every name that the rules use, and data for every panel of the dashboard', async () => {
  const served = (await scrape(ports.api)) + (await scrape(ports.worker));
  const rules = RULES.map(({ expr }) => expr).join('\n');
  const names = new Set([...rules.match(/\b(workmate|gen_ai|http)_\w+/g), ...rules.match(/\w+(?==~?"|!["=~])/g)]);
  expect([...names].filter((name) => !new RegExp(`^${name}[{ ]|[{,]${name}=`, 'm').test(served))).toEqual([]);

  const queries = PANELS.flatMap(({ targets = [] }) =>
    targets.map(({ expr }) => expr.replaceAll('$__rate_interval', '5m')),
  );
  expect(queries.length).toBeGreaterThan(20);
  for (const query of queries) await until(`data for ${query}`, async () => (await prometheus.query(query)).length > 0);
});
