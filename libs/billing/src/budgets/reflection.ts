import type { TenantTx } from '#libs/tenancy';
import { type Money, parseMoney } from '../money.js';

/** What a bot's reflections have spent in the month of `day`, and have reserved. */
export async function reflectionSpending(tx: TenantTx, botId: string, day: string): Promise<Money> {
  const [total] = await tx.rows<{ amount: string }>(
    `select (select coalesce(sum(cost), 0) from usage_entry
         where purpose = 'reflection' and bot_id = $1 and day >= date_trunc('month', $2::date))
       + (select coalesce(sum(amount), 0) from reservation
         where call->>'purpose' = 'reflection' and call->>'botId' = $1::text) as amount`,
    [botId, day],
  );
  return BigInt(total?.amount ?? 0);
}

/** It holds a lock until the commit, so that no other call counts on the same money. */
export async function fitsReflection(
  tx: TenantTx,
  botId: string,
  day: string,
  amount: Money,
  monthly: string,
): Promise<boolean> {
  await tx.rows(`select pg_advisory_xact_lock(hashtextextended('reflection of ' || $1, 0))`, [botId]);
  return (await reflectionSpending(tx, botId, day)) + amount <= parseMoney(monthly);
}
