import * as fc from 'fast-check';
import { type Card, CARD_LIMITS } from './card.js';
import { changesCard } from './cards/changes.js';
import { panelCard } from './cards/panel.js';
import { questionCard, wholeDetail } from './cards/question.js';
import { pauseOfPanel } from './pace.js';
import { type Asked, Changes, View } from './view.js';
import { type ViewedEvent, Viewer } from './viewer.js';

const ID = '0198c0de-0000-7000-8000-000000000000';
const at = (seconds: number) => new Date(seconds * 1000);
const started = { type: 'turn_started', at: at(0), data: {} };
const ended = (status: string) => ({ type: 'turn_ended', at: at(75), data: { status } });
const update = (payload: unknown) => ({ type: 'agent_update', at: at(1), data: {}, payload });
const call = (toolCallId: string, more = {}) =>
  update({ sessionUpdate: 'tool_call', toolCallId, title: toolCallId, ...more });
const result = (toolCallId: string, status: string, more = {}) =>
  update({ sessionUpdate: 'tool_call_update', toolCallId, status, ...more });
const says = (text: string) => update({ sessionUpdate: 'agent_message_chunk', content: { type: 'text', text } });
const ASKED: Asked = {
  id: ID,
  number: 1,
  kind: 'permission',
  summary: 'Ada wants to run this command.',
  detail: 'rm a',
  pattern: null,
  groups: [],
  picks: [],
  status: 'open',
  deciderName: null,
};

function viewOf(...events: ViewedEvent[]) {
  const viewer = new Viewer();
  for (const event of events) viewer.add(event);
  return viewer.view;
}

const linesOf = ({ title, sections, footer }: Card) => [
  title,
  ...sections.flatMap((section) => ('code' in section ? section.code : section.lines)),
  ...(footer ? [footer] : []),
];
const panelOf = (view: View, isQuiet = false) =>
  linesOf(panelCard(view, { turnId: ID, language: 'en', isQuiet, now: at(9) }));

describe('a view', () => {
  const work = [
    started,
    call('todowrite', { rawInput: { todos: [{ content: 'Count', status: 'in_progress' }] } }),
    call('1', { rawInput: { command: 'ls\n-l' } }),
    result('1', 'completed', { title: 'Lists files' }),
    call('false'),
    result('false', 'completed', { rawOutput: { metadata: { exit: 1 } } }),
    says('Now the stock.'),
    call('read'),
  ];

  it('shows the plan, the command itself, an exit code as a failure, and what was said between calls', () => {
    expect(panelOf(viewOf(...work))).toEqual([
      'Working · 9 s',
      '▸ 1. Count',
      '✓ ls -l',
      '✗ false',
      '▸ read',
      '“Now the stock.”',
      '3 tool calls, 1 failed',
    ]);
  });

  it('keeps only the plan when it is quiet', () => {
    expect(panelOf(viewOf(...work), true)).toEqual(['Working · 9 s', '▸ 1. Count']);
  });

  it('waits while a question is open, and leaves nothing running or open at its end', () => {
    const asked = { type: 'question_asked', at: at(2), data: {}, payload: ASKED };
    const settled = { type: 'question_settled', at: at(3), data: { id: ID } };
    expect([viewOf(...work, asked).status, viewOf(...work, asked, settled).status]).toEqual(['waiting', 'running']);
    const last = viewOf(...work, asked, ended('cancelled'));
    expect([panelOf(last)[0], last.toolCounts.running, last.questions]).toEqual(['Stopped · 1 min 15 s', 0, []]);
  });

  it('still shows a call that runs, behind hundreds that have ended', () => {
    const quick = Array.from({ length: 300 }, (_, index) => call(`q${index}`, { status: 'completed' }));
    expect(panelOf(viewOf(started, call('slow'), ...quick)).slice(1, 4)).toEqual(['… 293 earlier', '▸ slow', '✓ q293']);
  });
});

