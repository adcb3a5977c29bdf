import type { TenantTx } from '#libs/tenancy';
import { costOf, formatMoney, NO_TOKENS, type Price, type Tokens } from './prices.js';

/** Who a call is for. */
export interface Payer {
  purpose: 'turn' | 'review' | 'judge' | 'summary';
  botId: string;
  memberId: string;
  turnId: string;
}

export interface BilledCall extends Payer {
  id: string;
  providerId: string;
  model: string;
  price: Price;
  /** What is charged if the call's worker dies before it can settle. */
  estimatedInput: number;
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
  for (const { call } of await tx.rows<{ call: BilledCall }>(sql, [turnId, purposes])) {
    await settle(tx, call, { ...NO_TOKENS, input: call.estimatedInput }, true);
  }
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
