import { fork } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { Pool } from 'undici';
import { fromRoot } from '#launcher/checkout.js';
import { Office, STAND_INS } from '../support/office.js';
import { median, percentile, report, reportTime } from './report.js';
import { Stage } from './stage.js';

const TENANTS = 50;
const PER_SECOND = 300;
const PACED_SECONDS = 20;
const AT_ONCE = 32;
const WARM_UP_ROUNDS = 2;
const ROUNDS = 5;
const PER_ROUND = 6000;

/** Signed beforehand, so that signing is not measured. */
function signedRequests(offices: Office[], count: number) {
  return Array.from({ length: count }, (_, index) => {
    const { platform, app, group, lin, wang, zhao } = offices[index % offices.length] as Office;
    const message = platform.write(group, [lin, wang, zhao][index % 3] ?? lin, `上海库存最近很低 ${index}`);
    group.messages.pop();
    const path = new URL(app.webhookUrl ?? '').pathname;
    return {
      path,
      method: 'POST',
      ...platform.webhookRequest(app, platform.eventOf(app, { type: 'message', message }) ?? {}),
    };
  });
}

type Request = ReturnType<typeof signedRequests>[number];

async function send(pool: Pool, request: Request) {
  const { statusCode, body } = await pool.request(request);
  await body.dump();
  if (statusCode !== 200) throw new Error(`A webhook was answered with ${statusCode}.`);
}

async function mostPerSecond(pool: Pool, requests: Request[]) {
  const [started, queue] = [performance.now(), requests.values()];
  await Promise.all(
    Array.from({ length: AT_ONCE }, async () => {
      for (const request of queue) await send(pool, request);
    }),
  );
  return requests.length / ((performance.now() - started) / 1000);
}

/** Each is timed from when it was due, so a stall counts for every request that it holds up. */
async function pacedP99(pool: Pool, requests: Request[]) {
  const [started, times] = [performance.now(), [] as Promise<number>[]];
  for (const [index, request] of requests.entries()) {
    const due = started + (index * 1000) / PER_SECOND;
    if (due > performance.now()) await sleep(due - performance.now());
    times.push(send(pool, request).then(() => performance.now() - due));
  }
  return percentile(await Promise.all(times), 0.99);
}

/** Group talk by webhook, half of it from each platform, beside a bare receiver on the same database server. */
export async function measureObserved() {
  await using stage = await Stage.open('bubblewrap');
  const { installation, model } = stage;
  const platforms = await Promise.all(
    Object.values(STAND_INS)
      .slice(0, 2)
      .map((StandIn) => new StandIn().start()),
  );
  await installation.sql('create database bare');
  const receiver = fork(
    fromRoot('test/bench/bare-receiver.mjs'),
    [installation.postgres.superuserUrl.replace(/workmate$/, 'bare')],
    { execArgv: [] },
  );
  const pools = [installation.url, (await once(receiver, 'message'))[0]].map((url) => new Pool(url));
  try {
    const offices: Office[] = [];
    for (let round = 0; round < TENANTS / platforms.length; round++)
      for (const platform of platforms)
        offices.push(await Office.open(platform, model, await stage.company(), 'webhook'));

    const sides = pools.map((pool) => ({ pool, rates: [] as number[], p99: 0 }));
    // The first rounds are not counted: in them the people become members, and the code is compiled.
    for (let round = 0; round < WARM_UP_ROUNDS + ROUNDS; round++)
      for (const side of sides) side.rates.push(await mostPerSecond(side.pool, signedRequests(offices, PER_ROUND)));
    for (const side of sides) side.p99 = await pacedP99(side.pool, signedRequests(offices, PER_SECOND * PACED_SECONDS));

    const [{ count }] = await installation.sql(`select count(*)::int from message where kind = 'observe'`);
    const sent = (WARM_UP_ROUNDS + ROUNDS) * PER_ROUND + PER_SECOND * PACED_SECONDS;
    if (count !== sent) throw new Error(`${sent} messages were acknowledged, and ${count} stored.`);
    const [ours, bare] = sides.map(({ rates, p99 }) => ({ p99, rate: median(rates.slice(WARM_UP_ROUNDS)) }));
    reportTime(`observed messages: p99 at ${PER_SECOND} a second`, ours.p99, bare.p99, 100);
    const perSecond = ({ rate }) => `${Math.round(rate)} a second`;
    const ratio = ours.rate / bare.rate;
    report(
      'observed messages: highest rate',
      perSecond(ours),
      perSecond(bare),
      `${ratio.toFixed(2)} times`,
      '0.33 times',
      ratio >= 1 / 3,
    );
  } finally {
    await Promise.all(pools.map((pool) => pool.close()));
    receiver.disconnect();
    for (const platform of platforms) platform.stop();
  }
}
