import type { TenantTx } from '#libs/tenancy';
import { formatMoney, formatStored, type Money, parseMoney } from '../money.js';
import { costOf, NO_TOKENS, type Price } from '../prices.js';
import type { BudgetScope } from './limits.js';

/** A turn of a few steps, with no help from a cache. */
const USUAL_TURN = { ...NO_TOKENS, input: 50_000, output: 2000 };
const PROPOSED_TURNS = 1000n;

/** Decimal strings. Null is no limit of its own. */
export interface Budget {
  monthly: string | null;
  perTurn: string | null;
  perMember: string | null;
}

/** A monthly budget, and how much of it is gone. */
export interface Standing extends Budget {
  scope: Exclude<BudgetScope, 'turn'>;
  id: string;
  name: string;
  slug: string | null;
  /** The monthly budget that holds, which for a member may be the company's rule for each. */
  limit: string | null;
  spent: string;
  state: 'within' | 'near' | 'reached';
}

const stored = (decimal: string | null | undefined): string | null => (decimal ? parseMoney(decimal).toString() : null);
const shown = (digits: string | null): string | null => digits && formatStored(digits);

/** The subject is the tenant, a bot or a member. What is left out stays as it is. */
export async function setBudget(tx: TenantTx, subjectId: string, changes: Partial<Budget>): Promise<void> {
  await tx.rows(
    `insert into budget as b (subject_id, monthly, per_turn, per_member) values ($1, $2, $3, $4)
     on conflict (tenant_id, subject_id) do update set monthly = case when 'monthly' = any($5) then $2 else b.monthly end,
       per_turn = case when 'perTurn' = any($5) then $3 else b.per_turn end,
       per_member = case when 'perMember' = any($5) then $4 else b.per_member end`,
    [subjectId, stored(changes.monthly), stored(changes.perTurn), stored(changes.perMember), Object.keys(changes)],
  );
}

/** The company first, then its bots, then the members that have a budget or have spent something. `only` picks among them. */
export async function standingsIn(tx: TenantTx, month: string, only?: string[]): Promise<Standing[]> {
  const rows = await tx.rows<Standing>(
    `with subjects (rank, scope, id, slug, name) as (
       select 1, 'company', id, slug, name from tenant
       union all select 2, 'bot', id, slug, (select settings->>'name' from bot_revision where bot_id = id and revision = bot.revision) from bot
       union all select 3, 'member', id, null, name from member where merged_into is null
     ), spent as (
       select coalesce((select merged_into from member where id = subject_id), subject_id) as id, sum(amount) as spent
       from spending where month = $1 group by 1
     ), standings as (
       select subjects.*, monthly, per_turn as "perTurn", per_member as "perMember", coalesce(spent, 0) as spent,
         coalesce(monthly, (select per_member from budget where subject_id = current_tenant() and scope = 'member')) as "limit"
       from subjects left join budget on subject_id = subjects.id left join spent using (id)
       where coalesce(id = any($2), scope <> 'member' or monthly is not null or spent > 0)
     )
     select *, case
       when spent >= "limit" or exists (select from budget_warning
         where month = $1 and subject_id = id and budget = "limit" and level = 'reached') then 'reached'
       when spent * 5 >= "limit" * 4 then 'near' else 'within' end as state
     from standings order by rank, spent desc, name`,
    [month, only],
  );
  return rows.map((row) => ({
    ...row,
    monthly: shown(row.monthly),
    perTurn: shown(row.perTurn),
    perMember: shown(row.perMember),
    limit: shown(row.limit),
    spent: formatStored(row.spent),
  }));
}

/** About a thousand turns of the dearest model, rounded up to one digit. Null where nothing has a price. */
export function proposeBudget(prices: Price[]): string | null {
  const costs = prices.map((price) => costOf(USUAL_TURN, price) * PROPOSED_TURNS);
  const dearest = costs.reduce((most: Money, cost) => (cost > most ? cost : most), 0n);
  if (dearest === 0n) return null;
  const step = 10n ** BigInt(dearest.toString().length - 1);
  return formatMoney(((dearest + step - 1n) / step) * step);
}
