import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { availableParallelism, cpus, loadavg } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { ScriptedModel, shell } from '../stand-ins/model/scripted-model.js';
import { Company } from '../support/company.js';
import { Installation, type Sandbox, sandboxes } from '../support/installation.js';
import { DOCKER_NOT_RUN, prepareMachine } from '../support/machine.js';
import { Office, STAND_INS } from '../support/office.js';
import { until } from '../support/waiting.js';
import { prepareBareOpenCode } from './bare-opencode.js';
import { LONG, measureConsole, SHORT } from './console.js';
import { LONG_SESSION, measureLogGrowth, SHORT_SESSION } from './log-growth.js';
import { measureObserved, PER_SECOND } from './observed.js';
import { measureFirstTokens, STREAMS } from './proxy.js';
import { measureSearch, MESSAGES } from './search.js';

const WARM_UP_TURNS = 10;
const WARM_TURNS = 40;
const COLD_TURNS = 5;
const STOPS = 5;
/** Each side goes on working for a moment after it has answered, which must not be charged to the other. */
const [PAUSE_MS, COLD_PAUSE_MS] = [150, 1500];

const rows: Record<string, string>[] = [];
const median = (values: number[]) => values.toSorted((a, b) => a - b)[values.length >> 1] ?? NaN;
const ms = (value: number) => `${Math.round(value)} ms`;

function report(measure: string, workmate: string, bare: string, result: string, target: string, isMet: boolean) {
  rows.push({ measure, Workmate: workmate, bare, result, target, met: isMet ? 'yes' : 'NO' });
  if (!isMet) process.exitCode = 1;
}

async function timed(work: () => Promise<unknown>, pauseMs: number) {
  await sleep(pauseMs);
  const started = performance.now();
  await work();
  return performance.now() - started;
}

async function turn(company: Company, bot: string, room: string) {
  const { status, error } = await company.ask(bot, 'Hello', { room });
  if (status !== 'done') throw new Error(`A turn ended as ${status}: ${error?.message}`);
}

async function measureWarm(installation: Installation, model: ScriptedModel) {
  const company = await Company.create(installation, model);
  const bot = await company.bot();
  const bare = await prepareBareOpenCode(model)();
  const times = { ours: [] as number[], bare: [] as number[] };
  for (let round = 0; round < WARM_UP_TURNS + WARM_TURNS; round++) {
    times.ours.push(await timed(() => turn(company, bot, 'warm'), PAUSE_MS));
    times.bare.push(await timed(() => bare.ask('Hello'), PAUSE_MS));
  }
  await bare.stop();
  const [ours, theirs] = [median(times.ours.slice(WARM_UP_TURNS)), median(times.bare.slice(WARM_UP_TURNS))];
  report(
    `${installation.sandbox}: warm turn`,
    ms(ours),
    ms(theirs),
    `${(ours / theirs).toFixed(2)} times`,
    '2 times',
    ours <= 2 * theirs,
  );
}

async function measureLog(model: ScriptedModel) {
  const [short, long] = await measureLogGrowth(model);
  const kb = (bytes: number) => `${Math.round(bytes / 1024)} KB`;
  const title = `log of ${LONG_SESSION} turns, against ${SHORT_SESSION}`;
  report(title, kb(long), kb(short), `${(long / short).toFixed(1)} times`, '12 times', long <= 12 * short);
}

