import { Body, Controller, Get, Patch, Post, Query } from '@nestjs/common';
import { z } from 'zod';
import { mapPage, type Page, storableText } from '#libs/foundation';
import { Actor } from '#libs/identity';
import { Charter, EntryKind, Goals, type GoalStanding, GoalStatus } from '#libs/teamwork';
import { CurrentActor, Needs } from '../http/access.js';
import { Answers } from '../http/openapi.js';
import { IdOf, listOf, PageQuery, timestamp } from '../http/shapes.js';
import { Placed, Placing } from './standing-orders.js';

const { timeZone, mayDo, mustAsk, quietHours } = Charter.shape;
const NewGoal = Charter.extend({
  ...Placing,
  timeZone: timeZone.optional(),
  mayDo: mayDo.default(''),
  mustAsk: mustAsk.default(''),
  quietHours: quietHours.default(null),
}).meta({
  examples: [
    {
      bot: 'analyst',
      outcome: 'Nothing runs out',
      measure: 'Items with under a week of cover',
      deadline: '2027-06-30',
      budget: '50',
      rhythm: '0 9 * * 1-5',
    },
  ],
});
const GoalChanges = Charter.extend({ isPaused: z.boolean() })
  .partial()
  .meta({ examples: [{ isPaused: true }] });
const text = z.string().overwrite(storableText).trim().min(1).max(4000);
const Answer = z.strictObject({ text }).meta({ examples: [{ text: 'Take the cheaper supplier.' }] });
const Closing = z.strictObject({ text: text.optional() });

const EntryView = z
  .object({
    id: z.uuid(),
    kind: EntryKind,
    text: z.string(),
    figure: z.string().nullable().describe('Where the measure stood'),
    turnId: z.uuid().nullable(),
    commit: z.string().nullable().describe('What that turn saved to the workspace'),
    createdAt: timestamp,
  })
  .meta({ id: 'GoalEntry' });
const GoalView = z
  .object({
    ...Placed,
    number: z.int(),
    ...Charter.shape,
    status: GoalStatus,
    dueAt: timestamp.nullable().describe('Of its next check-in'),
    idleCheckIns: z.int().describe('In a row, without progress'),
    spent: z.string(),
    progress: EntryView.nullable().describe('The newest'),
    question: z.string().nullable().describe('That waits for the owner'),
  })
  .meta({ id: 'Goal' });

const viewOf = (goal: GoalStanding): object => ({ ...goal, ...goal.charter });

@Controller('goals')
@Needs('use', 'Bot')
export class GoalsController {
  constructor(private readonly goals: Goals) {}

  @Post()
  @Answers('Make a bot responsible for an outcome, with you as its owner', 201, GoalView)
  async add(@CurrentActor() actor: Actor, @Body({ schema: NewGoal }) fields: z.infer<typeof NewGoal>): Promise<object> {
    return viewOf(await this.goals.add(actor, fields));
  }

  @Get()
  @Answers('List your goals, and those of the bots that you may change', 200, listOf(GoalView))
  async list(@CurrentActor() actor: Actor, @Query({ schema: PageQuery }) page: PageQuery): Promise<Page<object>> {
    return mapPage(await this.goals.list(actor, page), viewOf);
  }

  @Get(':id/record')
  @Answers("A goal's record, newest first", 200, listOf(EntryView))
  record(
    @CurrentActor() actor: Actor,
    @IdOf('goal') id: string,
    @Query({ schema: PageQuery }) page: PageQuery,
  ): ReturnType<Goals['record']> {
    return this.goals.record(actor, id, page);
  }

  @Patch(':id')
  @Answers('Change your goal. A maintainer of its bot can only pause it.', 200, GoalView)
  async change(
    @CurrentActor() actor: Actor,
    @IdOf('goal') id: string,
    @Body({ schema: GoalChanges }) changes: z.infer<typeof GoalChanges>,
  ): Promise<object> {
    return viewOf(await this.goals.change(actor, id, changes));
  }

  @Post(':id/answer')
  @Answers('Answer what the bot has asked about your goal', 200, GoalView)
  async answer(
    @CurrentActor() actor: Actor,
    @IdOf('goal') id: string,
    @Body({ schema: Answer }) answer: z.infer<typeof Answer>,
  ): Promise<object> {
    return viewOf(await this.goals.answer(actor, id, answer.text));
  }

  @Post(':id/close')
  @Answers('Close your goal', 200, GoalView)
  async close(
    @CurrentActor() actor: Actor,
    @IdOf('goal') id: string,
    @Body({ schema: Closing }) closing: z.infer<typeof Closing>,
  ): Promise<object> {
    return viewOf(await this.goals.close(actor, id, closing.text));
  }
}
