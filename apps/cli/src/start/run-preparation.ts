import { fork } from 'node:child_process';
import { once } from 'node:events';
import { z } from 'zod';

const Prepared = z.union([z.object({ settings: z.record(z.string(), z.string()) }), z.object({ problem: z.string() })]);
export type Prepared = z.infer<typeof Prepared>;

/** Runs `prepare.ts` in a process that ends again, and resolves with the settings that it worked out for the apps. */
export async function runPreparation(env: NodeJS.ProcessEnv, signal: AbortSignal): Promise<Record<string, string>> {
  const child = fork(new URL('prepare.js', import.meta.url), { env, signal });
  let answer: Prepared = { problem: 'The preparation ended without an answer.' };
  child.once('message', (message) => (answer = Prepared.parse(message)));
  await once(child, 'close');
  return settingsOf(answer);
}

function settingsOf(answer: Prepared): Record<string, string> {
  if ('problem' in answer) throw new Error(answer.problem);
  return answer.settings;
}
