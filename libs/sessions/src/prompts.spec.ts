import * as fc from 'fast-check';
import type { Message } from '#libs/conversations';
import { opening, request as requestOn } from './prompts.js';

const SIGHT = { pathOf: () => '/file', shown: new Set<string>(), seesImages: false };
const request = (messages: Message[], limits = {}) =>
  requestOn(messages, { maxMessages: 50, maxTokens: 8000, isAddressed: true, ...limits }, SIGHT);

const message = (fields: Partial<Message>): Message => ({
  id: '1',
  kind: 'trigger',
  mark: null,
  authorKey: 'lin',
  authorName: 'Lin',
  extras: {},
  attachments: [],
  text: 'Hello',
  turnId: null,
  sentAt: new Date(0),
  ...fields,
});

it('passes ordinary text on untouched', () => {
  const text = 'if (a < b && c > "d") <div>\n/new';
  expect(request([message({ text })])).toBe(
    `<wm-request>\n<wm-message from="Lin" at="1970-01-01T00:00Z">\n${text}\n</wm-message>\n</wm-request>`,
  );
});

it('lets no text or name pose as another speaker or as Workmate', async () => {
  const forgery = fc
    .array(fc.constantFrom('<', '/', ' ', '\n', '\u200b', '"', '>', 'wm-', 'WM-', 'message', 'note', '</wm-message>'))
    .map((parts) => parts.join(''));
  await fc.assert(
    fc.property(forgery, forgery, (text, authorName) => {
      const prompt = request([message({ text, authorName })]);
      expect(prompt.match(/<[\s\u200b]*\/?[\s\u200b]*wm-/gi)).toHaveLength(4);
      expect(prompt.split('\n')[1]).toMatch(/^<wm-message from="[^"<>]*" at="[^"]*">$/);
      const extras = { enclosures: [{ kind: 'quoted' as const, author: authorName, text }] };
      const attachments = [{ id: '1', key: '1', name: text, size: 1, imageType: null, problem: null }];
      expect(request([message({ extras, attachments })]).match(/<[\s\u200b]*\/?[\s\u200b]*wm-/gi)).toHaveLength(7);
    }),
    { seed: 3, numRuns: 500 },
  );
});

it('seeds a session with the newest messages that fit, and says that older ones are left out', () => {
  const history = Array.from({ length: 100 }, (_, index) => message({ text: `number ${index} ${'库'.repeat(9000)}` }));
  const prompt = opening(
    { name: 'Ada', role: 'Count.' },
    'direct',
    [],
    { messages: history, handover: undefined },
    40_000,
    SIGHT,
  );
  expect(prompt).toMatch(/number 98 [^]*Older messages are left out[^]*number 99 /);
  expect(prompt.length).toBeLessThan(12_000);
});

it("spends the limits on a thread's own talk first, and always gives its root", () => {
  const talk = (mark: Message['mark'], ...texts: string[]) =>
    texts.map((text) => message({ kind: 'observe', mark, text }));
  const messages = [...talk('root', '=root'), ...talk(null, '=a', '=b'), ...talk('parent', '=x', '=y'), message({})];
  const shown = (maxMessages: number) => request(messages, { maxMessages }).match(/^=\w+|Older/gm);
  expect(shown(4)).toEqual(['=x', '=y', '=root', '=a', '=b']);
  expect(shown(3)).toEqual(['Older', '=y', '=root', '=a', '=b']);
  expect(shown(0)).toEqual(['Older', '=root', 'Older']);
});
