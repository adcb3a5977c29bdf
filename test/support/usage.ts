import type { ScriptedModel } from '../stand-ins/model/scripted-model.js';
import type { Company } from './company.js';
import { untilTidy } from './memory.js';
import { until } from './waiting.js';

/** Works the cost out apart from the product's own arithmetic, from the prices in `company.ts`. */
export async function expectUsageToMatchProvider(company: Company, model: ScriptedModel) {
  await untilTidy(company);
  const { input, cacheRead, cacheWrite, output } = model.countedFor(company.key);
  const trillionths = input * 3_000_000 + cacheRead * 300_000 + cacheWrite * 3_750_000 + output * 15_000_001;
  const usage = await company.get('/usage');
  expect(output).toBeGreaterThan(0);
  expect(usage).toMatchObject({
    inputTokens: input + cacheRead + cacheWrite,
    cacheReadTokens: cacheRead,
    outputTokens: output,
    estimatedCalls: 0,
    cost: usage.modelCost,
  });
  const [whole, fraction] = usage.modelCost.split('.');
  expect(Number(whole + fraction.padEnd(12, '0'))).toBe(trillionths);
}

/** Moves all of a company's books to last month, its plan to that month's first day, and resolves with the invoice. */
export async function closeMonth(company: Company) {
  await company.sql(
    `with last as (select (date_trunc('month', now() at time zone time_zone) - interval '1 month')::date as first from tenant where id = $1),
       plans as (update subscription set since = first from last where tenant_id = $1),
       entries as (update usage_entry set day = first, invoice_month = case when invoice_month is not null then to_char(first, 'YYYY-MM') end
         from last where tenant_id = $1)
     update account set open_month = to_char(first, 'YYYY-MM'), check_at = now() from last where tenant_id = $1`,
    [company.id],
  );
  return until('the invoice', async () => (await company.get('/invoices')).items[0]);
}
