import { repeatOutput, type ScriptedModel, shell } from '../stand-ins/model/scripted-model.js';
import { Company, modelNamed } from '../support/company.js';
import { Installation } from '../support/installation.js';

export const [SHORT_SESSION, LONG_SESSION] = [50, 500];

/** The bytes of one session's events and payloads, after so many turns of OpenCode with a command each. */
export async function measureLogGrowth(model: ScriptedModel) {
  const installation = new Installation('bubblewrap');
  try {
    const company = await Company.create(await installation.start(), model);
    await company.patch('/providers/main', { models: [{ ...modelNamed('m1'), contextTokens: 2_000_000 }] });
    const bot = await company.bot({ compaction: { tokens: 2_000_000 } });
    const [sizes, sessions] = [[] as number[], new Set()];
    for (let number = 1; number <= LONG_SESSION; number++) {
      const turn = await company.ask(bot, model.script(shell(`seq ${number} ${number + 20}`), repeatOutput));
      if (turn.status !== 'done' || sessions.add(turn.sessionId).size > 1)
        throw new Error(`Turn ${number} has ended the session.`);
      model.requests.length = 0;
      if (number !== SHORT_SESSION && number !== LONG_SESSION) continue;
      await company.get(`/turns/${turn.id}/memory?wait=60`);
      const sum = (table: string) => `(select sum(octet_length(t::text)) from ${table} t)`;
      sizes.push(Number((await installation.sql(`select ${sum('event')} + ${sum('payload')} as bytes`))[0].bytes));
    }
    return sizes as [number, number];
  } finally {
    await installation.remove();
  }
}
