import type { Turn } from '../turn.js';

const MAX_ATTEMPTS = 3;

export type Approach = 'start' | 'continue' | 'finish' | 'give_up';

/** How to take up a turn, given what earlier attempts left. One that may have had effects is never run blindly again. */
export function approachTo({
  attempts,
  hasActed,
  hasContinued,
  ending,
}: Pick<Turn, 'attempts' | 'hasActed' | 'hasContinued' | 'ending'>): Approach {
  if (ending) return 'finish';
  if (hasActed) return hasContinued ? 'give_up' : 'continue';
  return attempts < MAX_ATTEMPTS ? 'start' : 'give_up';
}
