// Sends triggers, some of them twice, while worker and API are killed and the model fails; then checks the books.
import { createHash } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { say, ScriptedModel, shell, type Step } from '../stand-ins/model/scripted-model.js';
import { Company } from '../support/company.js';
import { Installation, sandboxes } from '../support/installation.js';
import { prepareMachine } from '../support/machine.js';
import { until } from '../support/waiting.js';

const { values } = parseArgs({
  options: { turns: { type: 'string', default: '300' }, seed: { type: 'string', default: '1' } },
});
const ROOMS = 6;
const turnsPerRoom = Math.ceil(Number(values.turns) / ROOMS);

/** The same for the same seed and label, whatever the order in which things happen. */
const chance = (label: string) =>
  createHash('sha256').update(`${values.seed} ${label}`).digest().readUInt32BE() / 2 ** 32;

const persistently = <Value>(work: () => Promise<Value>) =>
  until('the API', () => work().catch(() => undefined), 300_000);

async function talk(company: Company, bot: string, room: string, model: ScriptedModel) {
  const problems: string[] = [];
  let failed = 0;
  for (let index = 0; index < turnsPerRoom; index++) {
    const id = `${room}-${index}`;
    const trouble: Step[] = chance(`model ${id}`) < 0.1 ? [{ status: chance(`status ${id}`) < 0.5 ? 429 : 500 }] : [];
    const work: Step = async ({ toolOutput }) => {
      await sleep(chance(`pause ${id}`) * 200);
      return toolOutput.includes('written') ? say('Done.') : shell(`echo ${id} >docs/${id}.md; echo written`);
    };
    const text = model.script(...trouble, work);
    const send = () => persistently(() => company.send(bot, text, { room, id }));
    const turnId = await send();
    if (chance(`again ${id}`) < 0.3 && (await send()) !== turnId) problems.push(`${id}: a second turn`);
    const turn = await persistently(() => company.outcome(turnId));

    const outcomes = (await persistently(() => company.outcomesIn(bot, room))).filter(
      (message) => message.turnId === turnId,
    );
    const commits = await company.commitsOf(bot, turnId);
    if (outcomes.length !== 1) problems.push(`${id}: ${outcomes.length} outcomes`);
    if (commits.join() !== (turn.commit ?? '') || (turn.status === 'done') !== (commits.length === 1))
      problems.push(`${id}: ${turn.status} with ${commits.length} commits`);
    if (turn.status !== 'done' && turn.error?.code !== 'interrupted')
      problems.push(`${id}: ${turn.status} (${turn.error?.code})`);
    if (turn.status !== 'done') failed++;
  }
  return { problems, failed };
}

const release = await prepareMachine();
const model = await ScriptedModel.start();
const installation = new Installation(sandboxes()[0] ?? 'bubblewrap', { WORKMATE_LEASE_SECONDS: '3' });
installation.onLine = (line) => /^\{"level":"(error|fatal)"/.test(line) && console.error(line);
try {
  await installation.start();
  const companies = [await Company.create(installation, model), await Company.create(installation, model)];
  const talks = await Promise.all(
    companies.map(async (company, tenant) => {
      const bot = await company.lightBot();
      return Array.from({ length: ROOMS / companies.length }, (_, room) =>
        talk(company, bot, `room${tenant}${room}`, model),
      );
    }),
  );
  const finished = Promise.all(talks.flat());
  let kills = 0;
  while (!(await Promise.race([finished, sleep(4000 + chance(`wait ${kills}`) * 5000)]))) {
    await installation.kill(chance(`victim ${kills++}`) < 0.7 ? 'worker' : 'api');
  }

  const results = await finished;
  const problems = results.flatMap((result) => result.problems);
  const [books] =
    await installation.sql(`select (select count(*) from reservation)::int as open, (select count(*) from turn)::int as turns,
    (select count(*) from event where type = 'model_request')::int as calls, (select count(*) from usage_entry)::int as entries`);
  if (books.open > 0 || books.calls !== books.entries)
    problems.push(`the ledger does not balance: ${JSON.stringify(books)}`);
  if (books.turns !== turnsPerRoom * ROOMS) problems.push(`${books.turns} turns for ${turnsPerRoom * ROOMS} messages`);
  for (const problem of problems) console.log(problem);
  const failed = results.reduce((sum, result) => sum + result.failed, 0);
  console.log(
    `${books.turns} turns under ${installation.sandbox}, ${kills} kills, ${failed} ended as interrupted twice, ${problems.length} lost, doubled or misbooked`,
  );
  process.exitCode = problems.length > 0 ? 1 : 0;
} finally {
  model.stop();
  await installation.remove();
  release();
}
