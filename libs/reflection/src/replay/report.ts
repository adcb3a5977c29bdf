import { z } from 'zod';
import { Step } from '../log/steps.js';

const Problem = z.object({ code: z.string(), message: z.string() });

/** What an agent made of a turn. */
export const Performance = z
  .object({
    reply: z.string().nullable().describe("The agent's own answer. Null where it gave none."),
    error: Problem.nullable(),
    steps: z.array(Step),
    files: z.array(z.string()).describe('The paths that it changed; at most 1,000'),
    diff: z.string(),
    cost: z.string().describe("Of its model's calls"),
  })
  .meta({ id: 'Performance' });
export type Performance = z.infer<typeof Performance>;

export const Difference = z
  .object({
    kind: z.enum(['step', 'refusal', 'model_calls', 'failure', 'files', 'reply']),
    turnId: z.uuid().describe('It can be an earlier turn of the session'),
    message: z.string(),
    step: z.int().optional().describe('Counted from 1'),
    recorded: z.string().optional(),
    replayed: z.string().optional(),
  })
  .meta({ id: 'Difference' });
export type Difference = z.infer<typeof Difference>;

export const Report = z.object({
  original: Performance,
  replayed: Performance,
  differences: z.array(Difference).describe('In the order in which they arose'),
  refusals: z.array(z.string()).describe('What the agent asked for, and the record could not answer'),
  warnings: z.array(z.string()),
  reasons: z.array(z.string()).describe('For a check, a sentence on each of its expectations'),
});
export type Report = z.infer<typeof Report>;

/** What stays of a replay when its turn's log is erased. */
export const Verdict = z.object({
  matches: z.boolean().optional().describe('For an exact replay'),
  met: z.array(z.boolean()).optional().describe('For a check, whether each of its expectations was met'),
  error: Problem.optional(),
});
export type Verdict = z.infer<typeof Verdict>;
