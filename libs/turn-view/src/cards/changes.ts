import type { Card } from '../card.js';
import { oneLine } from '../text.js';
import type { Changes } from '../view.js';
import { type Language, type Verb, WORDS } from '../words.js';
import { buttonsOf } from './buttons.js';

const FILE_LINES = 10;
const PATH_CHARACTERS = 90;

function verbsFor({ state, overtaken, fileCount, onBranch }: Changes): Verb[] {
  switch (state) {
    case 'saved':
      return fileCount > 0 ? ['diff', 'undo'] : [];
    case 'private':
      if (onBranch) return ['diff', 'undo'];
      return [...(overtaken ? (['save-anyway'] as const) : (['save', 'save-always'] as const)), 'diff', 'undo'];
    case 'unfinished':
    case 'conflict':
      return [overtaken || state === 'conflict' ? 'keep-anyway' : 'keep', 'diff', 'discard'];
    case 'undone':
    case 'discarded':
    case 'continued':
      return [];
  }
}

/** The end of a path says the most. */
function shortPath(path: string): string {
  return oneLine(path.length > PATH_CHARACTERS ? `…${path.slice(1 - PATH_CHARACTERS)}` : path, PATH_CHARACTERS);
}

export function changesCard(cardId: string, changes: Changes, language: Language): Card {
  const words = WORDS[language];
  const { state, files, fileCount, by, overtaken } = changes;
  const lines = files
    .slice(0, FILE_LINES)
    .map(
      ({ path, added, removed }) =>
        `${shortPath(path)}  ${added === null ? `(${words.binary})` : `+${added} −${removed}`}`,
    );
  const isOnBranch = state === 'private' && changes.onBranch;
  const footers: Partial<Record<Changes['state'], string>> = { private: words.savesTogether, undone: words.onlyFiles };
  return {
    title:
      (isOnBranch ? words.onBranch : words.changes[state])(fileCount) + (by ? ` (${words.by(oneLine(by, 60))})` : ''),
    tone:
      state === 'saved' || isOnBranch
        ? 'good'
        : ['undone', 'discarded', 'continued'].includes(state)
          ? 'plain'
          : 'asking',
    sections: [
      ...(fileCount > 0
        ? [{ lines: [...lines, ...(fileCount > lines.length ? [words.more(fileCount - lines.length)] : [])] }]
        : []),
      ...(overtaken ? [{ lines: [words.overtaken(oneLine(overtaken.join(', '), 200))] }] : []),
    ],
    selects: [],
    buttons: buttonsOf(cardId, verbsFor(changes), language),
    footer: isOnBranch ? undefined : footers[state],
  };
}
