import type { TenantTx } from '#libs/tenancy';
import { costOf, formatMoney, NO_TOKENS, type Price, type Tokens } from './prices.js';

/** Who a call is for. The `trial` of a provider has no bot or turn. */
export interface Payer {
  purpose: 'turn' | 'review' | 'judge' | 'summary' | 'trial';
  botId: string | null;
  memberId: string;
  turnId: string | null;
}

export interface BilledCall extends Payer {
  id: string;
  providerId: string | null;
  model: string;
  price: Price;
  /** What is charged if the call's worker dies before it can settle. */
  estimatedInput: number;
}

export interface CallRecord extends Pick<BilledCall, 'id' | 'purpose' | 'model'> {
  tokens: Tokens;
  cost: string;
  estimated: boolean;
}

export interface MonthlyUsage {
  calls: number;
  estimatedCalls: number;
  inputTokens: number;
  cacheReadTokens: number;
  cacheWriteTokens: number;
  outputTokens: number;
  modelCost: string;
  cost: string;
}

export async function reserve(tx: TenantTx, call: BilledCall, atMost: Tokens): Promise<void> {
  await tx.rows('insert into reservation (id, turn_id, call, amount) values ($1, $2, $3, $4)', [
    call.id,
    call.turnId,
    JSON.stringify(call),
    costOf(atMost, call.price).toString(),
  ]);
}

/** Charges only if it is the one to remove the reservation, so a call is charged once. */
export async function settle(tx: TenantTx, call: BilledCall, tokens: Tokens, estimated: boolean): Promise<void> {
  const { id, purpose, botId, memberId, turnId, providerId, model, price } = call;
  const counts = [tokens.input, tokens.cacheRead, tokens.cacheWrite, tokens.output];
  await tx.rows(
    `with released as (delete from reservation where id = $1 returning id)
     insert into usage_entry (id, purpose, bot_id, member_id, turn_id, provider_id, model, price,
       input_tokens, cache_read_tokens, cache_write_tokens, output_tokens, cost, estimated)
     select id, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14 from released`,
    [
      id,
      purpose,
      botId,
      memberId,
      turnId,
      providerId,
      model,
      JSON.stringify(price),
      ...counts,
      costOf(tokens, price).toString(),
      estimated,
    ],
  );
}

export async function settleAbandonedCalls(tx: TenantTx, turnId: string, purposes?: Payer['purpose'][]): Promise<void> {
  const sql = `select call from reservation where turn_id = $1 and coalesce(call->>'purpose' = any($2), true)`;
  await settleByEstimate(tx, await tx.rows(sql, [turnId, purposes]));
}

export async function settleAbandonedTrials(tx: TenantTx): Promise<void> {
  await settleByEstimate(
    tx,
    await tx.rows(`select call from reservation where turn_id is null and created_at < now() - interval '10 minutes'`),
  );
}

async function settleByEstimate(tx: TenantTx, reservations: { call: BilledCall }[]): Promise<void> {
  for (const { call } of reservations) await settle(tx, call, { ...NO_TOKENS, input: call.estimatedInput }, true);
}

export async function callsOfTurn(tx: TenantTx, turnId: string): Promise<CallRecord[]> {
  const rows = await tx.rows<CallRecord>(
    `select id, purpose, model, cost, estimated, json_build_object('input', input_tokens, 'cacheRead', cache_read_tokens,
       'cacheWrite', cache_write_tokens, 'output', output_tokens) as tokens
     from usage_entry where turn_id = $1 order by id`,
    [turnId],
  );
  return rows.map((row) => ({ ...row, cost: formatMoney(BigInt(row.cost)) }));
}

export async function costsOfTurns(tx: TenantTx, turnIds: string[]): Promise<Map<string, string>> {
  const sql = 'select turn_id as id, sum(cost) as cost from usage_entry where turn_id = any($1) group by turn_id';
  const rows = await tx.rows<{ id: string; cost: string }>(sql, [turnIds]);
  return new Map(rows.map(({ id, cost }) => [id, formatMoney(BigInt(cost))]));
}

/** The month is the calendar month in UTC. */
export async function usageThisMonth(tx: TenantTx): Promise<MonthlyUsage> {
  const [sums] = await tx.rows<Omit<MonthlyUsage, 'modelCost'>>(
    `select count(*)::float8 as calls,
       (count(*) filter (where estimated))::float8 as "estimatedCalls",
       coalesce(sum(input_tokens + cache_read_tokens + cache_write_tokens), 0)::float8 as "inputTokens",
       coalesce(sum(cache_read_tokens), 0)::float8 as "cacheReadTokens",
       coalesce(sum(cache_write_tokens), 0)::float8 as "cacheWriteTokens",
       coalesce(sum(output_tokens), 0)::float8 as "outputTokens",
       coalesce(sum(cost), 0) as cost
     from usage_entry where at >= date_trunc('month', now(), 'UTC')`,
  );
  if (!sums) throw new Error('An aggregate returned no row.');
  const cost = formatMoney(BigInt(sums.cost));
  return { ...sums, modelCost: cost, cost };
}
