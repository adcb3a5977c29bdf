import { Body, Controller, Delete, Get, Patch, Post, Put, Query, Res } from '@nestjs/common';
import type { Response } from 'express';
import { z } from 'zod';
import { Amount } from '#libs/billing';
import { Actor } from '#libs/identity';
import { Edit, ProposalStatus, Reflections, Sharing, Trial } from '#libs/reflection';
import { CurrentActor, Needs } from '../http/access.js';
import { Answers } from '../http/openapi.js';
import { IdOf, listOf, PageQuery, ProblemView, SlugOf, timestamp } from '../http/shapes.js';
import { patienceOf, waitQuery } from '../http/waiting.js';

const WaitQuery = waitQuery('it has ended');
const goesLive = z.boolean().describe('A proposal that wins, and changes only words or the model, needs no maintainer');
const RuleChanges = z
  .strictObject({ readsGroups: z.boolean().describe('What is said in any group from now on may be read'), goesLive })
  .partial();
const RuleView = z.object({ readsGroupsSince: timestamp.nullable(), goesLive });

const everyDays = z.int().min(1).max(365).nullable().describe('Null reflects only on request');
const NewPlan = z
  .strictObject({
    monthly: Amount.describe('Its own budget, which holds beside the others'),
    everyDays: everyDays.default(null),
  })
  .meta({ examples: [{ monthly: '20', everyDays: 7 }] });
const ReflectionView = z.object({
  id: z.uuid(),
  status: z.enum(['queued', 'running', 'done', 'failed']),
  turnsRead: z.int().describe('How many turns that went badly it has read'),
  error: ProblemView.nullable(),
  createdAt: timestamp,
});
const StandingView = z.object({
  plan: z.object({ monthly: z.string(), everyDays, dueAt: timestamp.nullable() }).nullable(),
  spent: z.string().describe('This month'),
  last: ReflectionView.nullable(),
});
const ProposalView = z
  .object({
    id: z.uuid(),
    title: z.string(),
    why: z.string(),
    status: ProposalStatus,
    reason: z.string().nullable().describe("The gate's code or, where it was refused, a sentence"),
    revision: z.int().describe('The one that it changes'),
    isOutdated: z.boolean(),
    turnIds: z.array(z.uuid()).describe('The turns that it cites'),
    edit: Edit,
    diff: z.string().describe('Of the files that it changes'),
    trials: z.array(Trial),
    decidedBy: z.uuid().nullable(),
    liveRevision: z.int().nullable(),
    createdAt: timestamp,
  })
  .meta({ id: 'Proposal' });
const Decision = z
  .strictObject({ decision: z.enum(['accept', 'decline']) })
  .meta({ examples: [{ decision: 'decline' }] });
const RecordView = z
  .object({
    revision: z.int(),
    turns: z.int(),
    failed: z.int(),
    stopped: z.int(),
    withChanges: z.int().describe('The turns that changed files'),
    undone: z.int(),
    thumbsUp: z.int(),
    thumbsDown: z.int(),
    costPerTurn: z.string(),
  })
  .meta({ id: 'TrackRecord' });
const SharingView = z.object({
  state: z
    .enum(['unused', 'room', 'shared', 'private'])
    .describe('`unused` where the bot does not reflect, and `room` where no sharing is needed'),
});
const NewSharing = z.strictObject({ isShared: z.boolean() }).meta({ examples: [{ isShared: true }] });

@Controller()
export class ReflectionsController {
  constructor(
    private readonly reflections: Reflections,
    private readonly sharing: Sharing,
  ) {}

  @Get('company/reflection')
  @Needs('read', 'Company')
  @Answers("What the company allows its bots' reflections", 200, RuleView)
  rule(@CurrentActor() actor: Actor): ReturnType<Reflections['rule']> {
    return this.reflections.rule(actor);
  }

  @Patch('company/reflection')
  @Needs('update', 'Company')
  @Answers('Change that', 200, RuleView)
  setRule(
    @CurrentActor() actor: Actor,
    @Body({ schema: RuleChanges }) changes: z.infer<typeof RuleChanges>,
  ): ReturnType<Reflections['rule']> {
    return this.reflections.rule(actor, changes);
  }

