import { styleText } from 'node:util';
import { z } from 'zod';
import { call } from './client.js';
import { currentLogin } from './login.js';

const WAIT_SECONDS = 50;

const Started = z.object({ items: z.array(z.object({ name: z.string(), lastRun: z.object({ id: z.string() }) })) });
const Run = z.object({
  status: z.string(),
  met: z.array(z.boolean()).default([]),
  reasons: z.array(z.string()).default([]),
  refusals: z.array(z.string()).default([]),
  error: z.object({ message: z.string() }).optional(),
  replayed: z.object({ cost: z.string(), error: z.object({ message: z.string() }).nullable() }).optional(),
});
type Run = z.infer<typeof Run>;

/** What an agent or a model wrote must not steer the terminal. */
const plain = (text: string): string => text.replace(/\p{Cc}+/gu, ' ');

function complaintsOf({ met, reasons, refusals, error, replayed }: Run): string[] {
  const failure = error ?? replayed?.error;
  if (failure) return [failure.message];
  const unmet = met.flatMap((isMet, place) =>
    isMet ? [] : [reasons[place] ?? `Expectation ${place + 1} is not met.`],
  );
  if (met.length === 0) return ['The check was removed before it ran.'];
  return unmet.length > 0
    ? [...unmet, ...refusals.map((refusal) => `Refused, as the record has no answer: ${refusal}`)]
    : [];
}

/** Resolves with whether all have passed. */
export async function check(bot: string, { revision }: { revision?: number }): Promise<boolean> {
  const login = currentLogin();
  const { items } = await call(login, `/bots/${encodeURIComponent(bot)}/check-runs`, Started, { revision });
  if (items.length === 0)
    throw new Error(`The bot "${bot}" has no checks. Save a turn as one on its page in the console.`);
  let failed = 0;
  for (const [place, { name, lastRun }] of items.entries()) {
    process.stdout.write(`[${place + 1}/${items.length}] ${plain(name)} … `);
    let run: Run;
    do run = await call(login, `/replays/${lastRun.id}?wait=${WAIT_SECONDS}`, Run);
    while (run.status === 'queued' || run.status === 'running');
    const complaints = complaintsOf(run);
    if (complaints.length > 0) failed++;
    const mark = complaints.length > 0 ? styleText('red', 'failed') : styleText('green', 'passed');
    console.log(
      [
        mark + (run.replayed ? ` (cost ${run.replayed.cost})` : ''),
        ...complaints.map((line) => `      ${plain(line)}`),
      ].join('\n'),
    );
  }
  console.log(`${items.length - failed} passed, ${failed} failed`);
  return failed === 0;
}
