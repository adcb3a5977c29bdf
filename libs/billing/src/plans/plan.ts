import { Refusal } from '#libs/foundation';
import type { TenantTx } from '#libs/tenancy';
import { coinOf, formatStored, type Money, parseMoney, placesOf } from '../money.js';
import type { Quotas } from './quotas.js';

/** Sums are decimal strings. */
export interface Plan extends Quotas {
  slug: string;
  name: string;
  currency: string;
  monthlyFee: string;
  includedUsage: string;
  sandboxHour: string;
  /** New companies get it. */
  isDefault: boolean;
}

export const PLAN_COLUMNS = `slug, name, currency, monthly_fee as "monthlyFee", included_usage as "includedUsage",
  sandbox_hour as "sandboxHour", bots, concurrent_turns as "concurrentTurns", storage_mb as "storageMb", is_default as "isDefault"`;

export function fromRow(row: Plan): Plan {
  return {
    ...row,
    monthlyFee: formatStored(row.monthlyFee),
    includedUsage: formatStored(row.includedUsage),
    sandboxHour: formatStored(row.sandboxHour),
  };
}

export async function planOf(tx: TenantTx): Promise<Plan | null> {
  const [plan] = await tx.rows<Plan>(`select ${PLAN_COLUMNS} from plan where slug = (select plan from account)`);
  return plan ? fromRow(plan) : null;
}

/** For a sum that goes on an invoice as it is. */
export function inWholeCoins(field: string, decimal: string, currency: string): Money {
  const amount = parseMoney(decimal);
  if (amount % coinOf(currency) === 0n) return amount;
  throw new Refusal('invalid', 'invalid_input', `${field}: ${currency} has ${placesOf(currency)} decimal places.`);
}
