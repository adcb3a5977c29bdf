/** What would hide or reorder the text around it. */
const UNSEEN = /(?![\n\t])[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}]/gu;

/** At most `limit` UTF-16 units, with no half of a pair. */
export function head(text: string, limit: number): string {
  return text.slice(0, limit).replace(/[\uD800-\uDBFF]$/, '');
}

export function oneLine(text: string, limit: number): string {
  const line = head(text.trimStart(), 4 * limit)
    .replace(/[\s\p{Cc}\p{Cs}\p{Bidi_Control}]+/gu, ' ')
    .trim();
  return line.length > limit ? `${head(line, limit - 1)}…` : line;
}

/** For text that someone is to approve: every character of it can be seen. */
export function spelledOut(text: string): string {
  return text.replace(UNSEEN, (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`);
}
