import { JOBS } from '../stand-ins/calling-agent/calls.mjs';
import { say } from '../stand-ins/model/scripted-model.js';
import { CALLING_BOT, installCallingAgent, order } from '../support/calling.js';
import { median, report, reportExcess } from './report.js';
import { Stage } from './stage.js';

const STREAMS = 100;
const ROUNDS = 3;
const [WARM_UP, PROBES] = [20, 100];

/** The same client and requests on both sides, which take turns: in a sandbox through the gateway, and here straight to the model. */
export async function measureFirstTokens() {
  await using stage = await Stage.open('bubblewrap', { WORKMATE_TURN_STEPS: '1000' }, installCallingAgent);
  const { model } = stage;
  const company = await stage.company();
  const bot = await company.bot(CALLING_BOT);
  const job = {
    holding: model.script({ text: 'On and on. '.repeat(20), pause: new Promise(() => undefined) }),
    timed: model.script(say('Here is the answer. '.repeat(10))),
    streams: STREAMS,
    probes: WARM_UP + PROBES,
    kilobytes: 40,
  };
  const times = { ours: [] as number[], bare: [] as number[] };
  let flowing = STREAMS;
  for (let round = 0; round < ROUNDS; round++) {
    const { reply, error } = await company.ask(bot, order('firstTokens', job), { room: `round-${round}` });
    if (!reply) throw new Error(`The streams did not get through: ${error?.message}`);
    const ours = JSON.parse(reply);
    const bare = await JOBS.firstTokens({ url: model.url, model: 'm1', token: company.key }, job);
    times.ours.push(...ours.times.slice(WARM_UP));
    times.bare.push(...bare.times.slice(WARM_UP));
    flowing = Math.min(flowing, ours.flowing);
  }
  reportExcess(`first token, ${STREAMS} streams open: p50`, median(times.ours), median(times.bare), 15);
  report('streams passed on before their end', `${flowing}`, '', '', `${STREAMS}`, flowing === STREAMS);
}