async function measureCold(installation: Installation, model: ScriptedModel) {
  const times = { newTenant: [] as number[], newRoom: [] as number[], bare: [] as number[] };
  for (let round = 0; round < COLD_TURNS; round++) {
    const company = await Company.create(installation, model);
    const bot = await company.bot();
    times.newTenant.push(await timed(() => turn(company, bot, 'first'), COLD_PAUSE_MS));
    if (installation.sandbox === 'docker')
      times.newRoom.push(await timed(() => turn(company, bot, 'second'), COLD_PAUSE_MS));
    const start = prepareBareOpenCode(model);
    let bare: Awaited<ReturnType<typeof start>> | undefined;
    times.bare.push(await timed(async () => (bare = await start()).ask('Hello'), COLD_PAUSE_MS));
    await bare?.stop();
  }
  const theirs = median(times.bare);
  const compare = (measure: string, ours: number, limit: number) =>
    report(
      `${installation.sandbox}: ${measure}`,
      ms(ours),
      ms(theirs),
      `${ms(ours - theirs)} more`,
      `${ms(limit)} more`,
      ours - theirs <= limit,
    );
  if (installation.sandbox !== 'docker') return compare('cold turn', median(times.newTenant), 1000);
  compare('cold turn', median(times.newRoom), 1000);
  compare('cold turn, new container', median(times.newTenant), 2000);
}

/** From the request to stop until the model's stream is closed, the turn's processes are gone and its outcome is written. */
async function measureStop(installation: Installation, model: ScriptedModel) {
  const company = await Company.create(installation, model);
  const bot = await company.bot();
  const isAlive = () => spawnSync('pgrep', ['-f', '^sleep 4343']).status === 0;
  const background = shell('trap "" TERM; setsid sleep 4343 >/dev/null 2>&1 &');
  const times: number[] = [];
  for (let round = 0; round < STOPS; round++) {
    const streaming = { text: 'On and on and on.', pause: new Promise(() => undefined) };
    const script = model.script(background, streaming);
    const turnId = await company.send(bot, script, { room: `stop-${round}` });
    const request = await until('the stream', () => (isAlive() ? model.requestsWith(script)[1] : undefined));
    const stop = async () => {
      await company.post(`/turns/${turnId}/stop`);
      await Promise.all([until('the end', () => !request.isOpen && !isAlive()), company.outcome(turnId)]);
    };
    times.push(await timed(stop, PAUSE_MS));
  }
  const slowest = Math.max(...times);
  report(`${installation.sandbox}: stop, slowest of ${STOPS}`, ms(slowest), '', ms(slowest), '2000 ms', slowest < 2000);
}

