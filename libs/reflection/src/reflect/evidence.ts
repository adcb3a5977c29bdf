import { z } from 'zod';

const FEWEST_UNSEEN = 2;

/** One turn, replayed under the current revision and under a proposal. */
export const Trial = z
  .object({
    set: z
      .enum(['cited', 'unseen', 'check'])
      .describe('A turn that prompted it, a good one that the proposer did not see, or a check'),
    turnId: z.uuid(),
    name: z.string().optional().describe("A check's"),
    currentReplayId: z.uuid(),
    proposedReplayId: z.uuid(),
    currentCost: z.string(),
    proposedCost: z.string(),
    result: z.enum(['better', 'same', 'worse', 'unknown']),
  })
  .meta({ id: 'Trial' });
export type Trial = z.infer<typeof Trial>;

export interface Ruling {
  status: 'proposed' | 'rejected' | 'undecided';
  reason: 'wins' | 'breaks_check' | 'harms_good_turns' | 'no_better' | 'too_few_turns' | 'check_not_run';
}

/** Code decides, from the trials alone. Nothing that a proposal says of itself counts. */
export function ruleOn(trials: Trial[]): Ruling {
  const count = (set: Trial['set'], ...results: Trial['result'][]): number =>
    trials.filter((trial) => trial.set === set && results.includes(trial.result)).length;
  const told = (set: Trial['set']): number => count(set, 'better', 'same', 'worse');
  if (count('check', 'worse') > 0) return { status: 'rejected', reason: 'breaks_check' };
  if (count('unseen', 'worse') > count('unseen', 'better')) return { status: 'rejected', reason: 'harms_good_turns' };
  if (told('cited') > 0 && count('cited', 'better') <= count('cited', 'worse'))
    return { status: 'rejected', reason: 'no_better' };
  if (told('cited') === 0 || told('unseen') < FEWEST_UNSEEN) return { status: 'undecided', reason: 'too_few_turns' };
  if (count('check', 'unknown') > 0) return { status: 'undecided', reason: 'check_not_run' };
  return { status: 'proposed', reason: 'wins' };
}
