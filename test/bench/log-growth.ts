import { repeatOutput, shell } from '../stand-ins/model/scripted-model.js';
import { modelNamed } from '../support/company.js';
import { reportRatio } from './report.js';
import { Stage } from './stage.js';

const [SHORT_SESSION, LONG_SESSION] = [50, 500];

/** The bytes of one session's events and payloads, after so many turns of OpenCode with a command each. */
export async function measureLogGrowth() {
  await using stage = await Stage.open('bubblewrap');
  const { installation, model } = stage;
  const company = await stage.company();
  await company.patch('/providers/main', { models: [{ ...modelNamed('m1'), contextTokens: 2_000_000 }] });
  const bot = await company.bot({ compaction: { tokens: 2_000_000 } });
  const [sizes, sessions] = [[] as number[], new Set()];
  for (let number = 1; number <= LONG_SESSION; number++) {
    const turn = await company.ask(bot, model.script(shell(`seq ${number} ${number + 20}`), repeatOutput));
    if (turn.status !== 'done' || sessions.add(turn.sessionId).size > 1)
      throw new Error(`Turn ${number} has ended the session.`);
    stage.forget();
    if (number !== SHORT_SESSION && number !== LONG_SESSION) continue;
    await company.get(`/turns/${turn.id}/memory?wait=60`);
    const sum = (table: string) => `(select sum(octet_length(t::text)) from ${table} t)`;
    sizes.push(Number((await installation.sql(`select ${sum('event')} + ${sum('payload')} as bytes`))[0].bytes));
  }
  const kilobytes = (bytes: number) => `${Math.round(bytes / 1024)} KB`;
  reportRatio(`log of ${LONG_SESSION} turns, against ${SHORT_SESSION}`, sizes[1], sizes[0], 12, kilobytes);
}
