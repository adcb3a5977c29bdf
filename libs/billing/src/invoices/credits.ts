import { v7 as newId } from 'uuid';
import { Refusal } from '#libs/foundation';
import type { TenantTx } from '#libs/tenancy';
import { formatMoney, formatStored } from '../money.js';
import { requireAccount } from '../plans/account.js';
import { inWholeCoins } from '../plans/plan.js';

export interface Credit {
  id: string;
  reason: string;
  amount: string;
  /** What no invoice has used yet. */
  left: string;
  createdAt: Date;
}

/** Oldest first. */
export async function creditsOf(tx: TenantTx): Promise<Credit[]> {
  const rows = await tx.rows<Credit>(
    `select id, reason, amount, created_at as "createdAt", (amount + coalesce((
       select sum((line->>'amount')::numeric) * 1e12 from invoice, jsonb_array_elements(lines) as line
       where line->>'creditId' = credit.id::text), 0))::numeric(38) as "left"
     from credit order by id`,
  );
  return rows.map((row) => ({ ...row, amount: formatStored(row.amount), left: formatStored(row.left) }));
}

export async function grantCredit(
  tx: TenantTx,
  { amount: decimal, reason }: Pick<Credit, 'amount' | 'reason'>,
): Promise<Credit> {
  const amount = inWholeCoins('amount', decimal, (await requireAccount(tx)).currency);
  if (amount === 0n) throw new Refusal('invalid', 'invalid_input', 'amount: must be more than nothing');
  const credit = { id: newId(), reason, amount: formatMoney(amount), left: formatMoney(amount), createdAt: new Date() };
  await tx.rows('insert into credit (id, amount, reason, created_at) values ($1, $2, $3, $4)', [
    credit.id,
    amount.toString(),
    reason,
    credit.createdAt,
  ]);
  return credit;
}
