import { spawnSync } from 'node:child_process';
import { shell } from '../stand-ins/model/scripted-model.js';
import type { Sandbox } from '../support/installation.js';
import { until } from '../support/waiting.js';
import { prepareBareOpenCode } from './bare-opencode.js';
import { inTurns, median, reportExcess, reportRatio, reportTime, timed } from './report.js';
import { Stage, turn } from './stage.js';

/** Each side goes on working for a moment after it has answered, which must not be charged to the other. */
const WARM = { warmUp: 30, rounds: 60, pauseMs: 150 };
const COLD_PAUSE_MS = 1500;
const COLD_TURNS = 5;
/** From opening the chat to sending a short message. */
const WRITING_MS = 4000;
const STOPS = 5;

export async function measureWarm(sandbox: Sandbox) {
  await using stage = await Stage.open(sandbox);
  const company = await stage.company();
  const bot = await company.bot();
  const bare = await prepareBareOpenCode(stage.model)();
  const [ours, theirs] = await inTurns(
    WARM,
    () => turn(company, bot, 'warm'),
    () => bare.ask('Hello'),
  ).finally(() => bare.stop());
  reportRatio(`${sandbox}: warm turn`, ours, theirs, 1.5);
}

export async function measureCold(sandbox: Sandbox) {
  await using stage = await Stage.open(sandbox);
  const times = { newTenant: [] as number[], newRoom: [] as number[], ahead: [] as number[], bare: [] as number[] };
  for (let round = 0; round < COLD_TURNS; round++) {
    const company = await stage.company();
    const bot = await company.bot();
    times.newTenant.push(await timed(() => turn(company, bot, 'first'), COLD_PAUSE_MS));
    if (sandbox === 'docker') times.newRoom.push(await timed(() => turn(company, bot, 'second'), COLD_PAUSE_MS));

    const opener = await stage.company();
    const opened = await opener.bot();
    await opener.post(`/bots/${opened}/messages/expected`, { room: 'opened' });
    times.ahead.push(await timed(() => turn(opener, opened, 'opened'), WRITING_MS));

    const start = prepareBareOpenCode(stage.model);
    let bare: Awaited<ReturnType<typeof start>> | undefined;
    times.bare.push(await timed(async () => (bare = await start()).ask('Hello'), COLD_PAUSE_MS));
    await bare?.stop();
  }
  const theirs = median(times.bare);
  if (sandbox === 'docker') reportExcess(`${sandbox}: cold turn, container up`, median(times.newRoom), theirs, 500);
  reportExcess(`${sandbox}: cold turn, new sandbox`, median(times.newTenant), theirs, 1500);
  reportRatio(`${sandbox}: cold turn, started ahead`, median(times.ahead), theirs, 1);
}

/** From the request to stop until the model's stream is closed, the turn's processes are gone and its outcome is written. */
export async function measureStop(sandbox: Sandbox) {
  await using stage = await Stage.open(sandbox);
  const { model } = stage;
  const company = await stage.company();
  const bot = await company.bot();
  const isAlive = () => spawnSync('pgrep', ['-f', '^sleep 4343']).status === 0;
  const background = shell('trap "" TERM; setsid sleep 4343 >/dev/null 2>&1 &');
  const times: number[] = [];
  for (let round = 0; round < STOPS; round++) {
    const script = model.script(background, { text: 'On and on and on.', pause: new Promise(() => undefined) });
    const turnId = await company.send(bot, script, { room: `stop-${round}` });
    const request = await until('the stream', () => (isAlive() ? model.requestsWith(script)[1] : undefined));
    const stop = async () => {
      await company.post(`/turns/${turnId}/stop`);
      await Promise.all([until('the end', () => !request.isOpen && !isAlive()), company.outcome(turnId)]);
    };
    times.push(await timed(stop, WARM.pauseMs));
  }
  reportTime(`${sandbox}: stop, slowest of ${STOPS}`, Math.max(...times), undefined, 2000);

  await stage.installation.stop();
  reportTime(`${sandbox}: second start`, await timed(() => stage.installation.start()), undefined, 10_000);
}
