import type { Card, Section } from '../card.js';
import { oneLine } from '../text.js';
import type { View } from '../view.js';
import { type Language, WORDS } from '../words.js';
import { buttonsOf } from './buttons.js';

const PLAN_LINES = 10;
const TOOL_LINES = 8;
const LINE_CHARACTERS = 80;
const THOUGHT_CHARACTERS = 120;

const MARKS = { pending: '○', running: '▸', done: '✓', failed: '✗' };
const TONES: Record<View['status'], Card['tone']> = {
  queued: 'plain',
  running: 'busy',
  waiting: 'asking',
  done: 'good',
  silent: 'good',
  failed: 'bad',
  cancelled: 'plain',
};

export interface PanelOptions {
  turnId: string;
  language: Language;
  /** Hides thinking and tool calls. */
  isQuiet: boolean;
  now: Date;
}

const marked = (status: keyof typeof MARKS, text: string): string =>
  `${MARKS[status]} ${oneLine(text, LINE_CHARACTERS)}`;

export function panelCard(view: View, { turnId, language, isQuiet, now }: PanelOptions): Card {
  const words = WORDS[language];
  const { status, startedAt, endedAt, toolCounts, thought } = view;
  const seconds =
    startedAt &&
    Math.max(0, Math.round(((endedAt ? Date.parse(endedAt) : now.getTime()) - Date.parse(startedAt)) / 1000));
  const elapsed = typeof seconds === 'number' ? ` · ${words.duration(Math.floor(seconds / 60), seconds % 60)}` : '';
  const calls = toolCounts.running + toolCounts.done + toolCounts.failed;
  const sections: Section[] = [
    planLines(view, language),
    isQuiet ? [] : toolLines(view, calls, language),
    isQuiet || !thought ? [] : [`“${oneLine(thought, THOUGHT_CHARACTERS)}”`],
  ].flatMap((lines) => (lines.length > 0 ? [{ lines }] : []));
  return {
    title: words.status[status] + elapsed,
    tone: TONES[status],
    sections,
    selects: [],
    buttons: buttonsOf(turnId, ['queued', 'running', 'waiting'].includes(status) ? ['stop'] : [], language),
    footer: calls > 0 && !isQuiet ? words.toolCounts(calls, toolCounts.failed) : undefined,
  };
}

/** A long plan is shown from just before the step at hand. */
function planLines({ plan }: View, language: Language): string[] {
  const next = plan.findIndex(({ status }) => status !== 'done');
  const from = Math.max(0, Math.min(next < 0 ? Infinity : next - 2, plan.length - PLAN_LINES));
  const later = plan.length - from - PLAN_LINES;
  return [
    ...(from > 0 ? [WORDS[language].earlier(from)] : []),
    ...plan
      .slice(from, from + PLAN_LINES)
      .map(({ status, text }, index) => marked(status, `${from + index + 1}. ${text}`)),
    ...(later > 0 ? [WORDS[language].more(later)] : []),
  ];
}

/** What still runs has the first claim on the lines. */
function toolLines({ tools }: View, calls: number, language: Language): string[] {
  const ranked = tools.toSorted((a, b) => Number(a.status === 'running') - Number(b.status === 'running'));
  const shown = new Set(ranked.slice(-TOOL_LINES));
  return [
    ...(calls > shown.size ? [WORDS[language].earlier(calls - shown.size)] : []),
    ...tools.filter((tool) => shown.has(tool)).map(({ status, title }) => marked(status, title)),
  ];
}
