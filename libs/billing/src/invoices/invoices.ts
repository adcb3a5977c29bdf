import { Injectable, Logger } from '@nestjs/common';
import { DataSource } from 'typeorm';
import { v7 as newId } from 'uuid';
import { notFound } from '#libs/foundation';
import { currentTenant, type Tenant, TenantDb, type TenantTx } from '#libs/tenancy';
import { settleLapsedCalls } from '../ledger/calls.js';
import { stillLedger } from '../ledger/ledger.js';
import { settleAbandonedSandboxTime } from '../ledger/sandbox-time.js';
import { monthAfter, thisMonth } from '../months.js';
import { type Account, accountOf, subscribe } from '../plans/account.js';
import { draftOf } from './draft.js';
import { type Invoice, invoiceById } from './invoice.js';

/** No time zone begins a month more than 14 hours before UTC does, and all begin it on a quarter of an hour. */
const NEXT_CHECK = `greatest(($1 || '-01 00:00+14')::timestamptz, date_bin('15 minutes', now(), '2000-01-01 00:00Z') + interval '15 minutes')`;

/** Closes months. */
@Injectable()
export class Invoices {
  private readonly logger = new Logger(Invoices.name);

  constructor(
    private readonly db: TenantDb,
    private readonly source: DataSource,
  ) {}

  async sweep(): Promise<void> {
    for (const tenantId of await this.db.lookUp('tenants_with_month_to_close'))
      await this.db
        .run(tenantId, (tx) => this.closeBefore(tx, ({ timeZone }) => thisMonth(timeZone)))
        .catch((err: unknown) => this.logger.error({ err, tenantId }, 'a month could not be closed'));
  }

  /** For a tenant that is leaving: ends its plan and bills all that is left. It can be done again. */
  async closeAll(tenantId: string): Promise<void> {
    await this.db.run(tenantId, async (tx) => {
      await settleLapsedCalls(tx, { all: true });
      await settleAbandonedSandboxTime(tx);
      await subscribe(tx, null);
    });
    await this.db.run(tenantId, async (tx) => {
      const [last] = await tx.rows<{ month: string | null }>('select max(invoice_month) as month from usage_entry');
      await this.closeBefore(tx, ({ timeZone }) =>
        monthAfter([thisMonth(timeZone), last?.month ?? ''].toSorted().at(-1) ?? ''),
      );
    });
  }

  /** For the operator, of any tenant, gone or not. */
  async find(id: string): Promise<Invoice> {
    const [tenantId] = await this.db.lookUp('tenant_of_invoice', id);
    if (!tenantId) throw notFound('invoice');
    return this.db.run(tenantId, (tx) => invoiceById(tx, id));
  }

  /** Who the invoices are from. */
  async seller(): Promise<string> {
    return (await this.source.query<{ seller: string }[]>('select seller from invoicing'))[0]?.seller ?? '';
  }

  async setSeller(seller: string): Promise<void> {
    await this.source.query('update invoicing set seller = $1', [seller]);
  }

  private async closeBefore(tx: TenantTx, firstOpen: (tenant: Tenant) => string): Promise<void> {
    const [, , account] = await Promise.all([
      stillLedger(tx),
      tx.rows('select from account for no key update'),
      accountOf(tx),
    ]);
    if (!account) return;
    const tenant = await currentTenant(tx);
    let month = account.openMonth;
    for (const end = firstOpen(tenant); month < end; month = monthAfter(month))
      await this.issue(tx, tenant, account, month);
    await tx.rows(`update account set open_month = $2, check_at = ${NEXT_CHECK}`, [monthAfter(month), month]);
  }

  /** A month with nothing to bill gets none. */
  private async issue(tx: TenantTx, tenant: Tenant, { currency, billTo }: Account, month: string): Promise<void> {
    const { lines, total, operatorCost } = await draftOf(tx, month, currency);
    if (lines.length === 0) return;
    await tx.rows(
      `with counted as (update invoicing set last_number = last_number + 1 returning last_number, seller)
       insert into invoice (id, month, currency, time_zone, company, bill_to, lines, total, operator_cost, number, seller)
       select $1, $2, $3, $4, $5, $6, $7, $8, $9, last_number, seller from counted`,
      [
        newId(),
        month,
        currency,
        tenant.timeZone,
        tenant.name,
        billTo,
        JSON.stringify(lines),
        total,
        operatorCost.toString(),
      ],
    );
  }
}
