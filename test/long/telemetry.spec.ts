import { repeatOutput, say, shell } from '../stand-ins/model/scripted-model.js';
import { hello, OUTSIDE, useSites } from '../stand-ins/outside/site.js';
import { Installation } from '../support/installation.js';
import { answer } from '../support/outside.js';
import { sampleAt } from '../support/prometheus.js';
import { gate, until } from '../support/waiting.js';
import { edgesOf, named, useWatchedWorld } from '../support/watched-world.js';

const startSite = useSites();
const { world, collector, ports } = useWatchedWorld({
  OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT: 'SPAN_ONLY',
  WORKMATE_LEASE_SECONDS: '5',
  WORKMATE_PRIVATE_HOSTS: `127.0.0.1, ${OUTSIDE}`,
});

/** A scrape can share a reading that began just before a change. */
const untilSample = (series: string, value: number) =>
  until(`${series} to be ${value}`, async () => (await sampleAt(ports.api, series)) === value);

async function restartWith(env: NodeJS.ProcessEnv) {
  await world.installation.stop();
  collector.requests.length = 0;
  Object.assign(world.installation.env, env);
  await world.installation.start();
}

async function oneTurn() {
  const company = await world.company();
  return company.ask(await company.lightBot(), world.script(say('Done.')));
}

/** The process lives on, and does nothing. */
async function whileFrozen(pids: number[], work: () => Promise<unknown>) {
  for (const pid of pids) process.kill(pid, 'SIGSTOP');
  await work().finally(() => pids.forEach((pid) => process.kill(pid, 'SIGCONT')));
}

it('holds the words where that is asked for, with their secrets masked', async () => {
  const company = await world.company();
  const script = world.script(shell(`echo mango ${company.key}`), say(`Papaya ${company.key}`));
  const bot = await company.lightBot();
  const spans = await collector.traceOf((await company.ask(bot, `Guava ${company.key} ${script}`)).id);

  const [{ attributes: agent }] = named(spans, `invoke_agent ${bot}`);
  expect(JSON.parse(agent['gen_ai.input.messages'])).toEqual([
    { role: 'user', parts: [{ type: 'text', content: expect.stringContaining('Guava [masked]') }] },
  ]);
  expect(JSON.parse(agent['gen_ai.output.messages'])).toMatchObject([{ parts: [{ content: 'Papaya [masked]' }] }]);
  expect(named(spans, 'execute_tool execute')[0].attributes).toMatchObject({
    'gen_ai.tool.call.arguments': '{"command":"echo mango [masked]"}',
    'gen_ai.tool.call.result': expect.stringContaining('mango [masked]'),
  });
  expect(collector.text).not.toContain(company.key);
});

it('shows the wait for a person, and a connection without its host', async () => {
  const [company, site] = [await world.company(), await startSite(hello)];
  const bot = await company.lightBot();
  const { id } = await company.ask(bot, world.script(shell(`curl -sS ${site.url}`), repeatOutput));
  await untilSample('workmate_turns_open{state="waiting"}', 1);
  await answer(company, id, 'allow');
  const spans = await collector.traceOf(id);
  expect(edgesOf(spans)).toEqual(
    expect.arrayContaining([`invoke_agent ${bot} > wait for person`, `invoke_agent ${bot} > egress`]),
  );
  expect(named(spans, 'wait for person')[0].attributes['workmate.question.status']).toBe('allowed');
  expect(JSON.stringify(named(spans, 'egress')[0].attributes)).not.toContain(OUTSIDE);
});

it('goes on in the same trace after its worker has been killed', async () => {
  const company = await world.company();
  const held = gate(say('Done.'));
  const turnId = await company.send(await company.lightBot(), world.script(held.step));
  await held.reached;
  await until('the span of the wait', () =>
    named(collector.spans, 'queue').some(({ attributes }) => attributes['workmate.turn.id'] === turnId),
  );
  await world.installation.kill('worker');
  held.open();
  const spans = await collector.traceOf(turnId);
  expect(named(spans, 'turn')).toMatchObject([
    { attributes: { 'workmate.attempt': 2, 'workmate.turn.status': 'done' } },
  ]);
  expect(named(spans, 'queue').map(({ parentSpanId }) => parentSpanId)).toEqual([named(spans, 'turn')[0].parentSpanId]);
  expect(await sampleAt(ports.worker, 'workmate_turn_retries_total')).toBe(1);
});

it('reports through the API the turns that no worker takes', async () => {
  const company = await world.company();
  const bot = await company.lightBot();
  const age = async () => (await sampleAt(ports.api, 'workmate_turns_unattended_age_seconds')) ?? Number.NaN;
  let turnId = '';
  await whileFrozen([world.installation.pidOf('worker')], async () => {
    const sentAt = Date.now();
    turnId = await company.send(bot, 'anyone there?');
    await untilSample('workmate_turns_open{state="unattended"}', 1);
    await until('the turn to age', async () => (await age()) > 1);
    expect(await age()).toBeLessThanOrEqual((Date.now() - sentAt) / 1000);
  });
  await company.outcome(turnId);
  await untilSample('workmate_turns_unattended_age_seconds', 0);
});

