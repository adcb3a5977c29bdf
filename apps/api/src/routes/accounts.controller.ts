import { Body, Controller, Get, Post, Put, Query, type StreamableFile } from '@nestjs/common';
import { z } from 'zod';
import {
  Amount,
  type Credit,
  grantCredit,
  type Invoice,
  Invoices,
  Month,
  Revenue,
  type Statement,
  statementOf,
  subscribe,
  thisMonth,
} from '#libs/billing';
import { displayName, slug } from '#libs/foundation';
import { currentTenant, TenantDb, type TenantTx } from '#libs/tenancy';
import { ForOperator } from '../http/access.js';
import { GivesCsv } from '../http/csv.js';
import { Answers } from '../http/openapi.js';
import { IdOf } from '../http/shapes.js';
import { CreditView, downloadInvoice, InvoiceView, PostalAddress, StatementView } from './invoices.controller.js';

const Subscription = z
  .strictObject({ plan: slug.nullable().describe('From today. Null ends the plan.') })
  .meta({ examples: [{ plan: null }] });
const NewCredit = z
  .strictObject({ amount: Amount, reason: displayName.describe('It stands on the invoice') })
  .meta({ examples: [{ amount: '25.00', reason: 'Outage on 3 March' }] });
const Seller = z
  .strictObject({ seller: PostalAddress.describe('Name, address, tax number and how to pay') })
  .meta({ examples: [{ seller: 'Example Hosting Ltd\n2 Example Road' }] });
type Seller = z.infer<typeof Seller>;

const MonthQuery = z.object({ month: Month.optional().describe('As in 2026-12. Without it, this month in UTC.') });
const Earnings = z.object({
  currency: z.string(),
  revenue: z.string().describe("The invoice's total or, while the month is open, what it would be"),
  cost: z.string().describe("What the operator's models cost the operator"),
  margin: z.string(),
});
const RevenueView = z.object({
  month: z.string(),
  totals: z.array(Earnings),
  companies: z.array(
    Earnings.extend({
      tenantId: z.uuid(),
      company: z.string(),
      invoice: z.object({ id: z.uuid(), number: z.int() }).nullable(),
    }),
  ),
});

@Controller('operator')
@ForOperator()
export class AccountsController {
  constructor(
    private readonly db: TenantDb,
    private readonly invoices: Invoices,
    private readonly revenue: Revenue,
  ) {}

  @Get('tenants/:id/billing')
  @Answers("A tenant's plan, its credits and its next invoice", 200, StatementView)
  statement(@IdOf('tenant') id: string): Promise<Statement> {
    return this.atTenant(id, statementOf);
  }

  @Put('tenants/:id/plan')
  @Answers('Put a tenant on a plan', 200, StatementView)
  subscribe(
    @IdOf('tenant') id: string,
    @Body({ schema: Subscription }) { plan }: z.infer<typeof Subscription>,
  ): Promise<Statement> {
    return this.atTenant(id, (tx) => subscribe(tx, plan).then(() => statementOf(tx)));
  }

  @Post('tenants/:id/credits')
  @Answers('Grant a credit, which comes off the next invoices', 201, CreditView)
  credit(@IdOf('tenant') id: string, @Body({ schema: NewCredit }) credit: z.infer<typeof NewCredit>): Promise<Credit> {
    return this.atTenant(id, (tx) => grantCredit(tx, credit));
  }

  @Get('revenue')
  @Answers("A month's revenue and cost, by company", 200, RevenueView)
  earnings(@Query({ schema: MonthQuery }) { month }: z.infer<typeof MonthQuery>): ReturnType<Revenue['in']> {
    return this.revenue.in(month ?? thisMonth('UTC'));
  }

  @Get('invoices/:id')
  @Answers("Any company's invoice, even after the company is deleted", 200, InvoiceView)
  invoice(@IdOf('invoice') id: string): Promise<Invoice> {
    return this.invoices.find(id);
  }

  @Get('invoices/:id/csv')
  @GivesCsv()
  @Answers('Its lines as a file', 200)
  async csv(@IdOf('invoice') id: string): Promise<StreamableFile> {
    return downloadInvoice(await this.invoices.find(id));
  }

  @Get('seller')
  @Answers('Who the invoices are from', 200, Seller)
  async seller(): Promise<Seller> {
    return { seller: await this.invoices.seller() };
  }

  @Put('seller')
  @Answers('Set who the invoices are from, from now on', 200, Seller)
  async setSeller(@Body({ schema: Seller }) body: Seller): Promise<Seller> {
    await this.invoices.setSeller(body.seller);
    return body;
  }

  private atTenant<Result>(id: string, work: (tx: TenantTx) => Promise<Result>): Promise<Result> {
    return this.db.run(id, (tx) => currentTenant(tx).then(() => work(tx)));
  }
}