describe("a card keeps to the platforms' limits", () => {
  const long = fc
    .tuple(fc.constantFrom('a', '库', '😀', '\n', '\u202e', '\0', 'a\n'), fc.constantFrom(1, 71, 500, 7000))
    .map(([unit, count]) => `x${unit.repeat(count)}`);
  const language = fc.constantFrom('en', 'zh');

  function faultsOf(card: Card) {
    const labels = [...card.buttons, ...card.selects].map(({ label }) => label);
    const texts = [...labels, ...card.selects.flatMap(({ options }) => options)];
    return Object.entries({
      long: linesOf(card).join('\n').length >= CARD_LIMITS.characters,
      buttons: card.buttons.length > CARD_LIMITS.buttons,
      labels: texts.some((text) => !text || text.length > CARD_LIMITS.label),
      halves: ![...linesOf(card), ...texts].every((text) => text.isWellFormed()),
      unseen: /[\0\u202e]/.test(linesOf(card).join()),
    }).flatMap(([fault, isFound]) => (isFound ? [fault] : []));
  }
  function expectAllFit(cards: fc.Arbitrary<Card>) {
    return fc.assert(
      fc.property(cards, (card) => {
        expect(faultsOf(card)).toEqual([]);
      }),
      { seed: 4, numRuns: 150 },
    );
  }

  it('for any turn', () => {
    const status = fc.constantFrom('pending', 'in_progress', 'completed', 'failed');
    const event = fc.oneof(
      fc.tuple(fc.uuid(), long, status).map(([id, title, state]) => call(id, { title, status: state })),
      fc
        .array(fc.record({ content: long, status }), { minLength: 12, maxLength: 30 })
        .map((entries) => update({ sessionUpdate: 'plan', entries })),
      long.map(says),
      fc.anything().map(update),
    );
    const views = fc.array(event, { minLength: 40, maxLength: 60 }).map((all) => View.parse(viewOf(started, ...all)));
    return expectAllFit(
      fc
        .tuple(views, language)
        .map(([view, words]) => panelCard(view, { turnId: ID, language: words, isQuiet: false, now: at(9000) })),
    );
  });

  it('for any question', () => {
    const options = fc.array(fc.record({ marker: fc.constant('1'), label: long }), { minLength: 2, maxLength: 3 });
    const common = { summary: long, detail: long, deciderName: long };
    const asked = fc.oneof(
      fc.record({
        ...common,
        kind: fc.constantFrom('permission', 'protected'),
        pattern: fc.constant('p'.repeat(120)),
        status: fc.constantFrom('open', 'always', 'denied', 'expired'),
      }),
      fc.record({
        ...common,
        kind: fc.constant('choice'),
        groups: fc.array(fc.record({ title: long, options }), { minLength: 4, maxLength: 4 }),
        picks: fc.constant([0, 1, 0, 1]),
        status: fc.constantFrom('open', 'picked'),
      }),
    );
    return expectAllFit(fc.tuple(asked, language).map(([own, words]) => questionCard({ ...ASKED, ...own }, words)));
  });

  it('for any changes', () => {
    const changes = fc.record({
      state: fc.constantFrom(...Changes.shape.state.options),
      files: fc.array(fc.record({ path: long, added: fc.nat(), removed: fc.nat() }), { minLength: 11, maxLength: 12 }),
      fileCount: fc.constant(100_000),
      by: long,
      overtaken: fc.array(long, { minLength: 1 }),
    });
    return expectAllFit(fc.tuple(changes, language).map(([own, words]) => changesCard(ID, own, words)));
  });
});

it('gives a command whole, on its card or in a file, with nothing unseen', () => {
  expect(wholeDetail(ASKED)).toBeUndefined();
  expect(questionCard({ ...ASKED, detail: 'ls\u202e\r#' }, 'en').sections[0]).toEqual({ code: 'ls\\u{202e}\\u{d}#' });
  const detail = `${'\n'.repeat(50)}rm a`;
  expect(wholeDetail({ ...ASKED, detail })).toEqual({ name: 'approval-1.txt', text: detail });
});

it('draws a busy hour about a hundred times, and still every minute at its end', () => {
  const times = [0];
  for (let age = 0; age < 3_600_000; times.push(age)) age += pauseOfPanel(age, true);
  expect(times.length).toBeLessThan(105);
  expect([times[1], pauseOfPanel(3_600_000, true), pauseOfPanel(3_600_000, false)]).toEqual([2000, 60_000, 60_000]);
});
