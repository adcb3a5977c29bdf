import type { Message } from '#libs/conversations';
import { estimateTokens } from '#libs/foundation';
import { Utility } from '#libs/models';
import { seed } from '../seed.js';
import { type Evidence, objectionTo } from './evidence.js';
import { type Chapter, handOver, mechanicalHandover } from './handover.js';
import { SessionLimits } from './limits.js';

const SIGHT = { pathOf: () => undefined, shown: new Set<string>(), seesImages: false };

const message = (text: string, kind: Message['kind'] = 'trigger'): Message => ({
  id: text,
  kind,
  mark: null,
  authorKey: 'lin',
  authorName: 'Lin',
  text,
  extras: {},
  attachments: [],
  turnId: text,
  sentAt: new Date(0),
});
const evidence = (reply: string, more: Partial<Evidence> = {}): Evidence => ({
  exchange: [{ author: null, text: reply }],
  plan: [],
  tools: [],
  files: ['deliverables/plan.csv', '报告.md'],
  ...more,
});
const ran = (...calls: [string, 'done' | 'failed'][]) => ({
  tools: calls.map(([title, status]) => ({ title, status, output: '' })),
});
const chapterOf = (messages: Message[]): Chapter => ({
  earlier: undefined,
  messages,
  through: 99,
  positions: new Map(messages.map(({ turnId }, index) => [turnId, index + 1])),
  files: [],
  evidence: evidence('Done.'),
  window: 8000,
});

it.each<[string, Partial<Evidence>, string | undefined]>([
  ['All done.', { plan: [{ text: 'Send it', status: 'pending' }] }, 'open_plan'],
  ['The tests pass.', ran(['npm test', 'done'], ['cd app && npm run lint', 'failed'], ['ls', 'done']), 'failed_check'],
  ['The tests pass.', ran(['pytest -q', 'failed'], ['pytest -q', 'done'], ['grep test a', 'failed']), undefined],
  ['I have saved it as `deliverables/report.xlsx`.', {}, 'missing_file'],
  ['I created plan.csv and b.csv.', {}, 'missing_file'],
  ['I saved q3/plan.csv.', {}, 'missing_file'],
  ['已生成汇总.xlsx，请查收。', {}, 'missing_file'],
  ['I wrote plan.csv from knowledge/stock.csv.', {}, undefined],
  ['已把结论写入报告.md。', {}, undefined],
  ['I could not save report.xlsx. I updated the notes on Node.js, see https://a.example/b.html.', {}, undefined],
])('holds against %j with %j: %s', (reply, more, objection) =>
  expect(objectionTo(evidence(reply, more))).toBe(objection),
);

it.each([
  [100_000, {}, 80_000, 360 * 60_000],
  [100_000, {}, 80_001, 0],
  [100_000, { share: 0.5 }, 50_001, 0],
  [1_000_000, {}, 200_001, 0],
  [1_000_000, { tokens: 30_000 }, 30_001, 0],
  [100_000, { pauseMinutes: 1 }, 40_000, 60_000],
  [100_000, {}, 20_000, undefined],
  [10_500, {}, 10_100, undefined],
])(
  'with a window of %i and %j, renews a session of %i tokens after %s ms',
  (window, settings, contextTokens, after) => {
    expect(
      new SessionLimits({ contextTokens: window, maxOutputTokens: 1000 }, settings).renewalAfterMs({
        openingTokens: 10_000,
        contextTokens,
      }),
    ).toBe(after);
  },
);

it('summarizes ten windows of history in pieces that each fit, and leaves none of it out', async () => {
  const messages = Array.from({ length: 30 }, (_, index) =>
    message(`<${index}> ${(index % 2 ? '库"' : 'a\n').repeat(index === 7 ? 9000 : 600)}`),
  );
  const [sizes, seen] = [[] as number[], new Set<string>()];
  const utility = new Utility(
    { contextTokens: 6000, maxOutputTokens: 1000 },
    ({ purpose, prompt, input, maxTokens }) => {
      sizes.push(estimateTokens(prompt.text + input) + maxTokens);
      for (const mark of input.match(/<\d+>/g) ?? []) seen.add(mark);
      return Promise.resolve(
        JSON.stringify(purpose === 'judge' ? { verdict: 'Working' } : { summary: `Part ${sizes.length}` }),
      );
    },
  );
  expect(await handOver(utility, chapterOf(messages))).toMatchObject({
    how: 'compaction',
    summary: `Part ${sizes.length}`,
    through: 99,
  });
  expect([seen.size, Math.max(...sizes) <= 6000]).toEqual([30, true]);
});

it.each([
  ['nonsense', 32_000, () => 'Certainly!', 'no_verdict'],
  ['an empty note', 32_000, () => '{"verdict": "finished", "goal": " "}', 'no_summary'],
  [
    'a summary that is no shorter',
    32_000,
    () => JSON.stringify({ verdict: 'working', summary: 'word '.repeat(2000) }),
    'no_summary',
  ],
  ['too little room', 1200, () => '{"verdict": "working", "summary": "Fine."}', 'no_summary'],
  ['no room at all', 300, () => '{"verdict": "working", "summary": "Fine."}', 'no_verdict'],
])('is mechanical with %s', async (_what, contextTokens, answer, why) => {
  const utility = new Utility({ contextTokens, maxOutputTokens: 4000 }, () => Promise.resolve(answer()));
  expect(await handOver(utility, chapterOf([message('Hello')]))).toMatchObject({ how: 'mechanical', why, through: 0 });
});

it('keeps the pieces that were summarized before the model failed, so that the next summary has less to do', async () => {
  const messages = Array.from({ length: 9 }, (_, index) => message(`${index} ${'word '.repeat(400)}`));
  const answers = ['{"verdict": "working"}', '{"summary": "First three."}'];
  const utility = new Utility({ contextTokens: 6000, maxOutputTokens: 1000 }, () =>
    answers.length > 0 ? Promise.resolve(answers.shift() ?? '') : Promise.reject(new DOMException('', 'TimeoutError')),
  );
  expect(await handOver(utility, chapterOf(messages))).toMatchObject({
    how: 'mechanical',
    why: 'too_slow',
    summary: 'First three.',
    through: 3,
  });
});

it('renews in time where the provider counts a long answer against the window', () => {
  const limits = new SessionLimits({ contextTokens: 128_000, maxOutputTokens: 32_000 }, {});
  expect(limits.renewalAfterMs({ openingTokens: 10_000, contextTokens: 95_000 })).toBe(0);
});

it("carries people's own messages verbatim, newest first, up to a tenth of the window", () => {
  const messages = Array.from({ length: 200 }, (_, index) => [
    message(`Request ${index}.`),
    message('Long reply. '.repeat(100), 'reply'),
  ]).flat();
  const handover = { ...mechanicalHandover(chapterOf([]), 'no_verdict'), isStale: false };
  const [requests = '', latest = ''] = seed({ messages, handover }, 10_000, SIGHT);
  const numbers = Array.from((requests + latest).matchAll(/Request (\d+)\./g), ([, number]) => Number(number));
  expect(numbers).toEqual(Array.from(numbers, (_, place) => 200 - numbers.length + place));
  expect([requests.includes('Long reply'), Math.round(estimateTokens(requests) / 100)]).toEqual([false, 10]);
});
