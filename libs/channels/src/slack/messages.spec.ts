import { contentOf, SlackMessage } from './messages.js';

const APP = { key: '', name: 'ada', ids: { user: 'UBOT' } };
const read = (fields: object) =>
  contentOf(SlackMessage.parse({ ts: '1.1', ...fields }), APP, new Map([['U1', 'Lin']])).text;

it.each([
  ['<@UBOT> ask <@U1> in <#C1|stock>, <!here>', '@ada ask @Lin in #stock, @here'],
  ['a &lt; b &amp;amp; c', 'a < b &amp; c'],
  ['<http://a.example|a.example> <mailto:a@b.example|a@b.example>', 'a.example a@b.example'],
  ['<https://a.example/plan.pdf|plan.pdf>', '[plan.pdf](https://a.example/plan.pdf)'],
])('reads %j', (text, expected) => {
  expect(read({ text })).toBe(expected);
});

it('reads the cells of a spreadsheet that someone has pasted', () => {
  const rich = {
    type: 'rich_text',
    elements: [
      {
        type: 'rich_text_section',
        elements: [
          { type: 'text', text: 'a <' },
          { type: 'text', text: ' b' },
        ],
      },
    ],
  };
  const table = { type: 'table', rows: [[rich, { type: 'raw_text', text: '12' }]] };
  expect(read({ text: 'sum', blocks: [rich], attachments: [{ blocks: [table] }] })).toBe('sum\n| a < b | 12 |');
});

it("reads a bot's blocks and fields, and not only its notification", () => {
  const blocks = [
    { type: 'section', text: { type: 'mrkdwn', text: 'Disk *full*' }, fields: [{ type: 'plain_text', text: 'db1' }] },
  ];
  const attachments = [{ pretext: 'Since noon', fields: [{ title: 'Free', value: '1%' }] }];
  expect(read({ bot_id: 'B1', text: 'Alert', blocks, attachments })).toBe('Disk *full*\ndb1\nSince noon\nFree: 1%');
});
