import { v7 as newId } from 'uuid';
import type { TenantTx } from '#libs/tenancy';
import type { BudgetExceeded } from '../budgets/limits.js';
import { type Money, parseMoney } from '../money.js';
import { append, type Charge, reserve } from './ledger.js';

const HOUR_MS = 3_600_000n;

/** One attempt's stay at its desk. */
export interface SandboxTime extends Charge {
  price: { hour: string };
  /** What is reserved, and so the most that is charged. */
  limitMs: number;
}

const costOf = ({ price }: SandboxTime, ms: number): Money => (parseMoney(price.hour) * BigInt(ms)) / HOUR_MS;

export async function reserveSandboxTime(
  tx: TenantTx,
  terms: Omit<SandboxTime, 'id' | 'purpose'> & { purpose?: 'replay' | 'reflection' },
  day: string,
): Promise<SandboxTime | BudgetExceeded> {
  const time = { purpose: 'sandbox', ...terms, id: newId() };
  return (await reserve(tx, time, { amount: costOf(time, time.limitMs), day })) ?? time;
}

export function settleSandboxTime(tx: TenantTx, time: SandboxTime, ms: number, estimated = false): Promise<void> {
  const sandboxMs = Math.min(time.limitMs, Math.max(0, Math.round(ms)));
  const cost = costOf(time, sandboxMs);
  return append(tx, time, { sandboxMs, cost, estimated, isInvoiced: cost > 0n });
}

/** It is charged up to when its worker was last known to live. With no turn named, all of the tenant's is let go. */
export async function settleAbandonedSandboxTime(tx: TenantTx, turn?: { id: string; lastSeenAt: Date }): Promise<void> {
  const rows = await tx.rows<{ time: SandboxTime; since: Date }>(
    'select call as time, created_at as since from reservation where held_until is null and coalesce(turn_id = $1, true)',
    [turn?.id],
  );
  for (const { time, since } of rows)
    await settleSandboxTime(tx, time, (turn?.lastSeenAt ?? since).getTime() - since.getTime(), true);
}
