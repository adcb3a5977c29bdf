import { z } from 'zod';
import { BudgetExceeded } from '#libs/billing';
import { CodedError, excerpt } from '#libs/foundation';
import { ModelFailure, Prompt, type Utility } from '#libs/models';
import type { Check } from '../checks/check.js';
import { asShown } from '../checks/expectation.js';
import type { Player } from '../replay/player.js';
import { addReplay, endReplay } from '../replay/replay.js';
import type { Performance } from '../replay/report.js';
import type { Variant } from '../replay/script.js';
import type { Study } from '../studies/study.js';
import type { Case } from './cases.js';
import { ruleOn, type Trial } from './evidence.js';

const COMPARE = new Prompt('compare-1');
const Preference = z.object({ better: z.enum(['first', 'second', 'neither']) });
const MOST_CITED = 3;

interface Means {
  study: Study;
  player: Player;
  memberId: string;
  ownBudget: string;
  revision: number;
  current: Variant;
  checks: Check[];
  unseen: Case[];
  /** Lends the model that judges, and the turn's request. Its calls go to that turn's log. */
  judging: <Result>(turnId: string, work: (utility: Utility, request: string) => Promise<Result>) => Promise<Result>;
}

interface Run {
  id: string;
  /** Undefined where the turn could not be played. */
  performance?: Performance;
  passes?: boolean;
}

/** Tries a reflection's proposals. The current revision's runs serve them all. */
export class Gate {
  private readonly currentRuns = new Map<string, Run>();

  constructor(private readonly means: Means) {}

  /** It spends no more once the proposal has lost. */
  async try(proposed: Variant, cited: Case[]): Promise<Trial[]> {
    const { checks, unseen } = this.means;
    const trials: Trial[] = [];
    for (const each of cited.slice(0, MOST_CITED)) trials.push(await this.trial('cited', each, proposed));
    for (const check of checks)
      if (ruleOn(trials).status !== 'rejected') trials.push(await this.trial('check', check, proposed));
    if (ruleOn(trials).status !== 'rejected')
      for (const each of unseen) trials.push(await this.trial('unseen', each, proposed));
    return trials;
  }

  private async trial(set: Trial['set'], subject: Case | Check, proposed: Variant): Promise<Trial> {
    const { turnId } = subject;
    const check = 'expectations' in subject ? subject : undefined;
    const key = check?.id ?? turnId;
    const current = this.currentRuns.get(key) ?? (await this.run(turnId, this.means.current, check));
    this.currentRuns.set(key, current);
    const other = await this.run(turnId, proposed, check);
    const [was, is] = [current.performance, other.performance];
    let result: Trial['result'] = 'unknown';
    if (was && is && 'signals' in subject) result = await this.compare(subject, was, is);
    else if (was && is) result = current.passes === other.passes ? 'same' : other.passes ? 'better' : 'worse';
    const costs = { currentCost: was?.cost ?? '0.00', proposedCost: is?.cost ?? '0.00' };
    return {
      set,
      turnId,
      name: check?.name,
      currentReplayId: current.id,
      proposedReplayId: other.id,
      ...costs,
      result,
    };
  }

  private async run(turnId: string, variant: Variant, check: Check | undefined): Promise<Run> {
    const { study, player, memberId: requestedBy, ownBudget, current } = this.means;
    const revision = variant === current ? this.means.revision : null;
    const replay = await study.write((tx) =>
      addReplay(tx, { turnId, requestedBy, isExact: false, revision, checkId: check?.id ?? null, status: 'running' }),
    );
    try {
      const { report, verdict } = await player.play(study, {
        replay,
        variant,
        expectations: check?.expectations,
        ownBudget,
      });
      return { id: replay.id, performance: report.replayed, passes: verdict.met?.every(Boolean) };
    } catch (error) {
      if (!(error instanceof CodedError)) throw error;
      await study.write((tx) => endReplay(tx, replay.id, { error: { code: error.code, message: error.message } }));
      // The next trial would meet the same.
      if (error instanceof BudgetExceeded || (error instanceof ModelFailure && variant === current)) throw error;
      return { id: replay.id };
    }
  }

  /** The judge is not told which is which. It is asked in both orders, as models favour one place, and has to agree with itself. */
  private async compare(
    { turnId, signals, correction }: Case,
    was: Performance,
    is: Performance,
  ): Promise<Trial['result']> {
    if (!was.error !== !is.error) return is.error ? 'worse' : 'better';
    const votes = await this.means.judging(turnId, async (utility, request) => {
      const room = utility.roomBeside(COMPARE);
      const ask = async (first: Performance, second: Performance): Promise<string | undefined> => {
        const input = {
          request: excerpt(request, room / 5),
          signals,
          correction,
          first: asShown(first, room / 3),
          second: asShown(second, room / 3),
        };
        return (await utility.consult('reflection', COMPARE, input, Preference))?.better;
      };
      return [await ask(was, is), await ask(is, was)];
    });
    if (votes.includes(undefined)) return 'unknown';
    if (votes[0] === 'second' && votes[1] === 'first') return 'better';
    if (votes[0] === 'first' && votes[1] === 'second') return 'worse';
    return signals.includes('costly') && Number(is.cost) <= Number(was.cost) * 0.75 ? 'better' : 'same';
  }
}
