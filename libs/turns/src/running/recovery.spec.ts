import type { Turn } from '../turn.js';
import { type Approach, approachTo } from './recovery.js';

it.each<[string, Partial<Turn>, Approach]>([
  ['starts a new turn', {}, 'start'],
  ['starts again one that has done nothing', { attempts: 2 }, 'start'],
  ['but not without end', { attempts: 3 }, 'give_up'],
  ['continues one that has acted', { attempts: 3, hasActed: true }, 'continue'],
  ['but only once', { attempts: 2, hasActed: true, hasContinued: true }, 'give_up'],
  ['does not start one that was stopped', { isStopped: true }, 'cancel'],
  ['and only gathers what it has done', { attempts: 1, hasActed: true, isStopped: true }, 'give_up'],
  [
    'always finishes one that has its ending',
    { attempts: 9, hasActed: true, hasContinued: true, ending: { result: { answer: '' }, holds: [] } },
    'finish',
  ],
])('%s', (_name, fields, expected) => {
  expect(
    approachTo({ attempts: 0, hasActed: false, hasContinued: false, isStopped: false, ending: null, ...fields }),
  ).toBe(expected);
});
