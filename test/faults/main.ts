// Asks bots on every platform, by every transport and through the API, while one mishap follows another, and the
// platforms and the model fail. Then it counts what stands in the rooms, and checks the books.
import { setTimeout as sleep } from 'node:timers/promises';
import { ScriptedModel } from '../stand-ins/model/scripted-model.js';
import { Company } from '../support/company.js';
import { Installation, type Sandbox, sandboxes } from '../support/installation.js';
import { prepareMachine } from '../support/machine.js';
import { untilTidy } from '../support/memory.js';
import { Office, STAND_INS } from '../support/office.js';
import { until } from '../support/waiting.js';
import { chance, options } from './chance.js';
import { answerQuestions, askQuestions, placesOf, tally, trouble } from './chat.js';
import { askForCommits } from './commits.js';
import { ownDisk } from './disk.js';
import { LEASE_SECONDS, mishapsOf } from './mishaps.js';
import { sandboxesOf } from '../support/sandboxes.js';

const COMMIT_ROOMS = ['first', 'second'];
const IDLE_SECONDS = 20;
/** Each names something that this run really does. */
const FAIR_FAILURES = [
  'interrupted',
  'outage',
  'agent_killed',
  'provider_error',
  'provider_rate_limited',
  'provider_stream_cut',
  'provider_unreachable',
];

const counted = (names: string[]) =>
  [...Map.groupBy(names.toSorted(), (name) => name)].map(([name, all]) => `${all.length} ${name}`).join(', ') || 'none';

const release = await prepareMachine();
const model = await ScriptedModel.start();
model.fallback = answerQuestions;
const platforms = await Promise.all(Object.values(STAND_INS).map((StandIn) => new StandIn().start()));
const installation = new Installation((options.sandbox as Sandbox | undefined) ?? sandboxes()[0] ?? 'bubblewrap', {
  WORKMATE_LEASE_SECONDS: String(LEASE_SECONDS),
  WORKMATE_SANDBOX_IDLE_SECONDS: String(IDLE_SECONDS),
  WORKMATE_MODEL_SILENCE_SECONDS: '5',
});
const disk = process.getuid?.() === 0 ? ownDisk(installation.data) : undefined;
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
  const mishaps = Object.entries(mishapsOf({ installation, offices, disk })).filter(
    ([name]) => options.only?.split(',').includes(name) ?? true,
  );
  const happened: string[] = [];
  for (let round = 0; !(await Promise.race([finished, sleep(4000 + chance(`wait ${round}`) * 6000)])); round++) {
    // Each has its turn before any has another.
    const pass = Math.floor(round / mishaps.length);
    const order = mishaps.toSorted(([a], [b]) => chance(`${a} ${pass}`) - chance(`${b} ${pass}`));
    const [name, happen] = order[round % order.length] ?? [];
    if (!name || !happen) throw new Error(`There is no mishap called ${options.only}.`);
    console.error(`${new Date().toISOString()} ${name}`);
    await happen(round);
    happened.push(name);
  }
  // What is still to be delivered again gets its chance to be answered twice.
  await sleep(12_000);
  for (const office of offices) await office.settled();

  const [asked, commits] = await finished;
  for (const each of [company, ...offices.map((office) => office.company)]) await untilTidy(each);
  const { lost, doubled, failures } = await tally(asked.flat());
  const misbooked = commits.flatMap(({ problems }) => problems);
  const [books] =
    await installation.sql(`select (select count(*) from reservation)::int as open, (select count(*) from turn)::int as turns,
    (select count(*) from event where type = 'model_request')::int as calls, (select count(*) from usage_entry where purpose <> 'sandbox')::int as entries`);
  if (books.open > 0 || books.calls !== books.entries)
    misbooked.push(`the ledger does not balance: ${JSON.stringify(books)}`);
  failures.push(...commits.flatMap((each) => each.failures));
  const unexplained = failures.filter((code) => !FAIR_FAILURES.includes(code));
  const isTidy = async () => (await sandboxesOf(installation)).length === 0;
  await until('the sandboxes to go', isTidy, 6000 * IDLE_SECONDS).catch(() => undefined);
  const left = (await sandboxesOf(installation)).map(({ name }) => name);

  const findings = Object.entries({ lost, doubled, misbooked, unexplained, 'left over': left });
  for (const [what, list] of findings) for (const item of list) console.log(`${what}: ${item}`);
  // Errors also go to the terminal as they happen, among many that the mishaps explain.
  if (unexplained.length > 0)
    for (const { time, msg, reason } of installation.logs.filter((line) => line.level === 'error' && line.reason))
      console.log(`logged at ${time}: ${msg}: ${reason}`);
  console.log(
    [
      `${books.turns} turns under ${installation.sandbox} for ${ids.length} triggers in chats and ${options.commits} through the API`,
      `Mishaps: ${counted(happened)}${disk ? '' : '. NOT RUN: the full disk, which needs root'}`,
      `Turns that ended with a notice: ${counted(failures)}`,
      findings.map(([what, list]) => `${list.length} ${what}`).join(', '),
    ].join('\n'),
  );
  process.exitCode = findings.some(([, list]) => list.length > 0) ? 1 : 0;
} finally {
  model.stop();
  await installation.stop();
  disk?.unmount();
  await installation.remove();
  for (const platform of platforms) platform.stop();
  release();
}
