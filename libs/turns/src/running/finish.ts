import type { LogWriter } from '#libs/audit';
import { diffOf } from '#libs/workspaces';
import { describeWork } from '../control/work.js';
import type { TurnExtension } from '../extension.js';
import type { Ending, TurnStatus } from '../turn.js';
import type { Claim } from './claim.js';
import type { LivePanel } from './live-panel.js';
import { type Settled, writeOutcome } from './write-outcome.js';

/** A repository that keeps failing must not block its conversation for good. */
const LAST_ATTEMPT = 6;

const HELD_STATES = { stopped: 'unfinished', conflict: 'conflict', private: 'private' } as const;

export interface Finished {
  status: TurnStatus;
  /** The tenant has turns that may have been waiting for this one. */
  othersWait: boolean;
}

/** The three steps that end a turn. Each can be done again, so a worker that dies between them leaves nothing half done. */
export async function finish(
  claim: Claim,
  reached: Ending,
  log: LogWriter,
  panel: LivePanel,
  extensions: TurnExtension[],
): Promise<Finished> {
  const unlessHopeless = (error: unknown): undefined => {
    if (claim.turn.attempts < LAST_ATTEMPT) throw error;
  };
  const isStopped = reached.work && (await storeEnding(claim, { ...reached, isProvisional: undefined }, log));
  const ending = isStopped ? asStopped(reached) : reached;
  const { work } = ending;
  let settled: Settled = { ending, diffs: new Map() };
  if (work) {
    const landing = await claim.repository.land(work.commit).catch(unlessHopeless);
    if (landing && 'commit' in landing) settled.commit = landing.commit;
    else
      settled.ending = { ...ending, holds: [{ ...work, reason: landing ? 'conflict' : 'stopped' }, ...ending.holds] };
  }
  settled = (await described(claim, settled).catch(unlessHopeless)) ?? settled;
  return log.write((tx) => writeOutcome(tx, claim, settled, log, panel, extensions));
}

/** Once this is stored, the turn can be finished without its agent. Resolves with whether a stop came first. */
export async function storeEnding({ turn }: Claim, ending: Ending, log: LogWriter): Promise<boolean> {
  const sql = 'update turn set ending = $2 where id = $1 returning is_stopped as "isStopped"';
  const [stored] = await log.write((tx) => tx.rows<{ isStopped: boolean }>(sql, [turn.id, JSON.stringify(ending)]));
  return stored?.isStopped === true;
}

/** For a stop that comes when the agent has answered, but before its work has landed. */
export function asStopped({ work, holds, size, continues, warnings }: Ending): Ending {
  return {
    size,
    continues,
    warnings,
    result: { cancelled: true },
    holds: [...(work ? [{ ...work, reason: 'stopped' as const }] : []), ...holds],
  };
}

/** Reads from git what the cards will show, so that the outcome's transaction need not. */
async function described({ repository, workspace }: Claim, settled: Settled): Promise<Settled> {
  const diffs = new Map<string, string>();
  let work = settled.commit ? await describeWork(repository, settled.commit, 'saved') : undefined;
  for (const { commit, reason } of settled.ending.holds) {
    if (reason === 'protected') diffs.set(commit, await diffOf(repository, commit, true));
    else work = await describeWork(repository, commit, HELD_STATES[reason]);
  }
  return { ...settled, work: work && workspace.upstream ? { ...work, onBranch: true } : work, diffs };
}
