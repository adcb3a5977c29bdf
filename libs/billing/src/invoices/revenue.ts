import { Injectable } from '@nestjs/common';
import { currentTenant, TenantDb, type TenantTx } from '#libs/tenancy';
import { formatMoney, type Money, parseMoney, sum } from '../money.js';
import { accountOf } from '../plans/account.js';
import { draftOf } from './draft.js';

export interface Earnings {
  currency: string;
  revenue: string;
  /** What the operator's models cost the operator. */
  cost: string;
  margin: string;
}

export interface CompanyEarnings extends Earnings {
  tenantId: string;
  company: string;
  /** Null while the month is open. */
  invoice: { id: string; number: number } | null;
}

function earnings(currency: string, revenue: Money, cost: Money): Earnings {
  return { currency, revenue: formatMoney(revenue), cost: formatMoney(cost), margin: formatMoney(revenue - cost) };
}

async function earningsIn(tx: TenantTx, month: string): Promise<CompanyEarnings[]> {
  const { tenantId } = tx;
  const [[closed], account] = await Promise.all([
    tx.rows<{ id: string; number: number; company: string; currency: string; total: string; cost: string }>(
      'select id, number, company, currency, total, operator_cost as cost from invoice where month = $1',
      [month],
    ),
    accountOf(tx),
  ]);
  if (closed) {
    const { id, number, company, currency, total, cost } = closed;
    return [{ tenantId, company, invoice: { id, number }, ...earnings(currency, parseMoney(total), BigInt(cost)) }];
  }
  if (!account) return [];
  const [{ name }, { total, operatorCost }] = await Promise.all([
    currentTenant(tx),
    draftOf(tx, month, account.currency),
  ]);
  return [{ tenantId, company: name, invoice: null, ...earnings(account.currency, parseMoney(total), operatorCost) }];
}

/** The operator's view of a month. */
@Injectable()
export class Revenue {
  constructor(private readonly db: TenantDb) {}

  /** Currencies are never added to each other. */
  async in(month: string): Promise<{ month: string; totals: Earnings[]; companies: CompanyEarnings[] }> {
    const companies: CompanyEarnings[] = [];
    for (const tenantId of await this.db.lookUp('tenants_billed_in', month))
      companies.push(...(await this.db.run(tenantId, (tx) => earningsIn(tx, month))));
    companies.sort((a, b) => a.currency.localeCompare(b.currency) || Number(b.revenue) - Number(a.revenue));
    const totals = Array.from(
      Map.groupBy(companies, ({ currency }) => currency),
      ([currency, rows]) => {
        const total = (field: 'revenue' | 'cost'): Money => sum(rows.map((row) => parseMoney(row[field])));
        return earnings(currency, total('revenue'), total('cost'));
      },
    );
    return { month, totals, companies };
  }
}
