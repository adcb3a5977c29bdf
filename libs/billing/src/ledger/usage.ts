import { type Page, pageOf, type PageRequest } from '#libs/foundation';
import { currentTenant, type TenantTx } from '#libs/tenancy';
import { formatStored } from '../money.js';
import { thisMonth } from '../months.js';
import type { Tokens } from '../prices.js';
import type { BilledCall } from './calls.js';

export interface CallRecord extends Pick<BilledCall, 'id' | 'purpose' | 'model'> {
  tokens: Tokens;
  cost: string;
  estimated: boolean;
}

export interface Sums {
  calls: number;
  estimatedCalls: number;
  inputTokens: number;
  cacheReadTokens: number;
  cacheWriteTokens: number;
  outputTokens: number;
  sandboxSeconds: number;
  modelCost: string;
  sandboxCost: string;
  invoicedCost: string;
  cost: string;
}

export interface MonthlyUsage extends Sums {
  month: string;
  currency: string | null;
}

export interface Share extends Sums {
  key: string | null;
  name: string | null;
}

export interface LedgerRow extends Omit<CallRecord, 'purpose'> {
  purpose: string;
  at: Date;
  day: string;
  bot: string | null;
  memberId: string;
  memberName: string;
  turnId: string | null;
  sandboxMs: number | null;
  price: Record<string, string>;
  invoiceMonth: string | null;
}

const SUMS = `(count(*) filter (where sandbox_ms is null))::float8 as calls,
  (count(*) filter (where sandbox_ms is null and estimated))::float8 as "estimatedCalls",
  coalesce(sum(input_tokens + cache_read_tokens + cache_write_tokens), 0)::float8 as "inputTokens",
  coalesce(sum(cache_read_tokens), 0)::float8 as "cacheReadTokens",
  coalesce(sum(cache_write_tokens), 0)::float8 as "cacheWriteTokens",
  coalesce(sum(output_tokens), 0)::float8 as "outputTokens",
  coalesce(sum(sandbox_ms), 0)::float8 / 1000 as "sandboxSeconds",
  coalesce(sum(cost) filter (where sandbox_ms is null), 0) as "modelCost",
  coalesce(sum(cost) filter (where sandbox_ms is not null), 0) as "sandboxCost",
  coalesce(sum(cost) filter (where invoice_month is not null), 0) as "invoicedCost",
  coalesce(sum(cost), 0) as cost`;

const IN_MONTH = `day >= ($1 || '-01')::date and day < (($1 || '-01')::date + interval '1 month')::date`;

const TOKENS = `json_build_object('input', input_tokens, 'cacheRead', cache_read_tokens, 'cacheWrite', cache_write_tokens,
  'output', output_tokens) as tokens`;

/** What rows are grouped by, and how a group is named. A chat identity that has been linked counts for its member. */
const GROUPINGS = {
  day: ['day::text', 'key'],
  bot: [
    'bot_id::text',
    `(select settings->>'name' from bot_revision where bot_id = key::uuid order by revision desc limit 1)`,
  ],
  member: [
    '(select coalesce(merged_into, id)::text from member where id = member_id)',
    '(select name from member where id = key::uuid)',
  ],
  model: [`nullif(model, '')`, 'key'],
  purpose: ['purpose', 'key'],
} as const;
export type Grouping = keyof typeof GROUPINGS;

function formatted<Row extends Sums>(row: Row): Row {
  return {
    ...row,
    modelCost: formatStored(row.modelCost),
    sandboxCost: formatStored(row.sandboxCost),
    invoicedCost: formatStored(row.invoicedCost),
    cost: formatStored(row.cost),
  };
}

export const currentMonth = async (tx: TenantTx): Promise<string> => thisMonth((await currentTenant(tx)).timeZone);

export async function usageIn(tx: TenantTx, month: string): Promise<MonthlyUsage> {
  const sql = `select ${SUMS}, $1 as month, (select currency from account) from usage_entry where ${IN_MONTH}`;
  const [usage] = await tx.rows<MonthlyUsage>(sql, [month]);
  if (!usage) throw new Error('An aggregate returned no row.');
  return formatted(usage);
}

/** Days in their order, and all else with the dearest first. */
export async function sharesIn(tx: TenantTx, month: string, by: Grouping): Promise<Share[]> {
  const [key, name] = GROUPINGS[by];
  const rows = await tx.rows<Share>(
    `select *, ${name} as name from (select ${key} as key, ${SUMS} from usage_entry where ${IN_MONTH} group by 1) as shares
     order by ${by === 'day' ? '' : 'cost desc,'} key`,
    [month],
  );
  return rows.map(formatted);
}

/** The rows of a month's days, or else those on its invoice. */
export async function readLedger(
  tx: TenantTx,
  { month, invoiced, after, limit }: PageRequest & { month: string; invoiced: boolean },
): Promise<Page<LedgerRow>> {
  const rows = await tx.rows<LedgerRow>(
    `select id, at, day::text, purpose, model, ${TOKENS}, sandbox_ms::float8 as "sandboxMs", price, cost, estimated,
       invoice_month as "invoiceMonth", turn_id as "turnId", member_id as "memberId",
       (select slug from bot where id = bot_id) as bot, (select name from member where id = member_id) as "memberName"
     from usage_entry where ${invoiced ? 'invoice_month = $1' : IN_MONTH} and id > coalesce($2::uuid, '00000000-0000-0000-0000-000000000000')
     order by id limit $3`,
    [month, after, limit + 1],
  );
  return pageOf(
    rows.map((row) => ({ ...row, cost: formatStored(row.cost) })),
    limit,
  );
}

export async function callsOfTurn(tx: TenantTx, turnId: string): Promise<CallRecord[]> {
  const rows = await tx.rows<CallRecord>(
    `select id, purpose, model, cost, estimated, ${TOKENS} from usage_entry where turn_id = $1 and sandbox_ms is null order by id`,
    [turnId],
  );
  return rows.map((row) => ({ ...row, cost: formatStored(row.cost) }));
}

export async function costsOfTurns(tx: TenantTx, turnIds: string[]): Promise<Map<string, string>> {
  const sql = 'select turn_id as id, sum(cost) as cost from usage_entry where turn_id = any($1) group by turn_id';
  const rows = await tx.rows<{ id: string; cost: string }>(sql, [turnIds]);
  return new Map(rows.map(({ id, cost }) => [id, formatStored(cost)]));
}

export async function costOfCharges(tx: TenantTx, ids: string[]): Promise<string> {
  const [total] = await tx.rows<{ cost: string | null }>(
    'select sum(cost) as cost from usage_entry where id = any($1)',
    [ids],
  );
  return formatStored(total?.cost ?? '0');
}
