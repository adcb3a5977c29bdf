import type { TenantTx } from '#libs/tenancy';

const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}ー`;
const RUN = new RegExp(String.raw`([${UNSPACED}]+)|(?:(?![${UNSPACED}])[\p{L}\p{N}\p{M}])+`, 'gu');
const PART = /\p{Lu}+(?!\p{Ll})|\p{Lu}?\p{Ll}+|\p{N}+/gu;
const LONGEST_WORD = 64;

/**
 * PostgreSQL's parser takes a run of Chinese for one word, so it is cut here into overlapping pairs. A text has its single
 * characters too, and a query only where one stands alone. `getUserById` gives itself and its parts.
 */
export function wordsOf(text: string, isQuery: boolean): string[] {
  return Array.from(text.normalize('NFKC').matchAll(RUN)).flatMap(([word, unspaced]) => {
    if (unspaced) {
      const single = Array.from(unspaced);
      const pairs = single.slice(1).map((character, index) => `${single[index]}${character}`);
      return isQuery && pairs.length > 0 ? pairs : [...pairs, ...single];
    }
    if (word.length > LONGEST_WORD) return [];
    const parts = word.match(PART) ?? [];
    return [word, ...(parts.length > 1 ? parts : [])].map((each) => each.toLowerCase());
  });
}

/** Resolves with what turns words into terms: English ones by their stems, and without those that say nothing. */
export async function stemmerFor(tx: TenantTx, words: string[]): Promise<(words: string[]) => string[]> {
  const rows = await tx.rows<{ word: string; stem: string | null }>(
    `select word, (ts_lexize('english_stem', word))[1] as stem from unnest($1::text[]) as word`,
    [[...new Set(words)].filter((word) => /^[a-z]+$/.test(word))],
  );
  const stems = new Map(rows.map(({ word, stem }) => [word, stem]));
  return (some) => some.flatMap((word) => (stems.has(word) ? (stems.get(word) ?? []) : word));
}

/** Stands in each message of that author. No word begins like it. */
export const speakerTerm = (name: string): string => `@${name.normalize('NFKC').toLowerCase()}`;
