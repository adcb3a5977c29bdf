import { formatMoney } from './money.js';
import { costOf, NO_TOKENS, Price, type Tokens } from './prices.js';

it.each<[Partial<Tokens>, Price, string]>([
  [{}, { input: '3', output: '15' }, '0.00'],
  [{ input: 1_000_000, output: 100_000 }, { input: '3', output: '15' }, '4.50'],
  [{ cacheRead: 1 }, { input: '3', output: '15', cacheRead: '0.000001' }, '0.000000000001'],
  [{ cacheRead: 10, cacheWrite: 20 }, { input: '.1', output: '0' }, '0.000003'],
  [{ input: 9_007_199_254_740_991 }, { input: '1.000001', output: '0' }, '9007208261.940245740991'],
])('%j at %j costs %s', (tokens, price, cost) => {
  expect(formatMoney(costOf({ ...NO_TOKENS, ...tokens }, Price.parse(price)))).toBe(cost);
});

it.each([
  ['2,5', '2.5'],
  ['0,075', '0.075'],
  [' ２．５０ ', '2.50'],
])('%j is the price %s', (input, read) => {
  expect(Price.parse({ input, output: '1' }).input).toBe(read);
});

it.each(['1,000', '-1', '1e3', '$2', '0.0000001', '', 2.5])('%j is not a price', (input) => {
  expect(Price.safeParse({ input, output: '1' }).error?.message).toContain('decimal string');
});
