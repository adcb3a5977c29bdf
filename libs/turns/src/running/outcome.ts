import { isSilence } from '#libs/turn-view';
import type { HoldReason } from '#libs/workspaces';
import type { Ending, Outcome, TurnStatus } from '../turn.js';

const NAMED_FILES = 5;
const LISTED_FILES = 1000;

const HELD: Record<HoldReason, string> = {
  conflict: 'Kept aside and not saved, because it conflicts with what someone else changed meanwhile',
  stopped: 'The unfinished work is kept aside and not saved',
  protected: "Waiting for a maintainer's approval, because it would change the bot for everyone",
};

function named(paths: string[]): string {
  const names = paths
    .slice(0, NAMED_FILES)
    .map((path) => path.replace(/\p{Cc}/gu, '?'))
    .join(', ');
  return paths.length > NAMED_FILES ? `${names} and ${paths.length - NAMED_FILES} more` : names;
}

/** `commit` is where the ending's work landed. `text` is what the room is told, if anything. */
export function outcomeOf(
  { result, work, holds, discardedChanges }: Ending,
  commit: string | undefined,
): { status: TurnStatus; outcome: Outcome; text?: string } {
  const warnings = [
    ...holds.map(({ reason, paths }) => `${HELD[reason]}: ${named(paths)}`),
    ...(discardedChanges ? ['This bot is read-only, so its changes to files were not saved.'] : []),
  ];
  const notes = [...(work && commit ? [`Saved to the workspace: ${named(work.paths)}`] : []), ...warnings];
  const facts = { commit, files: commit ? work?.paths.slice(0, LISTED_FILES) : undefined, notes };
  const withNotes = (words: string): string => [words, notes.join('\n')].filter(Boolean).join('\n\n');

  if ('error' in result)
    return { status: 'failed', outcome: { ...facts, error: result.error }, text: withNotes(result.error.message) };
  const isSilent = isSilence(result.answer);
  if (isSilent && warnings.length === 0) return { status: 'silent', outcome: facts };
  const reply = withNotes(isSilent ? '' : result.answer);
  return { status: 'done', outcome: { ...facts, reply }, text: reply };
}
