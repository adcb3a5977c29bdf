import { PAGE, type Row } from './page.js';

const [K1, B] = [1.2, 0.75];
/** A reply seldom repeats its question, so a message lends its words to its neighbours of the same day, from two before to two after. */
const LENDING = [0.125, 0.25, 1, 0.5, 0.25];
const REACH = 2;
const DAY_SHARE = 0.3;
const SPEAKER_BOOST = 1.5;
const PERIOD_BOOST = 3;

/** A term's places, page by page. */
export type Postings = { page: number; places: number[] }[];

export interface Search {
  row: Row;
  terms: { postings: Postings; weight: number }[];
  /** The messages of the one person that the query names. */
  speaker: Postings;
  isInPeriod: (day: number) => boolean;
  limit: number;
}

const rarity = (all: number, holding: number): number => Math.log(1 + (all - holding + 0.5) / (holding + 0.5));
const saturated = (count: number, relativeLength: number): number =>
  (count * (K1 + 1)) / (count + K1 * (1 - B + B * relativeLength));

const DAYS = 2 ** 16;

/** Each as often as its term stands there, in a run. */
function slotsOf({ pages }: Row, postings: Postings): Int32Array {
  const slots = new Int32Array(postings.reduce((sum, { places }) => sum + places.length, 0));
  let count = 0;
  for (const { page, places } of postings) {
    const start = pages.indexOf(page) * PAGE;
    for (const place of places) slots[count++] = start + place;
  }
  return slots;
}

function add(to: Float32Array, key: number, amount: number): void {
  to[key] = (to[key] ?? 0) + amount;
}

/** BM25 of each message with its neighbours, and of each day as one document. A term costs only as much as it has postings. */
class Scores {
  readonly ofMessages: Float32Array;
  readonly ofDays = new Map<number, number>();
  best = 0;
  private readonly dayLengths = new Float32Array(DAYS);
  private readonly dayCount: number;
  private readonly messages: number;
  private readonly total: number;
  /** With what the neighbours lend. Worked out when first needed. */
  private readonly lengths: Float32Array;
  /** For one term at a time, and all 0 in between. */
  private readonly counts: Float32Array;

  constructor(private readonly row: Row) {
    const { lengths, days } = row;
    let [messages, total, dayCount] = [0, 0, 0];
    for (let slot = 0; slot < lengths.length; slot++) {
      const length = lengths[slot] ?? 0;
      if (length === 0) continue;
      if (this.dayLengths[days[slot] ?? 0] === 0) dayCount++;
      add(this.dayLengths, days[slot] ?? 0, length);
      messages++;
      total += length;
    }
    [this.messages, this.total, this.dayCount] = [messages, total, dayCount];
    [this.ofMessages, this.lengths, this.counts] = [
      new Float32Array(lengths.length),
      new Float32Array(lengths.length),
      new Float32Array(lengths.length),
    ];
  }

  addTerm(slots: Int32Array, weight: number): void {
    const { counts, row } = this;
    const reached = new Int32Array(slots.length * LENDING.length);
    const inDays = new Map<number, number>();
    let [holding, reachedCount] = [0, 0];
    for (let index = 0; index < slots.length; index++) {
      const from = slots[index] ?? 0;
      const day = row.days[from] ?? 0;
      if (index === 0 || from !== slots[index - 1]) holding++;
      inDays.set(day, (inDays.get(day) ?? 0) + 1);
      for (let slot = Math.max(0, from - REACH); slot <= from + REACH && slot < counts.length; slot++) {
        if (row.days[slot] !== day) continue;
        if (counts[slot] === 0) reached[reachedCount++] = slot;
        add(counts, slot, LENDING[slot - from + REACH] ?? 0);
      }
    }
    this.scoreMessages(reached.subarray(0, reachedCount), weight * rarity(this.messages, holding));
    const dayWeight = weight * rarity(this.dayCount, inDays.size);
    for (const [day, count] of inDays) {
      const score = dayWeight * saturated(count, ((this.dayLengths[day] ?? 0) * this.dayCount) / this.total);
      this.ofDays.set(day, (this.ofDays.get(day) ?? 0) + score);
    }
  }

  private scoreMessages(slots: Int32Array, weight: number): void {
    const { counts, lengths, ofMessages } = this;
    const usualLength = (this.total / this.messages) * LENDING.reduce((sum, share) => sum + share);
    let { best } = this;
    for (let index = 0; index < slots.length; index++) {
      const slot = slots[index] ?? 0;
      lengths[slot] ||= this.lengthOf(slot);
      add(ofMessages, slot, weight * saturated(counts[slot] ?? 0, (lengths[slot] ?? 0) / usualLength));
      best = Math.max(best, ofMessages[slot] ?? 0);
      counts[slot] = 0;
    }
    this.best = best;
  }

  private lengthOf(slot: number): number {
    const { lengths, days } = this.row;
    let length = 0;
    for (let from = Math.max(0, slot - REACH); from <= slot + REACH && from < days.length; from++)
      if (days[from] === days[slot]) length += (lengths[from] ?? 0) * (LENDING[slot - from + REACH] ?? 0);
    return length;
  }
}

/** The messages' numbers, best first, and of equals the newest. A speaker and a period only boost: they never filter. */
export function rank({ row, terms, speaker, isInPeriod, limit }: Search): number[] {
  const scores = new Scores(row);
  for (const { postings, weight } of terms) scores.addTerm(slotsOf(row, postings), weight);
  const { ofMessages, ofDays, best } = scores;
  const bestDay = Math.max(...ofDays.values());
  const [spoken, dayShares, dayBoosts] = [
    new Uint8Array(ofMessages.length),
    new Float32Array(DAYS),
    new Uint8Array(DAYS),
  ];
  for (const slot of slotsOf(row, speaker)) spoken[slot] = 1;
  for (const [day, score] of ofDays) {
    dayShares[day] = (DAY_SHARE * score) / bestDay;
    dayBoosts[day] = isInPeriod(day) ? PERIOD_BOOST : 1;
  }
  const top: { slot: number; total: number }[] = [];
  for (let slot = ofMessages.length - 1; slot >= 0; slot--) {
    const own = ofMessages[slot] ?? 0;
    if (own === 0 || row.lengths[slot] === 0) continue;
    const day = row.days[slot] ?? 0;
    const total = (own / best + (dayShares[day] ?? 0)) * (spoken[slot] ? SPEAKER_BOOST : 1) * (dayBoosts[day] ?? 1);
    if (top.length === limit && total <= (top[limit - 1]?.total ?? 0)) continue;
    top.splice(top.findLastIndex((hit) => hit.total >= total) + 1, 0, { slot, total });
    top.length = Math.min(top.length, limit);
  }
  return top.map(({ slot }) => (row.pages[Math.floor(slot / PAGE)] ?? 0) * PAGE + (slot % PAGE));
}
