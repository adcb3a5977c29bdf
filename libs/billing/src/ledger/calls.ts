import type { TenantTx } from '#libs/tenancy';
import type { BudgetExceeded } from '../budgets/limits.js';
import { costOf, dearestCostOf, NO_TOKENS, type Price, type Tokens } from '../prices.js';
import { append, type Charge, type Hold, reserve } from './ledger.js';

/** Who a call is for. */
export interface Payer extends Pick<Charge, 'botId' | 'memberId' | 'turnId' | 'ownBudget' | 'pots'> {
  purpose: 'turn' | 'review' | 'judge' | 'summary' | 'replay' | 'reflection' | 'trial';
}

export interface BilledCall extends Payer {
  id: string;
  /** Null where it is not one of the tenant's saved providers. */
  providerId: string | null;
  model: string;
  price: Price;
  /** Set where the model is the operator's, and so is invoiced: what the operator pays for it. */
  operatorPrice?: Price | undefined;
  /** What is charged if the call's worker dies before it can settle. */
  estimatedInput: number;
}

export function reserveCall(
  tx: TenantTx,
  call: BilledCall,
  atMost: Pick<Tokens, 'input' | 'output'>,
  hold: Required<Omit<Hold, 'amount'>>,
): Promise<BudgetExceeded | undefined> {
  return reserve(tx, call, { ...hold, amount: dearestCostOf(atMost, call.price) });
}

export async function renewCall(tx: TenantTx, id: string, forMs: number): Promise<void> {
  await tx.rows(`update reservation set held_until = now() + $2 * interval '1 millisecond' where id = $1`, [id, forMs]);
}

export function settleCall(tx: TenantTx, call: BilledCall, tokens: Tokens, estimated: boolean): Promise<void> {
  const { providerId, model, price, operatorPrice } = call;
  return append(tx, call, {
    providerId,
    model,
    tokens,
    estimated,
    cost: costOf(tokens, price),
    isInvoiced: operatorPrice !== undefined,
    operatorCost: operatorPrice && costOf(tokens, operatorPrice),
  });
}

/** They are locked before any is settled, as the sweep may be after the same ones. */
const OPEN_CALLS = `select call from reservation where held_until is not null`;

export async function settleAbandonedCalls(tx: TenantTx, turnId: string, purposes?: Payer['purpose'][]): Promise<void> {
  const sql = `${OPEN_CALLS} and turn_id = $1 and coalesce(call->>'purpose' = any($2), true) for update skip locked`;
  await settleByEstimate(tx, await tx.rows(sql, [turnId, purposes]));
}

/** Those that nobody has renewed, or else all. */
export async function settleLapsedCalls(tx: TenantTx, { all = false } = {}): Promise<void> {
  await settleByEstimate(
    tx,
    await tx.rows(`${OPEN_CALLS} and ($1 or held_until < now()) for update skip locked`, [all]),
  );
}

async function settleByEstimate(tx: TenantTx, reservations: { call: BilledCall }[]): Promise<void> {
  for (const { call } of reservations) await settleCall(tx, call, { ...NO_TOKENS, input: call.estimatedInput }, true);
}
