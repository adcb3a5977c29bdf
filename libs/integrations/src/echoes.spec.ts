import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { bytesWithoutEchoes } from './echoes.js';

it('masks a secret wherever a stream is cut, and keeps the length', async () => {
  const whole = Buffer.from('茶 key-12345 key-1');
  for (let cut = 0; cut <= whole.length; cut++) {
    const chunks = Readable.from([whole.subarray(0, cut), whole.subarray(cut)]);
    expect(await text(bytesWithoutEchoes(chunks, ['key-12345']))).toBe('茶 ********* key-1');
  }
});
