const BACKSLASH = 0x5c;
const ESCAPED_LETTERS = 'nrt';
const ANCHOR_LENGTH = 4;
const FILTER_BITS = 14;
/** How far wrapping, spacing or UTF-16 may stretch a match that is put together from pieces. */
const STRETCH = 4;

export interface Span {
  start: number;
  end: number;
}

interface Needle {
  text: string;
  /** Where its anchor ends. */
  anchorAt: number;
}

/** What wrapping, spacing, escaping and UTF-16 put between the characters of a secret. */
function isFiller(text: string, at: number): boolean {
  const code = text.charCodeAt(at);
  if (code <= 0x20 || code === BACKSLASH) return true;
  return at > 0 && text.charCodeAt(at - 1) === BACKSLASH && ESCAPED_LETTERS.includes(text.charAt(at));
}

/** The last four characters, a byte of each. */
const rolled = (anchor: number, code: number): number => (anchor << 8) | (code & 0xff);
const slotOf = (anchor: number): number => Math.imul(anchor, 0x9e3779b1) >>> (32 - FILTER_BITS);

/** The rarest run of four, so that a text which repeats part of a needle does not have it compared at every place. */
function anchorOf(needle: string): [anchor: number, at: number] | undefined {
  const runs = new Map<number, { count: number; at: number }>();
  for (let [at, anchor] = [0, 0]; at < needle.length; at++) {
    anchor = rolled(anchor, needle.charCodeAt(at));
    if (at >= ANCHOR_LENGTH - 1) runs.set(anchor, { count: (runs.get(anchor)?.count ?? 0) + 1, at });
  }
  // From the end, as many keys begin alike.
  const [rarest] = [...runs].reverse().sort(([, a], [, b]) => a.count - b.count);
  return rarest && [rarest[0], rarest[1].at];
}

/** Compares outwards from `at`, which stands for the needle's `index`. Gives the last place that matched, and whether that is the needle's end. */
function follow(text: string, at: number, needle: string, index: number, step: 1 | -1): [number, boolean] {
  for (; at >= 0 && at < text.length; at += step) {
    if (isFiller(text, at)) continue;
    if (text.charCodeAt(at) !== needle.charCodeAt(index)) break;
    index += step;
    if (index < 0 || index === needle.length) return [at, true];
  }
  return [at - step, false];
}

/** Finds many strings in one pass, whatever filler stands between their characters. A regular expression would slow down with each. */
export class Finder {
  /** The most text that one match is looked for in, where text comes in pieces. */
  reach = 0;
  private readonly needles = new Map<number, Needle[]>();
  /** Says that most places have no anchor, faster than the map can. */
  private readonly filter = new Uint8Array(2 ** FILTER_BITS);

  add(spelling: string): void {
    let text = '';
    for (let at = 0; at < spelling.length; at++) if (!isFiller(spelling, at)) text += spelling.charAt(at);
    this.insert(text);
    // After a backslash, its first letter is taken for an escape.
    if (ESCAPED_LETTERS.includes(text.charAt(0))) this.insert(text.slice(1));
  }

  /** In order, with those that overlap joined. */
  find(text: string): Span[] {
    const found: Span[] = [];
    const { filter, needles } = this;
    let anchor = 0;
    for (let at = 0; at < text.length; at++) {
      if (isFiller(text, at)) continue;
      anchor = rolled(anchor, text.charCodeAt(at));
      if (filter[slotOf(anchor)] === 0) continue;
      for (const needle of needles.get(anchor) ?? []) {
        let [start, isWhole] = follow(text, at, needle.text, needle.anchorAt, -1);
        const [last, isComplete] = isWhole ? follow(text, at, needle.text, needle.anchorAt, 1) : [at, false];
        if (!isComplete) continue;
        // A backslash that is left behind would escape what takes the secret's place.
        while (text.charCodeAt(start - 1) === BACKSLASH) start--;
        found.push({ start, end: last + 1 });
      }
    }
    return joined(found);
  }

  /** Where the text's end could be the beginning of a match, or else its length. */
  unfinishedAt(text: string): number {
    let earliest = text.length;
    const from = Math.max(0, text.length - this.reach);
    for (const { text: needle } of [...this.needles.values()].flat()) {
      const first = needle.charAt(0);
      for (let at = text.indexOf(first, from); at >= 0 && at < earliest; at = text.indexOf(first, at + 1)) {
        const [last, isWhole] = follow(text, at, needle, 0, 1);
        if (!isWhole && last === text.length - 1) earliest = at;
      }
    }
    // An escape is not cut in two.
    while (text.charCodeAt(earliest - 1) === BACKSLASH && earliest > from) earliest--;
    return earliest;
  }

  private insert(text: string): void {
    const [anchor, anchorAt = 0] = anchorOf(text) ?? [];
    if (anchor === undefined) return;
    this.needles.set(anchor, [...(this.needles.get(anchor) ?? []), { text, anchorAt }]);
    this.filter[slotOf(anchor)] = 1;
    this.reach = Math.max(this.reach, STRETCH * text.length);
  }
}

function joined(spans: Span[]): Span[] {
  const apart: Span[] = [];
  for (const span of spans.sort((a, b) => a.start - b.start)) {
    const last = apart.at(-1);
    if (last && span.start < last.end) last.end = Math.max(last.end, span.end);
    else apart.push(span);
  }
  return apart;
}
