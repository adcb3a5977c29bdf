import { Body, Controller, Get, Patch, Post } from '@nestjs/common';
import { z } from 'zod';
import { Amount, Currency, type Plan, Plans } from '#libs/billing';
import { displayName, type Page, slug } from '#libs/foundation';
import { ForOperator } from '../http/access.js';
import { Answers } from '../http/openapi.js';
import { listOf, SlugOf } from '../http/shapes.js';

const quota = (most: number): z.ZodNullable<z.ZodInt> => z.int().min(1).max(most).nullable();

const Changeable = z.strictObject({
  name: displayName,
  bots: quota(100_000).describe('Null is no limit'),
  concurrentTurns: quota(1000).describe("Null takes the installation's default"),
  storageMb: quota(100_000_000).describe("Null takes the installation's default"),
  isDefault: z.boolean().describe('New companies get it'),
});
const PlanChanges = Changeable.partial();
const NewPlan = PlanChanges.extend({
  slug,
  name: displayName,
  currency: Currency,
  monthlyFee: Amount,
  includedUsage: Amount.default('0').describe("How much of each month's invoiced usage the fee covers"),
  sandboxHour: Amount.default('0').describe('The price of an hour of sandbox time'),
}).meta({
  examples: [{ slug: 'team', name: 'Team', currency: 'USD', monthlyFee: '99', includedUsage: '50', bots: 10 }],
});

export const PlanView = z.object({
  ...Changeable.shape,
  slug: z.string(),
  currency: z.string(),
  monthlyFee: z.string(),
  includedUsage: z.string(),
  sandboxHour: z.string(),
});

@Controller('operator/plans')
@ForOperator()
export class PlansController {
  constructor(private readonly plans: Plans) {}

  @Get()
  @Answers('List the plans', 200, listOf(PlanView))
  async list(): Promise<Page<Plan>> {
    return { items: await this.plans.list(), next: null };
  }

  @Post()
  @Answers('Add a plan. What it charges never changes.', 201, PlanView)
  create(@Body({ schema: NewPlan }) plan: z.infer<typeof NewPlan>): Promise<Plan> {
    return this.plans.create({ bots: null, concurrentTurns: null, storageMb: null, isDefault: false, ...plan });
  }

  @Patch(':plan')
  @Answers("Change a plan's name or quotas", 200, PlanView)
  update(
    @SlugOf('plan') plan: string,
    @Body({ schema: PlanChanges }) changes: z.infer<typeof PlanChanges>,
  ): Promise<Plan> {
    return this.plans.update(plan, changes);
  }
}
