import { setTimeout as sleep } from 'node:timers/promises';
import { say } from '../stand-ins/model/scripted-model.js';
import { Office, STAND_INS } from '../support/office.js';
import { note, percentile, reportTime, timed } from './report.js';
import { Stage } from './stage.js';

const [WARM_UP, TRIGGERS] = [3, 40];
/** Keeps under the platforms' rates for one room. */
const PAUSE_MS = 300;

/** From a mention to the bot's first call that shows in the room. The baseline is one observed message, until it is stored. */
export async function measureSignOfLife() {
  await using stage = await Stage.open();
  const platforms = await Promise.all(Object.values(STAND_INS).map((StandIn) => new StandIn().start()));
  try {
    const sides = [];
    for (const platform of platforms) {
      const office = await Office.open(platform, stage.model, await stage.company(), 'socket');
      sides.push({ office, signs: [] as number[], stored: [] as number[] });
    }
    for (let round = 0; round < WARM_UP + TRIGGERS; round++)
      for (const { office, signs, stored } of sides) {
        const sign = Promise.withResolvers<void>();
        office.platform.chaos = (operation) => {
          if (operation === 'react' || operation === 'post') sign.resolve();
          return undefined;
        };
        // An answer that came first would be a sign too, and no real model is as quick.
        const script = stage.model.script(() => sign.promise.then(() => say('Done.')));
        stored.push(await timed(() => office.say(office.wang, 'Morning.'), PAUSE_MS));
        signs.push(await timed(() => (void office.mention(office.lin, script), sign.promise)));
        await sleep(PAUSE_MS);
        await office.settled();
      }
    const p95 = (times: number[]) => percentile(times.slice(WARM_UP), 0.95);
    for (const { office, signs, stored } of sides)
      reportTime(`first sign of life on ${office.platform.name}: p95`, p95(signs), p95(stored), 300);
    note('API + worker idle, all three SDKs in use', `${(await stage.idleMegabytes()).join(' + ')} MB`);
  } finally {
    for (const platform of platforms) platform.stop();
  }
}
