import type { TenantTx } from '#libs/tenancy';
import { accountOf } from '../plans/account.js';
import { type Plan, planOf } from '../plans/plan.js';
import { type Credit, creditsOf } from './credits.js';
import { type Draft, draftOf } from './draft.js';

/** Where a tenant stands with the operator. */
export interface Statement {
  plan: Plan | null;
  billTo: string;
  credits: Credit[];
  upcoming: Draft | null;
}

export async function statementOf(tx: TenantTx): Promise<Statement> {
  const [account, plan, credits] = await Promise.all([accountOf(tx), planOf(tx), creditsOf(tx)]);
  const upcoming = account ? await draftOf(tx, account.openMonth, account.currency) : null;
  return { plan, credits, upcoming, billTo: account?.billTo ?? '' };
}
