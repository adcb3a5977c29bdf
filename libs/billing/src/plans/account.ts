import { notFound, Refusal } from '#libs/foundation';
import { currentTenant, type TenantTx } from '#libs/tenancy';
import { today } from '../months.js';

/** A tenant has one from its first plan on. */
export interface Account {
  currency: string;
  plan: string | null;
  /** The first month that has no invoice yet. */
  openMonth: string;
  billTo: string;
}

export async function accountOf(tx: TenantTx): Promise<Account | undefined> {
  return (
    await tx.rows<Account>('select currency, plan, open_month as "openMonth", bill_to as "billTo" from account')
  )[0];
}

export async function requireAccount(tx: TenantTx): Promise<Account> {
  const account = await accountOf(tx);
  if (account) return account;
  throw new Refusal('conflict', 'plan_required', 'The company has never had a plan, so it gets no invoices.');
}

export async function setBillTo(tx: TenantTx, billTo: string): Promise<void> {
  await requireAccount(tx);
  await tx.rows('update account set bill_to = $1', [billTo]);
}

/** From today, the whole of it. Null ends the plan. */
export async function subscribe(tx: TenantTx, slug: string | null): Promise<void> {
  const day = today((await currentTenant(tx)).timeZone);
  if (slug !== null) {
    const [plan] = await tx.rows<{ currency: string }>('select currency from plan where slug = $1', [slug]);
    if (!plan) throw notFound('plan');
    await tx.rows('insert into account (currency, open_month) values ($1, $2) on conflict do nothing', [
      plan.currency,
      day.slice(0, 7),
    ]);
    // Until something has been spent or owed in it, a currency is only the default plan's guess.
    await tx.rows(
      `update account set currency = $1 where not exists (select from usage_entry union all select from reservation
         union all select from credit union all select from subscription where since < $2)`,
      [plan.currency, day],
    );
    const { currency } = await requireAccount(tx);
    if (currency !== plan.currency)
      throw new Refusal(
        'conflict',
        'currency_fixed',
        `The company's ledger is in ${currency}, so it cannot move to a plan in ${plan.currency}.`,
      );
  }
  // Days do not run backwards when the company moves to an earlier time zone.
  await tx.rows(
    `with changed as (update account set plan = $2 where plan is distinct from $2 returning plan)
     insert into subscription (since, plan) select greatest($1::date, (select max(since) from subscription)), plan from changed
     on conflict (tenant_id, since) do update set plan = $2`,
    [day, slug],
  );
}

export async function subscribeToDefault(tx: TenantTx): Promise<void> {
  const [plan] = await tx.rows<{ slug: string }>('select slug from plan where is_default');
  if (plan) await subscribe(tx, plan.slug);
}
