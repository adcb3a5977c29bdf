import * as fc from 'fast-check';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { toString } from 'mdast-util-to-string';
import { FEISHU_FORMS } from '../feishu/forms.js';
import { SLACK_FORMS } from '../slack/forms.js';
import { asCommonMark } from './common-mark.js';
import { Forms } from './forms.js';
import { parseAnswer } from './parse.js';

const visible = (text: string) => text.replaceAll('\u200B', '');
const render = (forms: Forms, form: string, markdown: string) => visible(forms.render(form, parseAnswer(markdown)));
const within = (size: number) =>
  new Forms([{ name: 'small', render: asCommonMark, sizeOf: (text) => text.length, limits: { size } }]);
const partsOf = (markdown: string, size: number) => within(size).layOut(markdown)?.parts.map(asCommonMark);

it.each([
  ['# Stock', '# Stock', '*Stock*', 'Stock'],
  ['**low** and *late* ~~old~~', '**low** and *late* ~~old~~', '*low* and _late_ ~old~', 'low and late ~old~'],
  ['**库存：**很低', '**库存：**很低', '*库存：*很低', '库存：很低'],
  ['3~5天，7~9天', '3\\~5天，7\\~9天', '3~5天，7~9天', '3~5天，7~9天'],
  ['a_b.csv & <b>', 'a_b.csv & \\<b>', 'a_b.csv &amp; &lt;b&gt;', 'a_b.csv & <b>'],
  [
    '[plan][1]\n\n[1]: https://a.example/x',
    '[plan](https://a.example/x)',
    '<https://a.example/x|plan>',
    'plan (https://a.example/x)',
  ],
  [
    '见 https://a.example，谢谢',
    '见 [https://a.example](https://a.example)，谢谢',
    '见 <https://a.example>，谢谢',
    '见 https://a.example，谢谢',
  ],
  [
    '![chart](https://a.example/c.png)',
    '[chart](https://a.example/c.png)',
    '<https://a.example/c.png|chart>',
    'chart (https://a.example/c.png)',
  ],
  ['[plan](docs/plan.md)', 'plan (docs/plan.md)', 'plan (docs/plan.md)', 'plan (docs/plan.md)'],
  ['3. a\n   * [x] b', '3. a\n   - [x] b', '3. a\n    • ☑ b', '3. a\n    • ☑ b'],
  ['```ts\na < b\n```', '```ts\na < b\n```', '```\na &lt; b\n```', '```\na < b\n```'],
  [
    '|城市|n|\n|-|-|\n|a|12|',
    '| 城市 | n |\n| - | - |\n| a | 12 |',
    '```\n城市 | n\na    | 12\n```',
    '```\n城市 | n\na    | 12\n```',
  ],
])('renders %j for each platform', (markdown, rich, slackText, feishuText) => {
  expect([
    render(SLACK_FORMS, 'markdown', markdown),
    render(FEISHU_FORMS, 'card', markdown).replace(/&#(\d+);/g, (_entity, code) => `\\${String.fromCharCode(code)}`),
    render(SLACK_FORMS, 'text', markdown),
    render(FEISHU_FORMS, 'text', markdown),
  ]).toEqual([rich, rich, slackText, feishuText]);
});

it.each(['**库存：**很低', '很低**（上海）**了', '见**`a.csv`**文件', '**“重点”**是'])(
  'keeps the bold of %s for a reader of plain CommonMark',
  (markdown) => {
    const [paragraph] = fromMarkdown(FEISHU_FORMS.render('card', parseAnswer(markdown))).children;
    expect(paragraph).toMatchObject({
      children: expect.arrayContaining([expect.objectContaining({ type: 'strong' })]),
    });
  },
);

it.each([
  ['链接：**https://a.example/x**，请看', '链接：*<https://a.example/x>*，请看'],
  [
    '见 www.a.example，再看https://b.example/y。**好**',
    '见 <http://www.a.example|www.a.example>，再看<https://b.example/y>。*好*',
  ],
  ['<https://a.example/苹果（公司）>', '<https://a.example/苹果（公司）>'],
  ['`https://a.example，`', '`https://a.example，`'],
  ['来源：\n\n[1]: https://a.example "Report"', '来源：\n\n[1]: <https://a.example> Report'],
  ['# [Plan](https://a.example) **B**', '*<https://a.example|Plan> B*'],
])('keeps the addresses of %j', (markdown, text) => {
  expect(render(SLACK_FORMS, 'text', markdown)).toBe(text);
});

it('changes no code and no address that could ping nobody, and escapes for Feishu with entities', () => {
  const markdown = '```\nList<Person> <attr>\n```\n\n[R&D](https://a.example/@here?a=1&b=2)';
  expect(FEISHU_FORMS.render('card', parseAnswer(`${markdown} 5 * 3`))).toBe(`${markdown} 5 &#42; 3`);
});

it('splits between blocks where it can, and else keeps a table its head and a list its numbers', () => {
  expect(partsOf('one one\n\ntwo two\n\nthree three', 25)).toEqual(['one one\n\ntwo two', 'three three']);
  expect(partsOf('|h|\n|-|\n|1|\n|2|', 18)).toEqual(['| h |\n| - |\n| 1 |', '| h |\n| - |\n| 2 |']);
  expect(partsOf('1. one\n2. two', 8)).toEqual(['1. one', '2. two']);
  expect(partsOf('第一句话。第二句话。', 6)).toEqual(['第一句话。', '第二句话。']);
  expect(partsOf('👨‍👩‍👧👨‍👩‍👧👨‍👩‍👧', 9)).toEqual(Array(3).fill('👨‍👩‍👧'));
});

it('leaves to a file what no message can carry', () => {
  for (const markdown of [
    'word '.repeat(10_001),
    `[x](https://a.example/${'y'.repeat(20_000)})`,
    `${'>'.repeat(100)} deep`,
  ])
    expect(SLACK_FORMS.layOut(markdown)).toBeUndefined();
});

it('loses no word, keeps their order, and fills no message past its limit', async () => {
  const words = fc
    .array(fc.nat(999), { minLength: 1, maxLength: 40 })
    .map((numbers) => numbers.map((number) => `词${number}`));
  const block = fc
    .tuple(fc.nat(5), words)
    .map(
      ([kind, some]) =>
        [
          some.join(' '),
          `**${some.join(' ')}**`,
          `\`\`\`\n${some.join('\n')}\n\`\`\``,
          some.map((word) => `- ${word}`).join('\n'),
          `> ${some.join('\n> ')}`,
          ['| h |', '| - |', ...some.map((word) => `| ${word} |`)].join('\n'),
        ][kind],
    );
  await fc.assert(
    fc.property(fc.array(block, { minLength: 1, maxLength: 4 }), fc.integer({ min: 100, max: 400 }), (blocks, size) => {
      const markdown = blocks.join('\n\n');
      const parts = partsOf(markdown, size) ?? [];
      expect(Math.max(...parts.map((part) => part.length))).toBeLessThanOrEqual(size);
      expect(
        parts
          .map((part) => toString(parseAnswer(part)))
          .join(' ')
          .match(/词\d+/g),
      ).toEqual(markdown.match(/词\d+/g));
    }),
    { seed: 11, numRuns: 100 },
  );
});
