import type { TenantTx } from '#libs/tenancy';
import { type Money, parseMoney, sum } from '../money.js';
import { fromRow, type Plan, PLAN_COLUMNS } from '../plans/plan.js';
import { creditsOf } from './credits.js';
import { type Books, drawUp, type InvoiceLine, type Item } from './lines.js';

/** A month's invoice as it would be if it closed now. */
export interface Draft {
  month: string;
  currency: string;
  lines: InvoiceLine[];
  total: string;
  /** What the operator paid for the models. A tenant is never shown it. */
  operatorCost: Money;
}

interface UsageRow extends Required<Pick<Item, 'calls' | 'estimatedCalls' | 'inputTokens' | 'outputTokens'>> {
  usedIn: string;
  model: string;
  sandboxSeconds: number | null;
  cost: string;
  operatorCost: string;
}

function itemOf(row: UsageRow, month: string): Item {
  const { usedIn, model, sandboxSeconds, cost, calls, estimatedCalls, inputTokens, outputTokens } = row;
  const counts = { calls, estimatedCalls, inputTokens, outputTokens };
  const rest = { ...(usedIn !== month && { lateFrom: usedIn }), amount: BigInt(cost) };
  return sandboxSeconds === null
    ? { kind: 'model', name: model, ...counts, ...rest }
    : { kind: 'sandbox', sandboxSeconds, ...rest };
}

async function subscriptionsOf(tx: TenantTx): Promise<Books['subscriptions']> {
  const [rows, plans] = await Promise.all([
    tx.rows<{ since: string; plan: string | null }>('select since::text, plan from subscription order by since'),
    tx.rows<Plan>(`select ${PLAN_COLUMNS} from plan where slug in (select plan from subscription)`),
  ]);
  return rows.map(({ since, plan }) => ({ since, plan: plans.map(fromRow).find(({ slug }) => slug === plan) ?? null }));
}

export async function draftOf(tx: TenantTx, month: string, currency: string): Promise<Draft> {
  const [subscriptions, credits, usage] = await Promise.all([
    subscriptionsOf(tx),
    creditsOf(tx),
    tx.rows<UsageRow>(
      `select to_char(day, 'YYYY-MM') as "usedIn", model, count(*)::float8 as calls,
         (count(*) filter (where estimated))::float8 as "estimatedCalls",
         sum(input_tokens + cache_read_tokens + cache_write_tokens)::float8 as "inputTokens", sum(output_tokens)::float8 as "outputTokens",
         sum(sandbox_ms)::float8 / 1000 as "sandboxSeconds", sum(cost) as cost, coalesce(sum(operator_cost), 0) as "operatorCost"
       from usage_entry where invoice_month = $1 group by 1, 2 order by 1 desc, model = '', model`,
      [month],
    ),
  ]);
  const books: Books = {
    month,
    currency,
    subscriptions,
    usage: usage.map((row) => itemOf(row, month)),
    credits: credits.map(({ id, reason, left }) => ({ id, reason, left: parseMoney(left) })),
  };
  return {
    month,
    currency,
    ...drawUp(books),
    operatorCost: sum(usage.map(({ operatorCost }) => BigInt(operatorCost))),
  };
}
