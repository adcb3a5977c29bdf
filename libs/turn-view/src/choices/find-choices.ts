import { CARD_LIMITS } from '../card.js';
import { oneLine } from '../text.js';
import type { ChoiceGroup } from '../view.js';
import {
  announcesOptions,
  announcesSomethingElse,
  asksAnything,
  asksOpenly,
  asksToPick,
  isDecided,
  isQuestion,
} from './cues.js';
import { type Line, linesOf, type List, listsOf } from './lists.js';

const LONGEST_ANSWER = 20_000;
const LABEL_CHARACTERS = 200;

/** A list with the words around it. */
interface Candidate extends List {
  /** The nearest line above it, and that with the one before. */
  title: string;
  lead: string;
  /** What follows it, up to the next list's title. */
  tail: string;
}

const firstLine = ({ items }: List): number => items[0]?.line ?? 0;
const lastLine = ({ items }: List): number => items.at(-1)?.line ?? 0;

/** The groups of options that an answer asks its reader to pick from. None if it does not, or if a card could not hold them. */
export function findChoices(answer: string): ChoiceGroup[] {
  if (answer.length > LONGEST_ANSWER) return [];
  const lines = linesOf(answer);
  const lists = candidatesOf(lines, withoutNesting(listsOf(lines)));
  const [first, last] = [lists[0], lists.at(-1)];
  if (!first || !last) return [];

  const intro = proseOf(lines.slice(0, firstLine(first))).join('\n');
  const possible = lists.filter(
    ({ items, title }) =>
      items.filter(({ label }) => /[?？]$/.test(label)).length <= items.length / 2 ||
      (asksOpenly(title) && items.some(({ label }) => /(还是|\bor)$/.test(label))),
  );
  const groups = askedAbout(possible, intro, last.tail);
  const fits = groups.length <= CARD_LIMITS.selects && groups.every(({ items }) => items.length <= CARD_LIMITS.options);
  return (fits ? groups : []).map(({ title, items }) => ({
    title: oneLine(title.replace(/[:：]$/, ''), CARD_LIMITS.label),
    options: items.map(({ marker, label }) => ({ marker, label: oneLine(label, LABEL_CHARACTERS) })),
  }));
}

function askedAbout(lists: Candidate[], intro: string, ending: string): Candidate[] {
  const frame = [intro, ending];
  if (frame.some((text) => isDecided(text)) && !frame.some((text) => asksToPick(text)) && !asksOpenly(ending))
    return [];
  const marked = lists.filter((list) => looksLikeOptions(list));
  const isAskedOfAll =
    frame.some((text) => asksToPick(text) || asksOpenly(text)) ||
    /[两二三四几]\s*个?(问题|决定|地方)|\b(decisions|choices|things to (decide|confirm))\b/i.test(intro);
  const asked = lists.filter((list) => {
    const { style, title, lead, tail } = list;
    if (asksToPick(title) || asksOpenly(title) || (style !== 'number' && asksAnything(title))) return true;
    if (marked.includes(list)) return asksToPick(lead) || asksToPick(tail) || isAskedOfAll;
    if (marked.length > 0) return false;
    return asksToPick(tail) || ((asksToPick(lead) || asksOpenly(tail)) && !announcesSomethingElse(title));
  });
  // The request for one question is rarely repeated for the next.
  return lists.filter(
    (list) => asked.includes(list) || (marked.includes(list) && asked.some(({ style }) => style === list.style)),
  );
}

function looksLikeOptions({ style, title }: Candidate): boolean {
  if (style === 'named') return true;
  return !announcesSomethingElse(title) && (style === 'letter' || announcesOptions(title) || asksAnything(title));
}

/** Numbers around letters are questions with their options. Any other list inside one is an option's own detail. */
function withoutNesting(lists: List[]): List[] {
  const dropped = new Set<List>();
  for (const outer of lists) {
    const inside = lists.filter(
      (list) =>
        firstLine(list) > firstLine(outer) &&
        (firstLine(list) < lastLine(outer) || (list.depth > outer.depth && firstLine(list) <= lastLine(outer) + 2)),
    );
    const areQuestions =
      outer.style !== 'named' &&
      inside.length > 0 &&
      (outer.items.every(({ label }) => isQuestion(label)) ||
        (outer.style === 'number' && inside.every(({ style }) => style !== 'number')));
    for (const list of areQuestions ? [outer] : inside) dropped.add(list);
  }
  return lists.filter((list) => !dropped.has(list));
}

const proseOf = (lines: Line[]): string[] => lines.map(({ text }) => text).filter(Boolean);

function candidatesOf(lines: Line[], lists: List[]): Candidate[] {
  const between = (before: List | undefined, after: List | undefined): Line[] =>
    lines.slice(before ? lastLine(before) + 1 : 0, after ? firstLine(after) : undefined);
  return lists.map((list, index) => {
    const above = proseOf(between(lists[index - 1], list));
    const next = lists[index + 1];
    const below = proseOf(between(list, next).filter(({ depth, isBullet }) => depth <= 0 && !isBullet));
    return {
      ...list,
      title: above.at(-1) ?? '',
      lead: above.slice(-2).join('\n'),
      tail: below.slice(0, next ? -1 : undefined).join('\n'),
    };
  });
}