async function idleMegabytes(installation: Installation) {
  await sleep(15_000);
  return (['api', 'worker'] as const).map(
    (app) => Number(/VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${installation.pidOf(app)}/status`, 'utf8'))?.[1]) / 1024,
  );
}

async function measureMemory(installation: Installation, when: string) {
  const megabytes = await idleMegabytes(installation);
  const total = megabytes.reduce((sum, value) => sum + value);
  report(
    `${installation.sandbox}: API + worker idle, ${when}`,
    `${megabytes.map(Math.round).join(' + ')} MB`,
    '',
    `${Math.round(total)} MB`,
    '400 MB',
    total < 400,
  );
}

async function measure(sandbox: Sandbox, model: ScriptedModel) {
  console.error(`Measuring under ${sandbox}`);
  const installation = new Installation(sandbox);
  try {
    await installation.start();
    await installation.stop();
    const start = await timed(() => installation.start(), 0);
    report(`${sandbox}: second start`, ms(start), '', ms(start), '10000 ms', start < 10_000);
    await measureMemory(installation, 'after the start');
    await measureWarm(installation, model);
    await measureCold(installation, model);
    await measureMemory(installation, 'after these turns');
    await measureStop(installation, model);
  } finally {
    await installation.remove();
  }
}

async function measureChat(model: ScriptedModel) {
  console.error('Measuring observed messages');
  const installation = new Installation('bubblewrap');
  const platforms = await Promise.all(Object.values(STAND_INS).map((StandIn) => new StandIn().start()));
  try {
    await installation.start();
    for (const platform of platforms) {
      const office = await Office.open(platform, model, await Company.create(installation, model), 'socket');
      await office.ask(office.lin, { chat: platform.direct(office.app) });
    }
    const megabytes = await idleMegabytes(installation);
    rows.push({
      measure: 'API + worker idle, all three SDKs in use',
      Workmate: `${megabytes.map(Math.round).join(' + ')} MB`,
    });

    const { ours, bare } = await measureObserved(installation, model, platforms.slice(0, 2));
    const [rate, bareRate] = [median(ours.rates), median(bare.rates)];
    report(
      `observed messages: p99 at ${PER_SECOND} a second`,
      ms(ours.p99),
      ms(bare.p99),
      ms(ours.p99),
      '100 ms',
      ours.p99 < 100,
    );
    const perSecond = (value: number) => `${Math.round(value)} a second`;
    report(
      'observed messages: highest rate',
      perSecond(rate),
      perSecond(bareRate),
      `${(rate / bareRate).toFixed(2)} times`,
      '0.33 times',
      3 * rate >= bareRate,
    );
  } finally {
    await installation.remove();
    for (const platform of platforms) platform.stop();
  }
}

async function measureHistory(model: ScriptedModel) {
  console.error('Measuring search');
  const installation = new Installation('bubblewrap');
  try {
    const { ours, bare, indexingMs } = await measureSearch(await Company.create(await installation.start(), model));
    report(
      `search of ${MESSAGES} messages: p95`,
      ms(ours),
      ms(bare),
      `${(ours / bare).toFixed(2)} times`,
      '100 ms',
      ours < 100,
    );
    rows.push({ measure: 'indexing them all at once', Workmate: ms(indexingMs) });
  } finally {
    await installation.remove();
  }
}

async function measurePages(model: ScriptedModel) {
  console.error('Measuring the console');
  const installation = new Installation('bubblewrap');
  try {
    const { url } = await installation.start();
    const { short, long, scripts } = await measureConsole(url, () => Company.create(installation, model));
    for (const figure of ['mean', 'p95'] as const) {
      const [ours, bare] = [long[figure], short[figure]];
      report(
        `a frame, scrolling ${LONG} rows against ${SHORT}: ${figure}`,
        ms(ours),
        ms(bare),
        `${(ours / bare).toFixed(2)} times`,
        '1.5 times',
        ours <= 1.5 * bare,
      );
    }
    for (const [path, bytes] of scripts)
      report(`script for ${path}`, `${Math.round(bytes / 1000)} KB`, '', '', '300 KB', bytes < 300_000);
  } finally {
    await installation.remove();
  }
}

async function measureProxy(model: ScriptedModel) {
  console.error('Measuring the model proxy');
  const { times, flowing } = await measureFirstTokens(model);
  const [ours, bare] = [median(times.ours), median(times.bare)];
  const exact = (value: number) => `${value.toFixed(1)} ms`;
  report(
    `first token, ${STREAMS} streams open: p50, at a load of ${loadavg()[0]?.toFixed(1)}`,
    exact(ours),
    exact(bare),
    `${exact(ours - bare)} more`,
    '15 ms more',
    ours - bare < 15,
  );
  report('streams passed on before their end', `${flowing}`, '', '', `${STREAMS}`, flowing === STREAMS);
}

const release = await prepareMachine();
const model = await ScriptedModel.start();
try {
  const asked = process.argv.slice(2);
  for (const sandbox of sandboxes()) if (asked.length === 0 || asked.includes(sandbox)) await measure(sandbox, model);
  if (asked.length === 0 || asked.includes('chat')) await measureChat(model);
  if (asked.length === 0 || asked.includes('search')) await measureHistory(model);
  if (asked.length === 0 || asked.includes('proxy')) await measureProxy(model);
  if (asked.length === 0 || asked.includes('log')) await measureLog(model);
  if (asked.length === 0 || asked.includes('console')) await measurePages(model);
} finally {
  model.stop();
  release();
}
console.log(
  `Medians of ${WARM_TURNS} warm and ${COLD_TURNS} cold turns, the two sides taking turns, on ${availableParallelism()} cores of ${cpus()[0]?.model}`,
);
console.table(rows);
if (!sandboxes().includes('docker')) console.log(DOCKER_NOT_RUN);
