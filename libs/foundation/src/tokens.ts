/** Near enough for a limit: a token for each character of Chinese, and for each four of English. */
export function estimateTokens(text: string): number {
  const wide = text.replace(/[\0-\x7f]+/g, '').length;
  return wide + Math.ceil((text.length - wide) / 4);
}

/** Cuts a text into pieces of about this many tokens, with no half of a pair. */
export function inPieces(text: string, tokens: number): string[] {
  const pieces: string[] = [];
  let [start, end, used] = [0, 0, 0];
  for (const character of text) {
    const cost = character < '\x80' ? 0.25 : character.length;
    if (used + cost > tokens && end > start) {
      pieces.push(text.slice(start, end));
      [start, used] = [end, 0];
    }
    [end, used] = [end + character.length, used + cost];
  }
  return [...pieces, text.slice(start)];
}

/** Leaves out the middle of a text that is too long, as people say what they want at either end. */
export function excerpt(text: string, tokens: number): string {
  if (estimateTokens(text) <= tokens) return text;
  const pieces = inPieces(text, tokens / 4);
  return [...pieces.slice(0, 2), ' […] ', ...pieces.slice(2).slice(-2)].join('');
}

/** The last of `items` that fit, as JSON. */
export function newestThatFit<Item>(items: Item[], tokens: number): Item[] {
  let left = tokens;
  return items.slice(items.findLastIndex((item) => (left -= estimateTokens(JSON.stringify(item))) < 0) + 1);
}
