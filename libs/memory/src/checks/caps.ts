import type { Entry, Limits, Write } from '../entry.js';

/** No character that people write is made of more UTF-16 units than this. */
const LONGEST_CHARACTER = 16;

const graphemes = new Intl.Segmenter();

/** As people count: a flag, a family and a letter with its accents are one each. */
export function countCharacters(text: string): number {
  let count = 0;
  for (const { segment } of graphemes.segment(text)) count += Math.ceil(segment.length / LONGEST_CHARACTER);
  return count;
}

export function isTooLong(text: string, { entryCharacters }: Limits): boolean {
  return text.length > entryCharacters * LONGEST_CHARACTER || countCharacters(text) > entryCharacters;
}

export function charactersIn(entries: Pick<Entry, 'text'>[]): number {
  return entries.reduce((sum, { text }) => sum + countCharacters(text), 0);
}

/** By how many characters these writes would overfill their scope. One that is over a lowered limit may still shrink. */
export function excessOf(writes: Write[], live: Pick<Entry, 'text'>[], { scopeCharacters }: Limits): number {
  const added = charactersIn(writes.filter(({ isLive }) => isLive));
  const removed = charactersIn(writes.flatMap(({ entry }) => (entry?.isLive ? [entry] : [])));
  return added > removed ? Math.max(0, charactersIn(live) + added - removed - scopeCharacters) : 0;
}

/** One line, with nothing in it that cannot be seen. The joiners that emoji and some scripts need stay. */
export function tidied(text: string): string {
  return text
    .toWellFormed()
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .replace(/\p{Bidi_Control}|[\u200b\u2060\ufeff]|(?<!🏴[\u{e0020}-\u{e007f}]{0,6})[\u{e0000}-\u{e007f}]/gu, '')
    .trim();
}

export function isSameText(a: string, b: string): boolean {
  const gist = (text: string): string =>
    text
      .normalize('NFKC')
      .toLowerCase()
      .replace(/\s+|[.。!]+$/g, '');
  return gist(a) === gist(b);
}
