import { z } from 'zod';
import { Amount } from '#libs/billing';
import type { TenantTx } from '#libs/tenancy';

export const TeamLimits = z.strictObject({
  delegations: z.int().min(0).max(20).describe('In one turn'),
  hops: z.int().min(0).max(20).describe('Delegations that follow one from another'),
  rounds: z.int().min(0).max(20).describe('Times that bots call on each other in a group, with no person between'),
  turns: z.int().min(1).max(500).describe('In one chain'),
  money: Amount.describe('What the turns of a chain may cost, besides those that answer a person'),
});
export type TeamLimits = z.infer<typeof TeamLimits>;

export const DEFAULT_LIMITS: TeamLimits = { delegations: 3, hops: 6, rounds: 3, turns: 30, money: '10.00' };

export const Limit = z.enum(['cycle', 'delegations', 'hops', 'rounds', 'turns', 'money']);
export type Limit = z.infer<typeof Limit>;

/** How far a turn is from the person who began its chain. */
export interface Distance {
  hops: number;
  rounds: number;
  /** Its own bot, and those above it that wait for its result. */
  waitingBots: string[];
}

export interface Tally {
  /** With one for each result that is still to wake a bot, so that no limit keeps a result from coming back. */
  turns: number;
  /** Of the turn that wants to go on. */
  delegations: number;
}

export type Move = 'delegation' | 'round';

/** Where the move leads, or the limit that forbids it. */
export function moved(limits: TeamLimits, tally: Tally, from: Distance, move: Move, botId: string): Distance | Limit {
  if (move === 'round') {
    if (from.rounds >= limits.rounds) return 'rounds';
    return tally.turns + 1 > limits.turns
      ? 'turns'
      : { hops: from.hops, rounds: from.rounds + 1, waitingBots: [botId] };
  }
  if (from.waitingBots.includes(botId)) return 'cycle';
  if (tally.delegations >= limits.delegations) return 'delegations';
  if (from.hops >= limits.hops) return 'hops';
  if (tally.turns + 2 > limits.turns) return 'turns';
  return { hops: from.hops + 1, rounds: from.rounds, waitingBots: [...from.waitingBots, botId] };
}

/** Of the turn in which a result reaches the bot that asked for it. Asking again from there is a further hop. */
export function returned(asker: Distance, answerer: Distance): Distance {
  return { hops: answerer.hops, rounds: asker.rounds, waitingBots: asker.waitingBots };
}

export async function limitsOf(tx: TenantTx): Promise<TeamLimits> {
  const [own] = await tx.rows<{ limits: Partial<TeamLimits> }>('select limits from team_limit');
  return { ...DEFAULT_LIMITS, ...own?.limits };
}

export async function changeLimits(tx: TenantTx, changes: object): Promise<TeamLimits> {
  await tx.rows(
    'insert into team_limit (limits) values ($1) on conflict (tenant_id) do update set limits = team_limit.limits || $1',
    [JSON.stringify(changes)],
  );
  return limitsOf(tx);
}
