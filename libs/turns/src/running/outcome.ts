import { shortfallInWords } from '#libs/billing';
import type { Attachment, Terms } from '#libs/conversations';
import { type ChoiceGroup, findChoices, isSilence, withoutSilence } from '#libs/turn-view';
import type { Ending, Outcome, TurnStatus } from '../turn.js';
import { named, WORDS } from '../words.js';

const LISTED_FILES = 1000;

interface Circumstances {
  choice: ChoiceGroup[] | null;
  hasExpiredQuestion: boolean | undefined;
  onBranch: boolean;
}

/** `commit` is where the ending's work landed, and `files` what the agent asked to send. `text` is what the room is told, if anything, and `groups` what it is asked to pick from. */
export function outcomeOf(
  { result, work, holds, discardedChanges, remarks = [], warnings: given = [] }: Ending,
  commit: string | undefined,
  files: Attachment[],
  { language, isAddressed, cause }: Terms,
  { choice, hasExpiredQuestion, onBranch }: Circumstances,
): { status: TurnStatus; outcome: Outcome; text?: string | undefined; groups?: ChoiceGroup[] | undefined } {
  const words = WORDS[language];
  const isCancelled = 'cancelled' in result;
  const { sent, unsent } = Object.groupBy(isCancelled ? [] : files, ({ problem }) => (problem ? 'unsent' : 'sent'));
  const warnings = [
    ...holds.map(({ reason, paths }) =>
      (onBranch && reason === 'private' ? words.onBranch : words.held[reason])(named(paths, language)),
    ),
    ...(hasExpiredQuestion ? [words.unanswered] : []),
    ...(discardedChanges ? [words.readOnly] : []),
    ...(unsent
      ? [
          words.tooLargeToSend(
            named(
              unsent.map(({ name }) => name),
              language,
            ),
          ),
        ]
      : []),
    ...given,
    ...(isCancelled ? [] : remarks),
  ];
  const notes = [...(work && commit ? [words.saved(named(work.paths, language))] : []), ...warnings];
  const facts = {
    commit,
    files: commit ? work?.paths.slice(0, LISTED_FILES) : undefined,
    sentFiles: sent?.map(({ name }) => name),
    notes,
  };
  const withNotes = (said: string): string => [said, notes.join('\n')].filter(Boolean).join('\n\n');

  // Whoever stopped it has been answered already.
  if (isCancelled) return { status: 'cancelled', outcome: facts, text: withNotes('') || undefined };
  if ('error' in result) {
    const { error, shortfall } = result;
    const told = shortfall ? shortfallInWords(shortfall, language) : words.failure(error.code, error.message);
    // In a room where every message is a trigger, an outage would answer each one.
    // Where several turns share a sum, the room is told of its end once, and not by each.
    const isShared = cause?.pots.some(({ scope }) => scope === shortfall?.scope);
    const text = isAddressed && !isShared && !cause?.isMuted ? withNotes(told) : undefined;
    return { status: 'failed', outcome: { ...facts, error }, text };
  }
  // Words beside the silence word are an answer to someone who asked, and else only the agent's reason for having none.
  const answer = withoutSilence(result.answer);
  const isSilent = isSilence(result.answer) || (!isAddressed && answer !== result.answer);
  if (isSilent && warnings.length === 0 && !choice) return { status: sent ? 'done' : 'silent', outcome: facts };
  const said = isSilent ? '' : answer;
  const groups = choice ?? (cause ? [] : findChoices(said));
  const reply = withNotes([said, ...(choice ?? []).map(inFull)].filter(Boolean).join('\n\n'));
  return {
    status: 'done',
    outcome: { ...facts, reply },
    text: (cause?.isMuted ? warnings.join('\n') : reply) || undefined,
    groups: groups.length > 0 ? groups : undefined,
  };
}

/** A select cuts long options short, and a caller of the API may show only the reply. */
function inFull({ title, options }: ChoiceGroup): string {
  const oneLine = (text: string): string => text.replace(/\s+/g, ' ');
  return [oneLine(title), '', ...options.map(({ marker, label }) => `${marker}. ${oneLine(label)}`)].join('\n');
}
