import type { Turn } from '../turn.js';

const MAX_ATTEMPTS = 3;

export type Approach = 'start' | 'continue' | 'finish' | 'give_up' | 'cancel';

/** How to take up a turn, given what earlier attempts left. One that may have had effects is never run blindly again. */
export function approachTo({
  attempts,
  hasActed,
  hasContinued,
  ending,
  isStopped,
}: Pick<Turn, 'attempts' | 'hasActed' | 'hasContinued' | 'ending' | 'isStopped'>): Approach {
  if (ending) return 'finish';
  if (isStopped && !hasActed) return 'cancel';
  if (hasActed) return hasContinued || isStopped ? 'give_up' : 'continue';
  return attempts < MAX_ATTEMPTS ? 'start' : 'give_up';
}
