import { z } from 'zod';
import { coinOf, formatMoney, type Money, parseMoney, placesOf, sum } from '../money.js';
import { daysOf } from '../months.js';
import type { Plan } from '../plans/plan.js';

export const InvoiceLine = z.object({
  kind: z.enum(['fee', 'model', 'sandbox', 'included', 'rounding', 'credit']),
  name: z.string().optional().describe("The plan's name, the model, or the credit's reason"),
  days: z.int().optional().describe('For the fee of a part of the month'),
  lateFrom: z.string().optional().describe('For usage of a month that had been closed'),
  calls: z.int().optional(),
  estimatedCalls: z.int().optional(),
  inputTokens: z.int().optional().describe('Includes those read from and written to a cache'),
  outputTokens: z.int().optional(),
  sandboxSeconds: z.number().optional(),
  creditId: z.uuid().optional(),
  amount: z.string().describe('Exact. The lines add up to the total.'),
});
export type InvoiceLine = z.infer<typeof InvoiceLine>;

/** A line whose amount can still be reckoned with. */
export type Item = Omit<InvoiceLine, 'amount'> & { amount: Money };

export interface Books {
  month: string;
  currency: string;
  /** Oldest first. Each holds until the next. */
  subscriptions: { since: string; plan: Pick<Plan, 'slug' | 'name' | 'monthlyFee' | 'includedUsage'> | null }[];
  usage: Item[];
  /** Oldest first. */
  credits: { id: string; reason: string; left: Money }[];
}

const least = (one: Money, other: Money): Money => (one < other ? one : other);

/** A plan that held for a part of the month counts by its days, in whole coins. */
function sharesOfPlans({ month, currency, subscriptions }: Books): { fee: Item; included: Money }[] {
  const [days, coin] = [daysOf(month), coinOf(currency)];
  const daily = days.flatMap((day) => subscriptions.findLast(({ since }) => since <= day)?.plan ?? []);
  return Array.from(Map.groupBy(daily, ({ slug }) => slug).values()).flatMap((held) => {
    const [plan] = held;
    if (!plan) return [];
    const share = (whole: string): Money =>
      ((parseMoney(whole) * BigInt(held.length)) / BigInt(days.length) / coin) * coin;
    const part = held.length < days.length && { days: held.length };
    return [
      {
        fee: { kind: 'fee', name: plan.name, ...part, amount: share(plan.monthlyFee) },
        included: share(plan.includedUsage),
      },
    ];
  });
}

/** The exact sum is rounded once, half up. Credits come off after that, and never take the total below nothing. */
export function drawUp(books: Books): { lines: InvoiceLine[]; total: string } {
  const [coin, places] = [coinOf(books.currency), placesOf(books.currency)];
  const totalOf = (some: Item[]): Money => sum(some.map(({ amount }) => amount));
  const plans = sharesOfPlans(books);
  const items: Item[] = [
    ...plans.map(({ fee }) => fee),
    ...books.usage,
    { kind: 'included', amount: -least(totalOf(books.usage), sum(plans.map(({ included }) => included))) },
  ];
  const exact = totalOf(items);
  items.push({ kind: 'rounding', amount: ((exact + coin / 2n) / coin) * coin - exact });
  for (const { id, reason, left } of books.credits)
    items.push({ kind: 'credit', name: reason, creditId: id, amount: -least(left, totalOf(items)) });
  return {
    lines: items
      .filter(({ amount }) => amount !== 0n)
      .map((item) => ({ ...item, amount: formatMoney(item.amount, places) })),
    total: formatMoney(totalOf(items), places),
  };
}
