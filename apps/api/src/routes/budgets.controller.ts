import { Body, Controller, Get, Put } from '@nestjs/common';
import { z } from 'zod';
import {
  accountOf,
  Amount,
  type Budget,
  currentMonth,
  proposeBudget,
  setBudget,
  type Standing,
  standingsIn,
} from '#libs/billing';
import { allBots } from '#libs/bots';
import { notFound } from '#libs/foundation';
import { Actor, requireMembers } from '#libs/identity';
import { modelsOpenTo } from '#libs/models';
import { TenantDb, type TenantTx } from '#libs/tenancy';
import { CurrentActor, Needs } from '../http/access.js';
import { Answers } from '../http/openapi.js';
import { IdOf, SlugOf } from '../http/shapes.js';

const limit = Amount.nullable();
const MemberBudget = z
  .strictObject({ monthly: limit.describe('Null takes the budget away') })
  .meta({ examples: [{ monthly: '500' }] });
const BotBudget = MemberBudget.extend({ perTurn: limit.optional().describe('Left out, it stays as it is') }).meta({
  examples: [{ monthly: '500' }],
});
const CompanyBudget = BotBudget.extend({
  perMember: limit
    .optional()
    .describe('A month, for each member who has no budget of their own. Left out, it stays as it is.'),
}).meta({ examples: [{ monthly: '2000', perTurn: '50' }] });

const sum = z.string().nullable();
const StandingView = z
  .object({
    id: z.uuid(),
    name: z.string(),
    slug: z.string().nullable(),
    monthly: sum,
    perTurn: sum,
    limit: sum.describe("The monthly budget that holds, which for a member may be the company's `perMember`"),
    spent: z.string(),
    state: z
      .enum(['within', 'near', 'reached'])
      .describe('`near` is from 80%. `reached` means that work has been refused.'),
  })
  .meta({ id: 'Standing' });
const BudgetsView = z.object({
  ...StandingView.shape,
  month: z.string(),
  currency: z.string().nullable(),
  perMember: sum,
  proposed: sum.describe('A monthly budget for about a thousand turns of the dearest model in use'),
  bots: z.array(StandingView),
  members: z.array(StandingView).describe('Those who have a budget of their own, or have spent something'),
});
type BudgetsView = z.infer<typeof BudgetsView>;

async function budgetsOf(tx: TenantTx): Promise<BudgetsView> {
  const month = await currentMonth(tx);
  const [standings, account, bots, models] = await Promise.all([
    standingsIn(tx, month),
    accountOf(tx),
    allBots(tx),
    modelsOpenTo(tx),
  ]);
  const { company: [company] = [], bot = [], member = [] } = Object.groupBy(standings, ({ scope }) => scope);
  if (!company) throw notFound('tenant');
  const inUse = models.filter(({ name }) => bots.some(({ settings }) => settings.model === name));
  const proposed = proposeBudget((inUse.length > 0 ? inUse : models).map(({ price }) => price));
  return { ...company, month, currency: account?.currency ?? null, proposed, bots: bot, members: member };
}

async function change(tx: TenantTx, subjectId: string, budget: Partial<Budget>): Promise<Standing | undefined> {
  await setBudget(tx, subjectId, budget);
  return (await standingsIn(tx, await currentMonth(tx), [subjectId]))[0];
}

@Controller()
export class BudgetsController {
  constructor(private readonly db: TenantDb) {}

  @Get('budget')
  @Needs('read', 'Usage')
  @Answers("The company's budgets, and how much of each is gone", 200, BudgetsView)
  get(@CurrentActor() actor: Actor): Promise<BudgetsView> {
    return this.db.run(actor.tenantId, budgetsOf);
  }

  @Put('budget')
  @Needs('update', 'Usage')
  @Answers("Set the company's budget", 200, BudgetsView)
  set(
    @CurrentActor() actor: Actor,
    @Body({ schema: CompanyBudget }) budget: z.infer<typeof CompanyBudget>,
  ): Promise<BudgetsView> {
    return this.db.run(actor.tenantId, (tx) => setBudget(tx, tx.tenantId, budget).then(() => budgetsOf(tx)));
  }

  @Put('bots/:bot/budget')
  @Needs('update', 'Usage')
  @Answers("Set a bot's budget", 200, StandingView)
  setForBot(
    @CurrentActor() actor: Actor,
    @SlugOf('bot') slug: string,
    @Body({ schema: BotBudget }) budget: z.infer<typeof BotBudget>,
  ): Promise<Standing | undefined> {
    return this.db.run(actor.tenantId, async (tx) => {
      // Whoever reads the bill sees every bot on it, open to them or not.
      const bot = (await allBots(tx)).find((each) => each.slug === slug);
      if (!bot) throw notFound('bot');
      return change(tx, bot.id, budget);
    });
  }

  @Put('members/:id/budget')
  @Needs('update', 'Usage')
  @Answers("Set a member's budget", 200, StandingView)
  setForMember(
    @CurrentActor() actor: Actor,
    @IdOf('member') id: string,
    @Body({ schema: MemberBudget }) budget: z.infer<typeof MemberBudget>,
  ): Promise<Standing> {
    return this.db.run(actor.tenantId, async (tx) => {
      await requireMembers(tx, [id]);
      const standing = await change(tx, id, budget);
      // A chat identity that has been linked spends from its member's budget.
      if (!standing) throw notFound('member');
      return standing;
    });
  }
}
