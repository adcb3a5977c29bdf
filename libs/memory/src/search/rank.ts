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

// The loops below run over every message of a room for every term, so they keep to typed arrays and stay inside them.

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

function lend({ days }: Row, from: number, amount: number, to: Float32Array): void {
  const last = Math.min(days.length - 1, from + REACH);
  for (let slot = Math.max(0, from - REACH); slot <= last; slot++)
    if (days[slot] === days[from]) add(to, slot, amount * (LENDING[slot - from + REACH] ?? 0));
}

/** The length of each message with what its neighbours lend it, and of each day. */
function measure(row: Row): {
  ofMessages: Float32Array;
  ofDays: Float32Array;
  days: number[];
  messages: number;
  total: number;
} {
  const [ofMessages, ofDays, days] = [new Float32Array(row.lengths.length), new Float32Array(DAYS), [] as number[]];
  let [messages, total] = [0, 0];
  for (let slot = 0; slot < ofMessages.length; slot++) {
    const length = row.lengths[slot] ?? 0;
    const day = row.days[slot] ?? 0;
    if (length === 0) continue;
    if (ofDays[day] === 0) days.push(day);
    lend(row, slot, length, ofMessages);
    add(ofDays, day, length);
    messages++;
    total += length;
  }
  return { ofMessages, ofDays, days, messages, total };
}

/** Adds to `counts` what the term's messages have and lend, and to `inDays` what their days have. Gives the number of those messages. */
function count(row: Row, slots: Int32Array, counts: Float32Array, inDays: Float32Array): number {
  let holding = 0;
  let previous = -1;
  for (const slot of slots) {
    lend(row, slot, 1, counts);
    add(inDays, row.days[slot] ?? 0, 1);
    if (slot !== previous) holding++;
    previous = slot;
  }
  return holding;
}

function addScores(
  scores: Float32Array,
  counts: Float32Array,
  lengths: Float32Array,
  usualLength: number,
  weight: number,
): void {
  for (let key = 0; key < counts.length; key++) {
    const times = counts[key] ?? 0;
    if (times > 0) add(scores, key, weight * saturated(times, (lengths[key] ?? 0) / usualLength));
  }
}

function most(values: Float32Array): number {
  let found = 0;
  for (const value of values) found = Math.max(found, value);
  return found;
}

/** BM25 of each message with its neighbours, and of each day as one document. */
function score({ row, terms }: Search): { ofMessages: Float32Array; ofDays: Float32Array; days: number[] } {
  const lengths = measure(row);
  const { days, messages, total } = lengths;
  const usualLength = (total / messages) * LENDING.reduce((sum, share) => sum + share);
  const [ofMessages, ofDays] = [new Float32Array(row.lengths.length), new Float32Array(DAYS)];
  const [counts, inDays] = [ofMessages.slice(), ofDays.slice()];
  for (const { postings, weight } of terms) {
    const holding = count(row, slotsOf(row, postings), counts.fill(0), inDays.fill(0));
    const holdingDays = days.filter((day) => inDays[day]).length;
    addScores(ofMessages, counts, lengths.ofMessages, usualLength, weight * rarity(messages, holding));
    addScores(ofDays, inDays, lengths.ofDays, total / days.length, weight * rarity(days.length, holdingDays));
  }
  return { ofMessages, ofDays, days };
}

/** The messages' numbers, best first, and of equals the newest. A speaker and a period only boost: they never filter. */
export function rank(search: Search): number[] {
  const { row, speaker, isInPeriod, limit } = search;
  const { ofMessages, ofDays, days } = score(search);
  const [best, bestDay] = [most(ofMessages), most(ofDays)];
  const [spoken, boosted] = [new Uint8Array(ofMessages.length), new Uint8Array(DAYS)];
  for (const slot of slotsOf(row, speaker)) spoken[slot] = 1;
  for (const day of days) boosted[day] = Number(isInPeriod(day));
  const top: { slot: number; total: number }[] = [];
  for (let slot = ofMessages.length - 1; slot >= 0; slot--) {
    const own = ofMessages[slot] ?? 0;
    if (own === 0 || row.lengths[slot] === 0) continue;
    const day = row.days[slot] ?? 0;
    const boost = (spoken[slot] ? SPEAKER_BOOST : 1) * (boosted[day] ? PERIOD_BOOST : 1);
    const total = (own / best + (DAY_SHARE * (ofDays[day] ?? 0)) / bestDay) * boost;
    if (top.length === limit && total <= (top[limit - 1]?.total ?? 0)) continue;
    top.splice(top.findLastIndex((hit) => hit.total >= total) + 1, 0, { slot, total });
    top.length = Math.min(top.length, limit);
  }
  return top.map(({ slot }) => (row.pages[Math.floor(slot / PAGE)] ?? 0) * PAGE + (slot % PAGE));
}