  @Get('bots/:bot/reflection')
  @Needs('update', 'Bot')
  @Answers("A bot's budget and schedule for reflection, and its last one", 200, StandingView)
  standing(@CurrentActor() actor: Actor, @SlugOf('bot') bot: string): ReturnType<Reflections['standing']> {
    return this.reflections.standing(actor, bot);
  }

  @Put('bots/:bot/reflection')
  @Needs('administer', 'Bot')
  @Answers('Let a bot reflect', 200, StandingView)
  setPlan(
    @CurrentActor() actor: Actor,
    @SlugOf('bot') bot: string,
    @Body({ schema: NewPlan }) plan: z.infer<typeof NewPlan>,
  ): ReturnType<Reflections['standing']> {
    return this.reflections.standing(actor, bot, plan);
  }

  @Delete('bots/:bot/reflection')
  @Needs('administer', 'Bot')
  @Answers('End that. Its proposals stay.', 204)
  async removePlan(@CurrentActor() actor: Actor, @SlugOf('bot') bot: string): Promise<void> {
    await this.reflections.standing(actor, bot, null);
  }

  @Post('bots/:bot/reflections')
  @Needs('update', 'Bot')
  @Answers('Have a bot reflect now', 202, ReflectionView)
  ask(@CurrentActor() actor: Actor, @SlugOf('bot') bot: string): ReturnType<Reflections['ask']> {
    return this.reflections.ask(actor, bot);
  }

  @Get('reflections/:id')
  @Needs('update', 'Bot')
  @Answers('A reflection, with its proposals so far', 200, ReflectionView.extend({ proposals: z.array(ProposalView) }))
  get(
    @CurrentActor() actor: Actor,
    @IdOf('reflection') id: string,
    @Query({ schema: WaitQuery }) { wait }: z.infer<typeof WaitQuery>,
    @Res({ passthrough: true }) response: Response,
  ): ReturnType<Reflections['get']> {
    return this.reflections.get(actor, id, patienceOf(response, wait));
  }

  @Get('bots/:bot/proposals')
  @Needs('update', 'Bot')
  @Answers("List a bot's proposals, newest first", 200, listOf(ProposalView))
  proposals(
    @CurrentActor() actor: Actor,
    @SlugOf('bot') bot: string,
    @Query({ schema: PageQuery }) page: PageQuery,
  ): ReturnType<Reflections['proposals']> {
    return this.reflections.proposals(actor, bot, page);
  }

  @Post('proposals/:id')
  @Needs('update', 'Bot')
  @Answers('Put a proposal live, as a new revision, or decline it', 200, ProposalView)
  decide(
    @CurrentActor() actor: Actor,
    @IdOf('proposal') id: string,
    @Body({ schema: Decision }) { decision }: z.infer<typeof Decision>,
  ): ReturnType<Reflections['decide']> {
    return this.reflections.decide(actor, id, decision);
  }

  @Get('bots/:bot/track-records')
  @Needs('update', 'Bot')
  @Answers("How each revision's turns have gone", 200, listOf(RecordView))
  async records(@CurrentActor() actor: Actor, @SlugOf('bot') bot: string): Promise<object> {
    return { items: await this.reflections.trackRecords(actor, bot), next: null };
  }

  @Get('turns/:id/sharing')
  @Needs('read', 'Conversation')
  @Answers('Whether a reflection may read a turn', 200, SharingView)
  async state(@CurrentActor() actor: Actor, @IdOf('turn') id: string): Promise<z.infer<typeof SharingView>> {
    return { state: await this.sharing.state(actor, id) };
  }

  @Put('turns/:id/sharing')
  @Needs('read', 'Conversation')
  @Answers('Let reflections read a turn of your own, or take that back', 200, SharingView)
  async share(
    @CurrentActor() actor: Actor,
    @IdOf('turn') id: string,
    @Body({ schema: NewSharing }) { isShared }: z.infer<typeof NewSharing>,
  ): Promise<z.infer<typeof SharingView>> {
    return { state: await this.sharing.set(actor, id, isShared) };
  }
}
