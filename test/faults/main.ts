// Asks bots on every platform, by every transport and through the API, while API and worker are killed, sockets drop, and the
// platforms and the model fail. Then it counts what stands in the rooms, and checks the books.
import { setTimeout as sleep } from 'node:timers/promises';
import { ScriptedModel } from '../stand-ins/model/scripted-model.js';
import { Company } from '../support/company.js';
import { Installation, sandboxes } from '../support/installation.js';
import { prepareMachine } from '../support/machine.js';
import { untilTidy } from '../support/memory.js';
import { Office, STAND_INS } from '../support/office.js';
import { chance, options } from './chance.js';
import { answerQuestions, askQuestions, placesOf, tally, trouble } from './chat.js';
import { askForCommits } from './commits.js';

const COMMIT_ROOMS = ['first', 'second'];

const release = await prepareMachine();
const model = await ScriptedModel.start();
model.fallback = answerQuestions;
const platforms = await Promise.all(Object.values(STAND_INS).map((StandIn) => new StandIn().start()));
const installation = new Installation(sandboxes()[0] ?? 'bubblewrap', { WORKMATE_LEASE_SECONDS: '3' });
installation.onLine = (line) => /^\{"level":"(error|fatal)"/.test(line) && console.error(line);
try {
  await installation.start();
  const offices: Office[] = [];
  for (const platform of platforms) {
    for (const transport of platform.name === 'discord' ? (['socket'] as const) : (['webhook', 'socket'] as const))
      offices.push(
        await Office.open(platform, model, await Company.create(installation, model), transport, {
          settings: { language: 'en' },
        }),
      );
  }
  const places = (
    await Promise.all(offices.map(async (office) => (await placesOf(office)).map((place) => ({ office, place }))))
  ).flat();
  const company = await Company.create(installation, model);
  const bot = await company.lightBot();
  for (const platform of platforms)
    Object.assign(platform, { chaos: trouble, redeliveryMs: [0, 5000, 30_000, 120_000] });

  const ids = Array.from({ length: Number(options.triggers) }, (_, index) => `q${index}`);
  const share = Math.ceil(ids.length / places.length);
  const finished = Promise.all([
    Promise.all(
      places.map(({ office, place }, index) =>
        askQuestions(office, place, ids.slice(index * share, (index + 1) * share)),
      ),
    ),
    Promise.all(
      COMMIT_ROOMS.map((room) =>
        askForCommits(company, bot, room, model, Math.ceil(Number(options.commits) / COMMIT_ROOMS.length)),
      ),
    ),
  ]);
  const done = { worker: 0, api: 0, drops: 0 };
  for (let round = 0; !(await Promise.race([finished, sleep(4000 + chance(`wait ${round}`) * 6000)])); round++) {
    const roll = chance(`victim ${round}`);
    const victim = roll < 0.4 ? 'worker' : roll < 0.7 ? 'api' : 'drops';
    done[victim]++;
    if (victim !== 'drops') await installation.kill(victim);
    else for (const { app } of offices) app.dropSockets();
  }
  // What is still to be delivered again gets its chance to be answered twice.
  await sleep(12_000);
  for (const office of offices) await office.settled();

  const [asked, commits] = await finished;
  for (const each of [company, ...offices.map((office) => office.company)]) await untilTidy(each);
  const { lost, doubled, interrupted } = await tally(asked.flat());
  const misbooked = commits.flatMap(({ problems }) => problems);
  const [books] =
    await installation.sql(`select (select count(*) from reservation)::int as open, (select count(*) from turn)::int as turns,
    (select count(*) from event where type = 'model_request')::int as calls, (select count(*) from usage_entry where purpose <> 'sandbox')::int as entries`);
  if (books.open > 0 || books.calls !== books.entries)
    misbooked.push(`the ledger does not balance: ${JSON.stringify(books)}`);
  for (const [what, list] of Object.entries({ lost, doubled, misbooked }))
    for (const item of list) console.log(`${what}: ${item}`);
  console.log(
    [
      `${books.turns} turns under ${installation.sandbox} for ${ids.length} triggers in chats and ${options.commits} through the API`,
      `${done.worker} kills of the worker, ${done.api} of the API, ${done.drops} times all sockets dropped`,
      `${interrupted + commits.reduce((sum, { failed }) => sum + failed, 0)} turns ended with the notice that they were interrupted`,
      `${lost.length} lost, ${doubled.length} doubled, ${misbooked.length} misbooked`,
    ].join('; '),
  );
  process.exitCode = lost.length + doubled.length + misbooked.length > 0 ? 1 : 0;
} finally {
  model.stop();
  await installation.remove();
  for (const platform of platforms) platform.stop();
  release();
}
