import * as fc from 'fast-check';
import { DEFAULT_LIMITS, type Distance, moved, returned, type TeamLimits } from './limits.js';

const START: Distance = { hops: 0, rounds: 0, waitingBots: ['a'] };
const FRESH = { turns: 1, delegations: 0 };

it.each([
  ['cycle', FRESH, START, 'delegation', 'a'],
  ['delegations', { turns: 7, delegations: 3 }, START, 'delegation', 'b'],
  ['hops', FRESH, { ...START, hops: 6 }, 'delegation', 'b'],
  ['turns', { turns: 29, delegations: 0 }, START, 'delegation', 'b'],
  ['turns', { turns: 30, delegations: 0 }, START, 'round', 'b'],
  ['rounds', FRESH, { ...START, rounds: 3 }, 'round', 'b'],
] as const)('names the limit %s (%#)', (limit, tally, from, move, bot) => {
  expect(moved(DEFAULT_LIMITS, tally, from, move, bot)).toBe(limit);
});

/** Runs a chain in which every turn tries the moves that `wishes` deals it, without end, and in the order that `picks` gives. */
function run(limits: TeamLimits, wishes: ['delegation' | 'round', string][][], picks: number[]) {
  const open: { at: Distance; asker?: Distance }[] = [{ at: START }];
  const ran: Distance[] = [];
  for (let counted = 1; open.length > 0 && ran.length < 10_000;) {
    const [{ at, asker }] = open.splice(picks[ran.length % picks.length] % open.length, 1);
    let delegations = 0;
    for (const [move, bot] of wishes[ran.length % wishes.length]) {
      const to = moved(limits, { turns: counted, delegations }, at, move, bot);
      if (typeof to === 'string') continue;
      const isDelegation = move === 'delegation';
      [counted, delegations] = [counted + (isDelegation ? 2 : 1), delegations + Number(isDelegation)];
      open.push({ at: to, asker: isDelegation ? at : undefined });
    }
    expect(delegations).toBeLessThanOrEqual(limits.delegations);
    if (asker) open.push({ at: returned(asker, at) });
    ran.push(at);
  }
  return ran;
}

it('any pattern of delegating and calling on each other ends within the limits', async () => {
  const wish = fc.tuple(
    fc.constantFrom('delegation', 'round'),
    fc.constantFrom('a', 'b', 'c', 'd', 'e', 'f', 'g', 'h', 'i'),
  );
  const someLimits = fc.record({
    delegations: fc.nat(5),
    hops: fc.nat(8),
    rounds: fc.nat(5),
    turns: fc.integer({ min: 1, max: 200 }),
    money: fc.constant('1'),
  });
  await fc.assert(
    fc.property(
      someLimits,
      fc.array(fc.array(wish), { minLength: 1 }),
      fc.array(fc.nat(), { minLength: 1 }),
      (limits, wishes, picks) => {
        const ran = run(limits, wishes, picks);
        expect(ran.length).toBeLessThanOrEqual(limits.turns);
        expect(
          ran.filter(
            ({ hops, rounds, waitingBots }) =>
              hops > limits.hops || rounds > limits.rounds || new Set(waitingBots).size < waitingBots.length,
          ),
        ).toEqual([]);
      },
    ),
    { seed: 1, numRuns: 300 },
  );
});
