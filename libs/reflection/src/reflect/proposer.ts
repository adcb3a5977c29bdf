import { z } from 'zod';
import { estimateTokens, excerpt, storableText } from '#libs/foundation';
import { Prompt, type Utility } from '#libs/models';
import { asShown } from '../checks/expectation.js';
import type { Performance } from '../replay/report.js';
import type { Case } from './cases.js';
import { Edit, type Standing } from './edit.js';

const REFLECT = new Prompt('reflect-1');
const MOST_PROPOSALS = 3;

const sentence = (most: number): z.ZodString =>
  z
    .string()
    .overwrite((text) => storableText(text).trim().slice(0, most))
    .min(1);
const Idea = z.object({ title: sentence(120), why: sentence(600), turns: z.array(z.int()).min(1), edit: Edit });
/** One that cannot be read costs only itself. */
const Answer = z.object({ proposals: z.array(Idea.optional().catch(undefined)) });

export interface ReadCase extends Case {
  request: string;
  work: Performance;
}

export interface Idea extends Pick<z.infer<typeof Idea>, 'title' | 'why' | 'edit'> {
  cases: Case[];
}

/** `tried` are earlier proposals that came to nothing. */
export async function propose(
  utility: Utility,
  { settings, files, models }: Standing,
  cases: ReadCase[],
  tried: object[],
): Promise<Idea[]> {
  const room = utility.roomBeside(REFLECT);
  let left = room / 3;
  const share = room / 2 / cases.length;
  const input = {
    role: excerpt(settings.role, room / 10),
    model: settings.model,
    models,
    files: Array.from(files, ([path, content]) => ({
      path,
      content: (left -= estimateTokens(content ?? '') + 20) > 0 ? content : undefined,
    })).slice(0, 200),
    tried,
    turns: cases.map(({ signals, correction, request, work }, place) => ({
      number: place + 1,
      signals,
      correction: correction && excerpt(correction, share / 8),
      request: excerpt(request, share / 4),
      work: asShown(work, share / 2),
    })),
  };
  const answer = await utility.consult('reflection', REFLECT, input, Answer);
  return (answer?.proposals ?? [])
    .flatMap((idea) => (idea ? [{ ...idea, cases: cases.filter((_, place) => idea.turns.includes(place + 1)) }] : []))
    .filter((idea) => idea.cases.length > 0)
    .slice(0, MOST_PROPOSALS);
}
