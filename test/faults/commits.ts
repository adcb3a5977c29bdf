import { setTimeout as sleep } from 'node:timers/promises';
import { say, type ScriptedModel, shell, type Step } from '../stand-ins/model/scripted-model.js';
import type { Company } from '../support/company.js';
import { until } from '../support/waiting.js';
import { chance } from './chance.js';
import { spoiled } from './model.js';

const persistently = <Value>(work: () => Promise<Value>) =>
  until('the API', () => work().catch(() => undefined), 300_000);

/** Asks through the API, some requests twice, for work that ends in a commit. */
export async function askForCommits(company: Company, bot: string, room: string, model: ScriptedModel, count: number) {
  const problems: string[] = [];
  const failures: string[] = [];
  for (let index = 0; index < count; index++) {
    const id = `${room}-${index}`;
    const work: Step = async ({ toolOutput }) => {
      await sleep(chance(`pause ${id}`) * 200);
      return spoiled(
        toolOutput.includes('written') ? say('Done.') : shell(`echo ${id} >docs/${id}.md && echo written`),
      );
    };
    const text = model.script(work);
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
    if (turn.status !== 'done') failures.push(turn.error?.code ?? turn.status);
  }
  return { problems, failures };
}
