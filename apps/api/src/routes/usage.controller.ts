import { Controller, Get, Query, type StreamableFile } from '@nestjs/common';
import { z } from 'zod';
import {
  currentMonth,
  ledgerCsv,
  type LedgerRow,
  Month,
  type MonthlyUsage,
  readLedger,
  type Share,
  sharesIn,
  usageIn,
} from '#libs/billing';
import type { Page } from '#libs/foundation';
import { Actor } from '#libs/identity';
import { TenantDb, type TenantTx } from '#libs/tenancy';
import { CurrentActor, Needs } from '../http/access.js';
import { csvDownload, GivesCsv } from '../http/csv.js';
import { Answers } from '../http/openapi.js';
import { listOf, PageQuery, timestamp } from '../http/shapes.js';

const MonthQuery = z.object({
  month: Month.optional().describe("As in 2026-12, in the company's time zone. Without it, this month."),
});
const SharesQuery = MonthQuery.extend({
  by: z.enum(['day', 'bot', 'member', 'model', 'purpose']).meta({ examples: ['day'] }),
});
const LedgerQuery = MonthQuery.extend({
  invoiced: z.stringbool().default(false).describe("The rows on that month's invoice, and not those of its days"),
});
const LedgerPageQuery = LedgerQuery.extend(PageQuery.shape);

const Sums = z.object({
  inputTokens: z.int().describe('Includes those read from and written to a cache'),
  cacheReadTokens: z.int(),
  cacheWriteTokens: z.int(),
  outputTokens: z.int(),
  sandboxSeconds: z.number(),
  modelCost: z.string(),
  sandboxCost: z.string(),
  cost: z.string().describe('Models and sandbox time together'),
  invoicedCost: z
    .string()
    .describe("The part of `cost` that the operator invoices. The rest is on the company's own keys."),
  calls: z.int(),
  estimatedCalls: z.int().describe("Calls that broke off before the provider's count arrived"),
});
const UsageView = Sums.extend({ month: z.string(), currency: z.string().nullable().describe('Null without a plan') });
const ShareView = Sums.extend({ key: z.string().nullable(), name: z.string().nullable() }).meta({ id: 'Share' });

const LedgerRowView = z.object({
  id: z.uuid(),
  at: timestamp,
  day: z.string().describe("The company's own day on which the work began"),
  purpose: z.string(),
  bot: z.string().nullable(),
  memberId: z.uuid(),
  memberName: z.string(),
  turnId: z.uuid().nullable(),
  model: z.string().describe('Empty for sandbox time'),
  tokens: z.object({ input: z.int(), cacheRead: z.int(), cacheWrite: z.int(), output: z.int() }),
  sandboxMs: z.int().nullable(),
  price: z.record(z.string(), z.string()),
  cost: z.string(),
  estimated: z.boolean(),
  invoiceMonth: z.string().nullable().describe('Null where it is not invoiced'),
});

@Controller('usage')
@Needs('read', 'Usage')
export class UsageController {
  constructor(private readonly db: TenantDb) {}

  @Get()
  @Answers("The company's usage in a month", 200, UsageView)
  get(
    @CurrentActor() actor: Actor,
    @Query({ schema: MonthQuery }) query: z.infer<typeof MonthQuery>,
  ): Promise<MonthlyUsage> {
    return this.inMonth(actor, query, usageIn);
  }

  @Get('shares')
  @Answers('The same by day, bot, member, model or purpose', 200, listOf(ShareView))
  async shares(
    @CurrentActor() actor: Actor,
    @Query({ schema: SharesQuery }) query: z.infer<typeof SharesQuery>,
  ): Promise<Page<Share>> {
    return { items: await this.inMonth(actor, query, (tx, month) => sharesIn(tx, month, query.by)), next: null };
  }

  @Get('entries')
  @Answers("The ledger's rows of a month, oldest first", 200, listOf(LedgerRowView))
  entries(
    @CurrentActor() actor: Actor,
    @Query({ schema: LedgerPageQuery }) query: z.infer<typeof LedgerPageQuery>,
  ): Promise<Page<LedgerRow>> {
    return this.inMonth(actor, query, (tx, month) => readLedger(tx, { ...query, month }));
  }

  @Get('csv')
  @GivesCsv()
  @Answers('All of those rows as a file', 200)
  async csv(
    @CurrentActor() actor: Actor,
    @Query({ schema: LedgerQuery }) query: z.infer<typeof LedgerQuery>,
  ): Promise<StreamableFile> {
    const month = query.month ?? (await this.db.run(actor.tenantId, currentMonth));
    return csvDownload(`usage-${month}`, ledgerCsv(this.db, actor.tenantId, { ...query, month }));
  }

  private inMonth<Result>(
    actor: Actor,
    { month }: z.infer<typeof MonthQuery>,
    read: (tx: TenantTx, month: string) => Promise<Result>,
  ): Promise<Result> {
    return this.db.run(actor.tenantId, async (tx) => read(tx, month ?? (await currentMonth(tx))));
  }
}
