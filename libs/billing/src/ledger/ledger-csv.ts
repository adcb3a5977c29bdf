import { type Cell, toCsv } from '#libs/foundation';
import type { TenantDb } from '#libs/tenancy';
import { type LedgerRow, readLedger } from './usage.js';

const ROWS_AT_ONCE = 5000;

const COLUMNS: Record<string, (row: LedgerRow) => Cell> = {
  id: ({ id }) => id,
  at: ({ at }) => at.toISOString(),
  day: ({ day }) => day,
  purpose: ({ purpose }) => purpose,
  bot: ({ bot }) => bot,
  member: ({ memberName }) => memberName,
  turn: ({ turnId }) => turnId,
  model: ({ model }) => model,
  input: ({ tokens }) => tokens.input,
  cacheRead: ({ tokens }) => tokens.cacheRead,
  cacheWrite: ({ tokens }) => tokens.cacheWrite,
  output: ({ tokens }) => tokens.output,
  sandboxMs: ({ sandboxMs }) => sandboxMs,
  inputPrice: ({ price }) => price.input,
  cacheReadPrice: ({ price }) => price.cacheRead ?? price.input,
  cacheWritePrice: ({ price }) => price.cacheWrite ?? price.input,
  outputPrice: ({ price }) => price.output,
  hourPrice: ({ price }) => price.hour,
  cost: ({ cost }) => cost,
  estimated: ({ estimated }) => String(estimated),
  invoiceMonth: ({ invoiceMonth }) => invoiceMonth,
};

/** A page at a time, so that a slow reader holds no transaction open. */
export async function* ledgerCsv(
  db: TenantDb,
  tenantId: string,
  which: { month: string; invoiced: boolean },
): AsyncGenerator<string> {
  yield toCsv([Object.keys(COLUMNS)]);
  let after: string | undefined;
  do {
    const request = { ...which, after, limit: ROWS_AT_ONCE };
    const { items, next } = await db.run(tenantId, (tx) => readLedger(tx, request));
    yield toCsv(
      items.map((row) => Object.values(COLUMNS).map((cell) => cell(row))),
      { continues: true },
    );
    after = next ?? undefined;
  } while (after);
}
