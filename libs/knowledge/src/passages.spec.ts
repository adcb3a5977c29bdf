import * as fc from 'fast-check';
import { partsOfMarkdown, passagesOf } from './passages.js';

it('cuts any text into short passages, and loses only white space', async () => {
  const piece = fc.constantFrom(
    'word ',
    '。',
    '.',
    '\n',
    '\n# Title\n',
    '住宿标准'.repeat(200),
    '😀'.repeat(700),
    'x'.repeat(2500),
  );
  const bare = (text: string) => text.replace(/\s/g, '');
  await fc.assert(
    fc.property(fc.array(piece, { maxLength: 12 }), (pieces) => {
      const texts = passagesOf(partsOfMarkdown(pieces.join(''))).map(({ text }) => text);
      expect(bare(texts.join(''))).toBe(bare(pieces.join('')));
      expect(texts.filter((text) => Buffer.byteLength(text) > 2010 || !text.isWellFormed())).toEqual([]);
    }),
    { seed: 12, numRuns: 100 },
  );
});
