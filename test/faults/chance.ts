import { createHash } from 'node:crypto';
import { parseArgs } from 'node:util';

export const { values: options } = parseArgs({
  options: {
    // Enough for 2,000 turns, though one person's messages can join into one.
    triggers: { type: 'string', default: '2300' },
    commits: { type: 'string', default: '60' },
    only: { type: 'string' },
    sandbox: { type: 'string' },
    seed: { type: 'string', default: '1' },
  },
});

/** From 0 to 1. The same for the same seed and label, whatever the order in which things happen. */
export const chance = (label: string) =>
  createHash('sha256').update(`${options.seed} ${label}`).digest().readUInt32BE() / 2 ** 32;
