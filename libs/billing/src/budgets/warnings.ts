import type { TenantTx } from '#libs/tenancy';
import { formatStored } from '../money.js';
import { type Standing, standingsIn } from './budgets.js';

export interface BudgetWarning extends Pick<Standing, 'scope' | 'name' | 'spent'> {
  level: 'near' | 'reached';
  budget: string;
  currency: string | null;
}

/** Each is given out once for its month and its budget's size, so raising a budget arms it again. */
export async function takeUnsentWarnings(tx: TenantTx): Promise<BudgetWarning[]> {
  const rows = await tx.rows<Omit<BudgetWarning, 'name' | 'spent'> & { id: string; month: string }>(
    `update budget_warning set is_sent = true where not is_sent
     returning subject_id as id, month, scope, level, budget, (select currency from account)`,
  );
  const warnings: BudgetWarning[] = [];
  for (const { id, month, ...warning } of rows) {
    const [standing] = await standingsIn(tx, month, [id]);
    if (standing)
      warnings.push({ ...warning, budget: formatStored(warning.budget), name: standing.name, spent: standing.spent });
  }
  return warnings;
}
