import { randomBytes } from 'node:crypto';
import { seal, unseal } from './sealing.js';

const key = randomBytes(32);
const sealed = seal(key, Buffer.from('sk-密钥'), 'provider 1');

it('opens with its key and in its place', () => {
  expect(unseal(key, sealed, 'provider 1').toString()).toBe('sk-密钥');
});

it("does not open with another tenant's key, in another row, or with any byte changed", () => {
  expect(() => unseal(randomBytes(32), sealed, 'provider 1')).toThrow('authenticate');
  expect(() => unseal(key, sealed, 'provider 2')).toThrow('authenticate');
  for (const index of sealed.keys()) {
    const changed = Buffer.from(sealed.map((byte, at) => (at === index ? byte ^ 1 : byte)));
    expect(() => unseal(key, changed, 'provider 1')).toThrow(/authenticate|unknown format/);
  }
});
