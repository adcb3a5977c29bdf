import * as fc from 'fast-check';
import { parseMoney } from '../money.js';
import { type Books, drawUp } from './lines.js';

const plan = (slug: string, monthlyFee: string, includedUsage = '0') => ({
  slug,
  name: slug,
  monthlyFee,
  includedUsage,
});
const used = (...amounts: string[]) =>
  amounts.map((amount) => ({ kind: 'model' as const, amount: parseMoney(amount) }));
const NOTHING: Books = { month: '2027-04', currency: 'USD', subscriptions: [], usage: [], credits: [] };

it.each<[string, Partial<Books>, string[], string]>([
  ['rounds the sum, and no line', { usage: used('0.004', '0.001') }, ['0.004', '0.001', '0.005'], '0.01'],
  ['rounds down below a half', { usage: used('0.004999999999') }, ['0.004999999999', '-0.004999999999'], '0.00'],
  ['rounds to the yen', { currency: 'JPY', usage: used('10.5') }, ['10.5', '0.5'], '11'],
  [
    'takes off no more included usage than was used',
    { subscriptions: [{ since: '2027-01-09', plan: plan('a', '10', '5') }], usage: used('2') },
    ['10.00', '2.00', '-2.00'],
    '10.00',
  ],
  [
    'counts fees and included usage by days',
    {
      subscriptions: [
        { since: '2027-03-01', plan: plan('a', '10', '3') },
        { since: '2027-04-11', plan: null },
        { since: '2027-04-21', plan: plan('b', '200') },
      ],
      usage: used('2'),
    },
    ['3.33', '66.66', '2.00', '-1.00'],
    '70.99',
  ],
])('%s', (_name, books, amounts, total) => {
  const drawn = drawUp({ ...NOTHING, ...books });
  expect([drawn.lines.map(({ amount }) => amount), drawn.total]).toEqual([amounts, total]);
});

it('has lines that add up to a total, which is the usage rounded once less the credits', () => {
  const CENT = 10n ** 10n;
  const add = (amounts: bigint[]) => amounts.reduce((sum, amount) => sum + amount, 0n);
  const signed = (text: string) => (text.startsWith('-') ? -parseMoney(text.slice(1)) : parseMoney(text));
  const upTo = (max: bigint) => fc.array(fc.bigInt({ min: 0n, max }), { maxLength: 6 });
  return fc.assert(
    fc.property(upTo(500n * CENT), upTo(400n), (costs, cents) => {
      const { lines, total } = drawUp({
        ...NOTHING,
        usage: costs.map((amount) => ({ kind: 'model', amount })),
        credits: cents.map((left, index) => ({ id: `${index}`, reason: 'Sorry', left: left * CENT })),
      });
      const due = (add(costs) + CENT / 2n) / CENT - add(cents);
      expect(signed(total)).toBe(due > 0n ? due * CENT : 0n);
      expect(add(lines.map(({ amount }) => signed(amount)))).toBe(signed(total));
    }),
    { seed: 1, numRuns: 500 },
  );
});
