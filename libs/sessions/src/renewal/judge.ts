import { z } from 'zod';
import { excerpt, newestThatFit } from '#libs/foundation';
import { Prompt, type Utility } from '#libs/models';
import type { Evidence } from './evidence.js';

const PROMPT = new Prompt('judge-1');
const MOST_TOKENS = 8000;

const Verdict = z.object({
  verdict: z
    .string()
    .trim()
    .toLowerCase()
    .pipe(z.enum(['working', 'finished'])),
});

/** The model's own verdict. Undefined where it has no usable one, or no room for its input. */
export async function judge(
  utility: Utility,
  { exchange, plan, tools, files }: Evidence,
): Promise<'working' | 'finished' | undefined> {
  const room = Math.min(MOST_TOKENS, utility.roomBeside(PROMPT));
  const said = exchange.map(({ author, text }) => ({ author, text: excerpt(text, Math.max(1, room / 8)) }));
  const input = {
    exchange: newestThatFit(said, room / 2),
    plan: newestThatFit(plan, room / 10),
    tools: newestThatFit(tools, room * 0.3),
    files: newestThatFit(files, room / 10),
  };
  return input.exchange.length > 0 ? (await utility.consult('judge', PROMPT, input, Verdict))?.verdict : undefined;
}
