import { parseAnswer } from '../markdown/parse.js';
import { DISCORD_FORMS } from './forms.js';

const partsOf = (markdown: string) =>
  DISCORD_FORMS.layOut(markdown)?.parts.map((blocks) => DISCORD_FORMS.render('markdown', blocks)) ?? [];

it.each([
  ['|城市|n|\n|-|-|\n|a|12|', '```\n城市 | n\na    | 12\n```'],
  ['##### Deep', '### Deep'],
  ['a\n\n---\n\nb', 'a\n\n———\n\nb'],
  ['- [x] done\n- [ ] open', '- ☑ done\n- ☐ open'],
  ['__bold__ a || b || c', '**bold** a |·| b |·| c'],
  ['[plan](https://a.example/x) https://a.example/a_b', '[plan](https://a.example/x) <https://a.example/a_b>'],
  ['[Lin](mailto:lin@a.example)', 'Lin (mailto:lin\\@a.example)'],
  ['````md title\n```js\n1\n```\n````', '```md\n`·`·`js\n1\n`·`·`\n```'],
  ['`&#x20;` <@12> <@&34> @everyone', '`&#x20;` <·@12> <·@&34> @·everyone'],
])('renders %j', (markdown, expected) => {
  expect(DISCORD_FORMS.render('markdown', parseAnswer(markdown)).replaceAll('\u200B', '·')).toBe(expected);
});

it('cuts a long paragraph between words, and leaves no entity at the cut', () => {
  const parts = partsOf('teapot '.repeat(600));
  expect(parts.map((part) => part.length <= 2000)).toEqual([true, true, true, true]);
  expect(parts.join('')).toBe('teapot '.repeat(600).trim());
});

it('gives each part of a long table its fences and its head', () => {
  const rows = Array.from({ length: 300 }, (_, index) => `| teapot | ${index} |`);
  const parts = partsOf(['| item | n |', '|-|-|', ...rows].join('\n'));
  for (const part of parts) expect(part).toMatch(/^```\nitem +\| n\n[^`]{1,1980}\n```$/);
  expect(parts.join().match(/teapot/g)).toHaveLength(300);
});
