import * as fc from 'fast-check';
import { attentionTo, type Heard } from './attention.js';
import { DEFAULT_SETTINGS, type RoomSettings } from './room-settings.js';

type Facts = Partial<Omit<Heard, 'mentions'> & Heard['mentions']>;

const attention = (
  { bot = false, others = false, everyone = false, ...facts }: Facts,
  settings: Partial<RoomSettings> = {},
) =>
  attentionTo(
    {
      room: 'group',
      standing: 'colleague',
      text: '',
      isCommand: false,
      repliesToBot: false,
      followsUp: false,
      ...facts,
      mentions: { bot, others, everyone },
    },
    { ...DEFAULT_SETTINGS, ...settings },
  );

it.each<[Facts, Partial<RoomSettings>, string]>([
  [{}, {}, 'observe'],
  [{ room: 'direct' }, { attention: 'off' }, 'trigger'],
  [{ bot: true, others: true }, {}, 'trigger'],
  [{ bot: true }, { attention: 'off' }, 'ignore'],
  [{ repliesToBot: true }, {}, 'trigger'],
  [{ repliesToBot: true, others: true }, {}, 'observe'],
  [{ followsUp: true }, {}, 'trigger'],
  [{ followsUp: true, everyone: true }, {}, 'observe'],
  [{ followsUp: true }, { attention: 'mention-only' }, 'observe'],
  [{ isCommand: true }, {}, 'trigger'],
  [{ isCommand: true, others: true }, {}, 'observe'],
  [{ everyone: true }, { attention: 'always' }, 'observe'],
  [{ everyone: true }, { answerEveryone: true }, 'trigger'],
  [{}, { attention: 'always' }, 'trigger'],
  [{ others: true }, { attention: 'always' }, 'observe'],
  [{ text: 'stock', everyone: true }, { attention: 'keywords', keywords: ['stock'] }, 'observe'],
  [{ text: 'stock' }, { keywords: ['stock'] }, 'observe'],
  [{ standing: 'outsider', bot: true }, {}, 'ignore'],
  [{ standing: 'outsider', bot: true }, { outsiders: true }, 'trigger'],
  [{ standing: 'bot', bot: true }, {}, 'observe'],
])('%j with %j: %s', (facts, settings, expected) => {
  expect(attention(facts, settings)).toBe(expected);
});

it.each([
  ['order', 'New ORDER today', true],
  ['order', 'at the border', false],
  ['order', '这个order怎么办', true],
  ['sku', 'ＳＫＵ 12', true],
  ['库存', '上海库存很低', true],
  ['c++', 'who knows C++?', true],
  ['low stock', 'low\n stock', true],
  ['a.b', 'axb', false],
])('the keyword "%s" in %j: %s', (keyword, text, isFound) => {
  expect(attention({ text }, { attention: 'keywords', keywords: [keyword] })).toBe(isFound ? 'trigger' : 'observe');
});

it('lets no bot, and nobody who has gone, start a turn under any setting', async () => {
  const flag = fc.boolean();
  const facts = fc.record({
    standing: fc.constantFrom('bot', 'self', 'gone'),
    room: fc.constantFrom('direct', 'group'),
    ...Object.fromEntries(
      ['bot', 'others', 'everyone', 'isCommand', 'repliesToBot', 'followsUp'].map((name) => [name, flag]),
    ),
  });
  const settings = fc.record({
    attention: fc.constantFrom('addressed', 'keywords', 'always'),
    answerEveryone: flag,
    outsiders: flag,
  });
  await fc.assert(
    fc.property(facts, settings, (heard, rules) => {
      expect(attention({ ...heard, text: 'x' }, { ...rules, keywords: ['x'] })).not.toBe('trigger');
    }),
    { seed: 5, numRuns: 500 },
  );
});
