import { Body, Controller, Get, Patch, Query, type StreamableFile } from '@nestjs/common';
import { z } from 'zod';
import {
  type Invoice,
  invoiceById,
  invoiceCsv,
  InvoiceLine,
  listInvoices,
  setBillTo,
  type Statement,
  statementOf,
} from '#libs/billing';
import { type Page, storableText } from '#libs/foundation';
import { Actor } from '#libs/identity';
import { TenantDb } from '#libs/tenancy';
import { CurrentActor, Needs } from '../http/access.js';
import { csvDownload, GivesCsv } from '../http/csv.js';
import { Answers } from '../http/openapi.js';
import { IdOf, listOf, PageQuery, timestamp } from '../http/shapes.js';
import { PlanView } from './plans.controller.js';

export const PostalAddress = z.string().trim().max(1000).overwrite(storableText);

const DraftView = z.object({
  month: z.string(),
  currency: z.string(),
  lines: z.array(InvoiceLine.meta({ id: 'InvoiceLine' })),
  total: z.string(),
});
export const InvoiceView = DraftView.extend({
  id: z.uuid(),
  number: z.int(),
  timeZone: z.string(),
  company: z.string(),
  billTo: z.string(),
  seller: z.string(),
  issuedAt: timestamp,
}).meta({ id: 'Invoice' });
export const CreditView = z.object({
  id: z.uuid(),
  reason: z.string(),
  amount: z.string(),
  left: z.string().describe('What no invoice has used yet'),
  createdAt: timestamp,
});
export const StatementView = z
  .object({
    plan: PlanView.omit({ isDefault: true }).nullable(),
    billTo: z.string(),
    credits: z.array(CreditView),
    upcoming: DraftView.nullable().describe(
      'The next invoice as it stands. Null for a company that has never had a plan.',
    ),
  })
  .meta({ id: 'Statement' });

const BillingChanges = z
  .strictObject({ billTo: PostalAddress.describe('The address and tax number on invoices from now on') })
  .meta({ examples: [{ billTo: '1 Example Street\nExampleton' }] });

export const downloadInvoice = (invoice: Invoice): StreamableFile =>
  csvDownload(`invoice-${invoice.number}`, invoiceCsv(invoice));

@Controller()
export class InvoicesController {
  constructor(private readonly db: TenantDb) {}

  @Get('billing')
  @Needs('read', 'Usage')
  @Answers("The company's plan, its credits and its next invoice", 200, StatementView)
  statement(@CurrentActor() actor: Actor): Promise<Statement> {
    return this.db.run(actor.tenantId, statementOf);
  }

  @Patch('billing')
  @Needs('update', 'Usage')
  @Answers('Set the address on invoices', 200, StatementView)
  update(
    @CurrentActor() actor: Actor,
    @Body({ schema: BillingChanges }) { billTo }: z.infer<typeof BillingChanges>,
  ): Promise<Statement> {
    return this.db.run(actor.tenantId, (tx) => setBillTo(tx, billTo).then(() => statementOf(tx)));
  }

  @Get('invoices')
  @Needs('read', 'Usage')
  @Answers('List the invoices, newest first', 200, listOf(InvoiceView))
  list(@CurrentActor() actor: Actor, @Query({ schema: PageQuery }) page: PageQuery): Promise<Page<Invoice>> {
    return this.db.run(actor.tenantId, (tx) => listInvoices(tx, page));
  }

  @Get('invoices/:id')
  @Needs('read', 'Usage')
  @Answers('An invoice', 200, InvoiceView)
  get(@CurrentActor() actor: Actor, @IdOf('invoice') id: string): Promise<Invoice> {
    return this.db.run(actor.tenantId, (tx) => invoiceById(tx, id));
  }

  @Get('invoices/:id/csv')
  @Needs('read', 'Usage')
  @GivesCsv()
  @Answers("An invoice's lines as a file", 200)
  async csv(@CurrentActor() actor: Actor, @IdOf('invoice') id: string): Promise<StreamableFile> {
    return downloadInvoice(await this.get(actor, id));
  }
}
