import type { TenantTx } from '#libs/tenancy';
import { type Money, parseMoney } from '../money.js';

/** A sum that several turns share, over any number of months. It holds beside all budgets. */
export interface Pot {
  id: string;
  scope: 'chain' | 'goal';
  amount: string;
}

export async function spentFrom(tx: TenantTx, potIds: string[]): Promise<Map<string, Money>> {
  const sql = 'select subject_id as id, sum(amount) as spent from spending where subject_id = any($1) group by 1';
  const rows = await tx.rows<{ id: string; spent: string }>(sql, [potIds]);
  return new Map(rows.map(({ id, spent }) => [id, BigInt(spent)]));
}

/** The first that has no room for `amount`. It holds locks until the commit, so that no other call counts on the same money. */
export async function shortPot(tx: TenantTx, pots: Pot[], amount: Money): Promise<Pot | undefined> {
  for (const pot of pots) {
    const [, [used]] = await Promise.all([
      tx.rows(`select pg_advisory_xact_lock(hashtextextended('pot ' || $1, 0))`, [pot.id]),
      tx.rows<{ amount: string }>(
        `select (select coalesce(sum(amount), 0) from spending where subject_id = $1)
           + (select coalesce(sum(amount), 0) from reservation where call->'pots' @> $2) as amount`,
        [pot.id, JSON.stringify([{ id: pot.id }])],
      ),
    ]);
    if (BigInt(used?.amount ?? 0) + amount > parseMoney(pot.amount)) return pot;
  }
  return undefined;
}
