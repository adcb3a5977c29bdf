/** Places on a page of the index. */
export const PAGE = 256;

const [K1, B] = [1.2, 0.75];
/** A reply seldom repeats its question, so a message lends its words to its neighbours: how far on, and how much. */
const LENDING = [
  [-2, 0.125],
  [-1, 0.25],
  [0, 1],
  [1, 0.5],
  [2, 0.25],
] as const;
const REACH = 2;
const DAY_SHARE = 0.3;
const SPEAKER_BOOST = 1.5;
const PERIOD_BOOST = 3;

/** One page's lengths, or one term's places on it. */
export type PageList = [day: number, page: number, items: number[]];

export interface Search {
  /** In order. */
  pages: PageList[];
  /** For each term of the query. */
  postings: { lists: PageList[]; weight: number }[];
  /** The messages of the one person that the query names. */
  speaker: PageList[];
  isInPeriod: (day: number) => boolean;
  limit: number;
}

const rarity = (all: number, holding: number): number => Math.log(1 + (all - holding + 0.5) / (holding + 0.5));
const saturated = (count: number, relativeLength: number): number =>
  (count * (K1 + 1)) / (count + K1 * (1 - B + B * relativeLength));

/** A room's messages in one row, with a gap between days so that no day lends to the next. */
class Row {
  readonly size: number;
  readonly lengths: Float32Array;
  /** Each slot's place in `days`. */
  readonly dayOf: Int32Array;
  readonly days: { day: number; length: number }[] = [];
  private readonly starts = new Map<string, number>();

  constructor(private readonly pages: PageList[]) {
    let [size, lastDay] = [0, NaN];
    for (const [day, page, { length }] of pages) {
      size += day === lastDay ? 0 : REACH;
      this.starts.set(`${day} ${page}`, size);
      [size, lastDay] = [size + length, day];
    }
    this.size = size + REACH;
    [this.lengths, this.dayOf] = [new Float32Array(this.size), new Int32Array(this.size)];
    for (const [day, page, lengths] of pages) {
      const start = this.starts.get(`${day} ${page}`) ?? 0;
      const own = this.days.at(-1)?.day === day ? this.days.pop() : undefined;
      this.days.push({ day, length: lengths.reduce((sum, length) => sum + length, own?.length ?? 0) });
      this.lengths.set(lengths, start);
      this.dayOf.fill(this.days.length - 1, start, start + lengths.length);
    }
  }

  /** How often each slot is listed. */
  counts(lists: PageList[]): Float32Array {
    const counts = new Float32Array(this.size);
    for (const [day, page, places] of lists) {
      const start = this.starts.get(`${day} ${page}`);
      if (start !== undefined) for (const place of places) counts[start + place] = (counts[start + place] ?? 0) + 1;
    }
    return counts;
  }

  /** What each message has, with what its neighbours lend it. */
  lent(own: Float32Array): Float32Array {
    const all = new Float32Array(this.size);
    for (let slot = 0; slot < this.size; slot++) {
      const amount = own[slot];
      if (amount)
        for (const [step, share] of LENDING)
          if (this.lengths[slot + step]) all[slot + step] = (all[slot + step] ?? 0) + amount * share;
    }
    return all;
  }

  placeOf(slot: number): { day: number; place: number } {
    const startOf = ([day, page]: PageList): number => this.starts.get(`${day} ${page}`) ?? 0;
    const list = this.pages.findLast((each) => startOf(each) <= slot) ?? [0, 0, []];
    return { day: list[0], place: list[1] * PAGE + slot - startOf(list) };
  }
}

/** BM25 of each message with its neighbours, and of each day as one document. */
function score(row: Row, postings: Search['postings']): { ofMessages: Float32Array; ofDays: number[] } {
  const lengths = row.lent(row.lengths);
  const messages = row.lengths.reduce((count, length) => count + Math.sign(length), 0);
  const usualLength = lengths.reduce((sum, length) => sum + length, 0) / messages;
  const usualDay = row.days.reduce((sum, { length }) => sum + length, 0) / row.days.length;
  const ofMessages = new Float32Array(row.size);
  let ofDays = row.days.map(() => 0);
  for (const { lists, weight: termWeight } of postings) {
    const own = row.counts(lists);
    const inDays = new Float32Array(row.days.length);
    let holding = 0;
    for (let slot = 0; slot < row.size; slot++) {
      const [count, day = 0] = [own[slot], row.dayOf[slot]];
      if (count) [holding, inDays[day]] = [holding + 1, (inDays[day] ?? 0) + count];
    }
    const [counts, weight] = [row.lent(own), termWeight * rarity(messages, holding)];
    for (let slot = 0; slot < row.size; slot++) {
      const count = counts[slot];
      if (count)
        ofMessages[slot] = (ofMessages[slot] ?? 0) + weight * saturated(count, (lengths[slot] ?? 0) / usualLength);
    }
    const dayWeight = termWeight * rarity(row.days.length, inDays.filter(Boolean).length);
    ofDays = ofDays.map(
      (sum, day) => sum + dayWeight * saturated(inDays[day] ?? 0, (row.days[day]?.length ?? 0) / usualDay),
    );
  }
  return { ofMessages, ofDays };
}

/** Best first, and of equals the newest. A speaker and a period only boost: they never filter. */
export function rank({ pages, postings, speaker, isInPeriod, limit }: Search): { day: number; place: number }[] {
  const row = new Row(pages);
  const { ofMessages, ofDays } = score(row, postings);
  const [best, bestDay] = [ofMessages.reduce((a, b) => Math.max(a, b), 0), Math.max(...ofDays)];
  const spoken = row.counts(speaker);
  const boosts = row.days.map(({ day }) => (isInPeriod(day) ? PERIOD_BOOST : 1));
  const top: { slot: number; total: number }[] = [];
  for (let slot = row.size - 1; slot >= 0; slot--) {
    const own = ofMessages[slot];
    if (!own) continue;
    const day = row.dayOf[slot] ?? 0;
    const total =
      (own / best + (DAY_SHARE * (ofDays[day] ?? 0)) / bestDay) *
      (spoken[slot] ? SPEAKER_BOOST : 1) *
      (boosts[day] ?? 1);
    if (total <= (top[limit - 1]?.total ?? 0)) continue;
    top.splice(top.findLastIndex((hit) => hit.total >= total) + 1, 0, { slot, total });
    top.length = Math.min(top.length, limit);
  }
  return top.map(({ slot }) => row.placeOf(slot));
}
