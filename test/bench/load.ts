import type { Company } from '../support/company.js';
import { untilTidy } from '../support/memory.js';
import { prepareBareOpenCode } from './bare-opencode.js';
import { inTurns, median, note, report, reportRatio, timed } from './report.js';
import { Stage, turn } from './stage.js';

const [TENANTS, ROOMS] = [5, 4];
const BATCH = 500;
const WARM_UP_BATCHES = 4;
const MANY_TURNS = 10_000;
/** The resident size moves by this much with the garbage collector's mood. */
const NOISE = 1.05;
const FLOOD = { rooms: 8, messages: 800 };
const QUIET = { warmUp: 0, rounds: 20, pauseMs: 150 };

type Desk = [company: Company, bot: string];

async function desksOf(stage: Stage) {
  const desks: Desk[] = [];
  while (desks.length < TENANTS) {
    const company = await stage.company();
    desks.push([company, await company.lightBot()]);
  }
  return desks;
}

/** In rooms of its own, whose agents are started first. Resolves with the turns a second, their reviews included. */
async function batch(stage: Stage, desks: Desk[], name: number) {
  const rooms = desks.flatMap((desk) =>
    Array.from({ length: ROOMS }, (_, room) => [...desk, `${name}-${room}`] as const),
  );
  const run = async (each: number) => {
    await Promise.all(
      rooms.map(async (room) => {
        for (let count = 0; count < each; count++) await turn(...room);
      }),
    );
    for (const [company] of desks) await untilTidy(company);
  };
  await run(1);
  const each = BATCH / rooms.length - 1;
  const elapsed = await timed(() => run(each));
  stage.forget();
  return (1000 * each * rooms.length) / elapsed;
}

export async function measureThroughput() {
  await using stage = await Stage.open();
  const desks = await desksOf(stage);
  const rates = [];
  for (let name = 0; name < WARM_UP_BATCHES; name++) rates.push(await batch(stage, desks, name));
  const [rate, [company, bot]] = [median(rates.slice(1)), desks[0] as Desk];
  const [alone] = await inTurns({ warmUp: 5, rounds: 40, pauseMs: 0 }, () => turn(company, bot, 'alone'));
  const perSecond = (value: number) => `${value.toFixed(1)} a second`;
  const result = `${((rate * alone) / 1000).toFixed(2)} times`;
  report(
    `turns, ${TENANTS * ROOMS} conversations against 1`,
    perSecond(rate),
    perSecond(1000 / alone),
    result,
    '25 a second',
    rate >= 25,
  );
}

export async function measureMemory() {
  await using stage = await Stage.open();
  await stage.reportMemory('after the start');
  const desks = await desksOf(stage);
  let name = 0;
  while (name < WARM_UP_BATCHES) await batch(stage, desks, name++);
  const warm = await stage.reportMemory(`after ${WARM_UP_BATCHES * BATCH} turns`);
  while (name < MANY_TURNS / BATCH) await batch(stage, desks, name++);
  const late = await stage.reportMemory(`after ${MANY_TURNS} turns`);
  reportRatio('growth between these two', late, warm, NOISE, (value) => `${value} MB`);
}

/** The flood's turns are the light agent's, so that as many as can be go through the worker. */
export async function measureFlood() {
  await using stage = await Stage.open();
  const [quiet, loud] = [await stage.company(), await stage.company()];
  const [quietBot, loudBot] = [await quiet.bot(), await loud.lightBot()];
  const bare = await prepareBareOpenCode(stage.model)();
  const sides = [() => turn(quiet, quietBot, 'quiet'), () => bare.ask('Hello')] as const;
  const open = async () =>
    (await loud.sql('select from turn where tenant_id = $1 and ended_at is null', [loud.id])).length;
  try {
    const [unloaded, bareUnloaded] = await inTurns({ ...QUIET, warmUp: 20 }, ...sides);
    for (let index = 0; index < FLOOD.messages; index++) {
      // One person's messages would join into one turn.
      const author = { id: `${index}`, name: 'Someone' };
      await loud.send(loudBot, 'More', { kind: 'group', mentioned: true, room: `${index % FLOOD.rooms}`, author });
    }
    const [loaded, bareLoaded] = await inTurns(QUIET, ...sides);
    if ((await open()) === 0) throw new Error('The flood was over too soon.');
    reportRatio("a quiet tenant's turn in a flood, against none", loaded, unloaded, 2);
    note('bare OpenCode in the same flood', `${(bareLoaded / bareUnloaded).toFixed(2)} times`);
  } finally {
    await bare.stop();
  }
}