it('counts a channel under the health that its admin sees', async () => {
  const office = await world.office('slack', 'socket');
  const states = {
    impaired: `problems = '[{"code": "a", "message": "A"}]'`,
    connecting: 'is_connected = false',
    down: `connection_problem = '{"code": "b", "message": "B"}'`,
    ok: `problems = '[]', is_connected = true`,
  };
  const fatal = ['down', `problems = '[{"code": "c", "message": "C", "isFatal": true}]'`];
  for (const [health, change] of [...Object.entries(states), fatal]) {
    await world.installation.sql(`update channel set ${change} where id = $1`, [office.channelId]);
    expect((await office.health()).status).toBe(health);
    await untilSample(`workmate_channels{platform="slack",health="${health}"}`, 1);
  }
});

it('answers a scrape while the database hangs, and leaves out what it cannot know', async () => {
  const backends = await world.installation.sql(
    `select pid from pg_stat_activity where application_name = 'workmate-api'`,
  );
  const series = ['workmate_up{process="api"}', 'workmate_database_up{process="api"}', 'workmate_deliveries_pending'];
  const read = () => Promise.all(series.map((each) => sampleAt(ports.api, each)));
  expect(await read()).toEqual([1, 1, 0]);
  await whileFrozen([world.installation.postgres.pid, ...backends.map(({ pid }) => pid)], async () => {
    await until('the gauges to go', async () => (await read())[1] === undefined);
    expect(await read()).toEqual([1, undefined, undefined]);
  });
  await until('the gauges to come back', async () => (await read())[1] === 1);
});

it('refuses to start on a port that is taken', async () => {
  const second = new Installation('bubblewrap', { WORKMATE_METRICS_PORT: String(ports.api) });
  await expect(second.start().finally(() => second.remove())).rejects.toThrow(
    /Could not serve metrics on port \d+ .*WORKMATE_METRICS_PORT/,
  );
});

it.each([
  ['http/protobuf', 'url', /^\/v1\/(traces|metrics)$/],
  ['grpc', 'grpcUrl', /(Trace|Metrics)Service\/Export$/],
] as const)('speaks %s, and sends what is left when it stops', async (protocol, address, paths) => {
  await restartWith({
    OTEL_EXPORTER_OTLP_PROTOCOL: protocol,
    OTEL_EXPORTER_OTLP_ENDPOINT: collector[address],
    OTEL_BSP_SCHEDULE_DELAY: '3600000',
    OTEL_METRIC_EXPORT_INTERVAL: '3600000',
  });
  const { id } = await oneTurn();
  expect(collector.requests).toEqual([]);
  await world.installation.stop();
  expect([id, 'invoke_agent', 'workmate.turn.outcomes'].filter((word) => !collector.text.includes(word))).toEqual([]);
  expect(collector.requests.filter(({ path }) => !paths.test(path))).toEqual([]);
});

it('samples as it is told, and still counts', async () => {
  await restartWith({ OTEL_TRACES_SAMPLER: 'parentbased_traceidratio', OTEL_TRACES_SAMPLER_ARG: '0' });
  await oneTurn();
  await world.installation.stop();
  expect([collector.text.includes('invoke_agent'), collector.text.includes('workmate.turn.outcomes')]).toEqual([
    false,
    true,
  ]);
});

it('works and stops while the collector hangs, and says so in its log', async () => {
  collector.hangs = true;
  await restartWith({
    OTEL_EXPORTER_OTLP_PROTOCOL: 'http/json',
    OTEL_EXPORTER_OTLP_ENDPOINT: collector.url,
    OTEL_EXPORTER_OTLP_TIMEOUT: '1000',
    OTEL_BSP_SCHEDULE_DELAY: '100',
    OTEL_TRACES_SAMPLER: 'always_on',
  });
  const from = world.installation.logs.length;
  expect((await oneTurn()).status).toBe('done');
  await until('a warning', () =>
    world.installation.logs.slice(from).some(({ msg }) => msg === 'telemetry is in trouble'),
  );
  expect(await world.installation.stop()).toBe(0);
});

it('loads no SDK and stores no trace when it is off', async () => {
  const hook = `import { registerHooks } from 'node:module';
    registerHooks({ load(url, context, next) { if (url.includes('@opentelemetry')) console.log('loaded', url); return next(url, context); } });`;
  world.installation.env = {};
  const from = world.installation.output.length;
  await restartWith({
    WORKMATE_PRIVATE_HOSTS: '127.0.0.1',
    NODE_OPTIONS: `--import data:text/javascript;base64,${btoa(hook)}`,
  });
  const { id } = await oneTurn();
  const output = world.installation.output.slice(from);
  expect(new Set(output.match(/(?<=@opentelemetry\/)[\w-]+/g))).toEqual(new Set(['api']));
  expect(output).not.toContain('trace_id');
  expect(await world.installation.sql('select trace_parents from turn where id = $1', [id])).toEqual([
    { trace_parents: [] },
  ]);
});
