import {
  BudgetExceeded,
  type Plan,
  reserveSandboxTime,
  type SandboxTime,
  settleAbandonedCalls,
  settleAbandonedSandboxTime,
  settleSandboxTime,
  today,
} from '#libs/billing';
import type { Config } from '#libs/foundation';
import type { Tenant, TenantTx } from '#libs/tenancy';
import type { Turn } from '../turn.js';

/** Times one attempt's use of its sandbox, from its claim to its outcome. */
export class SandboxMeter {
  private readonly startedAt = performance.now();

  private constructor(private readonly time: SandboxTime) {}

  /** Reserves a turn's whole time limit, so that sandbox time cannot break a budget either. */
  static async start(
    tx: TenantTx,
    { timeZone }: Tenant,
    turn: Turn,
    plan: Plan | null,
    limitMs: number,
  ): Promise<SandboxMeter | BudgetExceeded> {
    const payer = { botId: turn.botId, memberId: turn.requesterId, turnId: turn.id, pots: turn.terms.cause?.pots };
    const time = await reserveSandboxTime(
      tx,
      { ...payer, price: { hour: plan?.sandboxHour ?? '0.00' }, limitMs },
      today(timeZone),
    );
    return time instanceof BudgetExceeded ? time : new SandboxMeter(time);
  }

  stop(tx: TenantTx): Promise<void> {
    return settleSandboxTime(tx, this.time, performance.now() - this.startedAt);
  }
}

/** Before the turn's lease is renewed, which tells when its last worker was still there. */
export async function settleLastAttempt(tx: TenantTx, { id }: Turn, { leaseMs }: Config['turns']): Promise<void> {
  const sql = `select lease_until - $2 * interval '1 millisecond' as "lastSeenAt" from turn where id = $1`;
  const [[lease]] = await Promise.all([
    tx.rows<{ lastSeenAt: Date | null }>(sql, [id, leaseMs]),
    settleAbandonedCalls(tx, id),
  ]);
  await settleAbandonedSandboxTime(tx, { id, lastSeenAt: lease?.lastSeenAt ?? new Date(0) });
}
