import type { TenantTx } from '#libs/tenancy';
import { BudgetExceeded, LIMITS, type Shortfall } from '../budgets/limits.js';
import { type Pot, shortPot } from '../budgets/pots.js';
import { fitsReflection } from '../budgets/reflection.js';
import { formatMoney, type Money } from '../money.js';
import { NO_TOKENS, type Tokens } from '../prices.js';

export interface Charge {
  id: string;
  purpose: string;
  /** The `trial` of a provider has no bot or turn, and a replay or a reflection no turn. */
  botId: string | null;
  memberId: string;
  turnId: string | null;
  /** For a reflection, its bot's monthly budget for those. It holds beside all others. */
  ownBudget?: string | undefined;
  pots?: Pot[] | undefined;
  /** As it stood when the work began. */
  price: object;
}

export interface Hold {
  amount: Money;
  /** The tenant's own, which the charge will belong to however late it is settled. */
  day: string;
  /** Unless it is renewed, it lapses after this long. Without it, it lasts as long as its turn's lease. */
  forMs?: number;
}

export interface Outlay {
  cost: Money;
  isInvoiced: boolean;
  estimated: boolean;
  providerId?: string | null;
  model?: string;
  tokens?: Tokens;
  sandboxMs?: number;
  operatorCost?: Money | undefined;
}

/** Reservations take turns, or two could count on the same money. Settling needs no lock: it moves a sum in one step. */
const TAKE_TURNS = `select pg_advisory_xact_lock(hashtextextended('budgets of ' || current_tenant(), 0))
  where $1::numeric > 0 and exists (select from budget)`;

const RESERVE = `
  with standing as materialized (
    select limits.*,
      case scope
        when 'turn' then (select coalesce(sum(cost), 0) from usage_entry where turn_id = $4)
        else (select coalesce(sum(amount), 0) from spending s where month = to_char($6::date, 'YYYY-MM')
          and s.subject_id = any(limits.subject_id || array(select id from member where merged_into = limits.subject_id)))
      end as spent,
      (select coalesce(sum(amount), 0) from reservation
        where scope = 'company' or subject_id::text in (call->>'botId', call->>'memberId', call->>'turnId')) as held
    from (${LIMITS}) as limits where $5::numeric > 0
  ), short as (
    select *, spent + $5 <= budget as is_crowded from standing where spent + held + $5 > budget order by is_crowded, rank limit 1
  ), reserved as (
    insert into reservation (id, turn_id, amount, day, call, held_until)
    select $1, $4, $5, $6, $7, now() + $8 * interval '1 millisecond' where not exists (select from short)
  ), warned as (
    insert into budget_warning (month, subject_id, budget, level, scope)
    select to_char($6::date, 'YYYY-MM'), subject_id, budget, 'reached', scope from short where scope <> 'turn' and not is_crowded
    on conflict do nothing
  )
  select scope, is_crowded as "isCrowded", (select currency from account) from short`;

const INVOICES_LOCK = `hashtextextended('invoices of ' || current_tenant(), 0)`;

const APPEND = `
  with released as (
    delete from reservation where id = $1 returning id, day, to_char(day, 'YYYY-MM') as month
  ), appended as (
    insert into usage_entry (id, bot_id, member_id, turn_id, cost, purpose, price, provider_id, model, input_tokens,
      cache_read_tokens, cache_write_tokens, output_tokens, sandbox_ms, estimated, operator_cost, day, invoice_month)
    select id, $2::uuid, $3::uuid, $4::uuid, $5::numeric, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, day,
      case when $17 then greatest(month, (select open_month from account)) end
    from released
  ), spent as (
    insert into spending (month, subject_id, amount)
    select month, subject_id, $5 from released, unnest(array[current_tenant(), $2, $3] || $18::uuid[]) as subject_id
    where subject_id is not null and $5 > 0
    on conflict (tenant_id, month, subject_id) do update set amount = spending.amount + excluded.amount
    returning month, subject_id, amount
  )
  insert into budget_warning (month, subject_id, budget, level, scope)
  select month, subject_id, budget, 'near', scope from spent join (${LIMITS}) as limits using (subject_id)
  where amount * 5 >= budget * 4
  on conflict do nothing`;

/** A refusal is returned and not thrown, since the admins' warning has to be committed. */
export async function reserve(tx: TenantTx, charge: Charge, hold: Hold): Promise<BudgetExceeded | undefined> {
  const { id, botId, memberId, turnId, ownBudget, pots } = charge;
  const needed = formatMoney(hold.amount);
  if (botId && ownBudget && !(await fitsReflection(tx, botId, hold.day, hold.amount, ownBudget)))
    return new BudgetExceeded({ scope: 'reflection', isCrowded: false, needed, currency: null });
  const pot = pots && hold.amount > 0n && (await shortPot(tx, pots, hold.amount));
  if (pot) return new BudgetExceeded({ scope: pot.scope, isCrowded: false, needed, currency: null });
  const amount = hold.amount.toString();
  const [, [short]] = await Promise.all([
    tx.rows(TAKE_TURNS, [amount]),
    tx.rows<Omit<Shortfall, 'needed'>>(RESERVE, [
      id,
      botId,
      memberId,
      turnId,
      amount,
      hold.day,
      JSON.stringify(charge),
      hold.forMs,
    ]),
  ]);
  return short && new BudgetExceeded({ ...short, needed });
}

/** Charges only if it is the one to remove the reservation, so nothing is charged twice. */
export async function append(tx: TenantTx, charge: Charge, outlay: Outlay): Promise<void> {
  const { id, botId, memberId, turnId, purpose, price, pots = [] } = charge;
  const { cost, providerId, model = '', tokens = NO_TOKENS, sandboxMs, estimated, operatorCost, isInvoiced } = outlay;
  const payer = [id, botId, memberId, turnId];
  const what = [cost.toString(), purpose, JSON.stringify(price), providerId, model];
  const counts = [tokens.input, tokens.cacheRead, tokens.cacheWrite, tokens.output, sandboxMs];
  await Promise.all([
    isInvoiced && tx.rows(`select pg_advisory_xact_lock_shared(${INVOICES_LOCK})`),
    tx.rows(APPEND, [
      ...payer,
      ...what,
      ...counts,
      estimated,
      operatorCost?.toString(),
      isInvoiced,
      pots.map((pot) => pot.id),
    ]),
  ]);
}

/** Waits for the charges that are being written, and keeps new ones waiting, so that none joins a month as it closes. */
export async function stillLedger(tx: TenantTx): Promise<void> {
  await tx.rows(`select pg_advisory_xact_lock(${INVOICES_LOCK})`);
}
