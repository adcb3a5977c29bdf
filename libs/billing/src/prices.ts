import { z } from 'zod';
import type { Money } from './money.js';

const NOT_A_PRICE = 'must be a decimal string such as "2.50": a point, at most 6 places after it, no sign or separator';

/** In "1,000" the comma may mean thousands. */
const DECIMAL_COMMA = /^(?![1-9]\d{0,2},\d{3}$)(\d+),(\d+)$/;

const PerMillionTokens = z
  .string(NOT_A_PRICE)
  .overwrite((typed) => typed.normalize('NFKC').trim().replace(DECIMAL_COMMA, '$1.$2'))
  .regex(/^(\d{1,9}(\.\d{1,6})?|\.\d{1,6})$/, NOT_A_PRICE);

/** Cached tokens cost the same as other input unless they have a price of their own. */
export const Price = z.strictObject({
  input: PerMillionTokens,
  output: PerMillionTokens,
  cacheRead: PerMillionTokens.optional(),
  cacheWrite: PerMillionTokens.optional(),
});
export type Price = z.infer<typeof Price>;

/** Four classes that do not overlap: `input` is what was neither read from a cache nor written to one. */
export interface Tokens {
  input: number;
  cacheRead: number;
  cacheWrite: number;
  output: number;
}

export const NO_TOKENS: Tokens = { input: 0, cacheRead: 0, cacheWrite: 0, output: 0 };

function perToken(perMillion: string): Money {
  const [whole = '', fraction = ''] = perMillion.split('.');
  return BigInt(whole + fraction.padEnd(6, '0'));
}

export function costOf(tokens: Tokens, price: Price): Money {
  return (
    BigInt(tokens.input) * perToken(price.input) +
    BigInt(tokens.cacheRead) * perToken(price.cacheRead ?? price.input) +
    BigInt(tokens.cacheWrite) * perToken(price.cacheWrite ?? price.input) +
    BigInt(tokens.output) * perToken(price.output)
  );
}

/** The most that a call can cost: the provider decides which class its input falls in. */
export function dearestCostOf({ input, output }: Pick<Tokens, 'input' | 'output'>, price: Price): Money {
  return (['input', 'cacheRead', 'cacheWrite'] as const)
    .map((kind) => costOf({ ...NO_TOKENS, [kind]: input, output }, price))
    .reduce((dearest, cost) => (cost > dearest ? cost : dearest));
}
