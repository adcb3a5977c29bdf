import { Amount, formatMoney, parseMoney } from './money.js';

it.each(['1000.5', '1,000.50', '1.000,50', '1 000,50', '1\u202f000.50', '1000,5', ' 1000.50 ', '１，０００．５０'])(
  'reads %j as 1000.50',
  (typed) => expect(formatMoney(parseMoney(Amount.parse(typed)))).toBe('1000.50'),
);

it.each(['1,000,000', '1.000.000', '1 000 000', '1.000.000,00'])('reads %j as a million', (typed) => {
  expect(formatMoney(parseMoney(Amount.parse(typed)))).toBe('1000000.00');
});

it.each([
  ['$20', 'currency symbol'],
  ['20 €', 'currency symbol'],
  ['-5', 'no sign'],
  ['1,000', 'thousands or a fraction'],
  ['1,00,0.5', 'decimal string'],
  ['1000000000000', 'below a trillion'],
  ['', 'decimal string'],
  [20, 'decimal string'],
])('refuses %j, and says why', (typed, cause) => {
  expect(Amount.safeParse(typed).error?.issues.map(({ message }) => message)).toEqual([expect.stringContaining(cause)]);
});
