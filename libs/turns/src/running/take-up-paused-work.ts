import type { PausedWork } from '../spending/paused-work.js';
import type { Workplace } from './workplace.js';

/**
 * Puts work that a budget stopped into the prepared checkout as changes of this turn's own, unless an earlier attempt's files are still there.
 * Resolves with its hold and the commit that has those files, or with nothing where later work conflicts with it.
 */
export async function takeUpPausedWork(place: Workplace, isStillThere: boolean): Promise<PausedWork | undefined> {
  const { claim, desk, runtime, startCommit, watchdog } = place;
  const { pausedWork: paused, repository, bot } = claim;
  if (!paused || desk.found.ownFolder || bot.settings.tier === 'read-only') return undefined;
  const { tree, conflicts } = await repository.transplant(
    await repository.parentOf(paused.commit),
    paused.commit,
    startCommit,
  );
  if (conflicts.length > 0) return undefined;
  const takenUp = { holdId: paused.holdId, commit: await repository.recommit(paused.commit, tree, startCommit) };
  if (isStillThere) return takenUp;

  const moveTo = (commit: string, keepFiles: boolean): Promise<unknown> =>
    desk.sync(
      { commit, hidden: runtime.hidden, fresh: false, keepFiles },
      repository.pack(commit, [startCommit]),
      watchdog.signal,
    );
  await moveTo(takenUp.commit, false);
  await moveTo(startCommit, true);
  return takenUp;
}
