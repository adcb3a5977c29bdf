import { Body, Controller, Delete, Get, Patch, Post, Query } from '@nestjs/common';
import { z } from 'zod';
import { displayName, type Page, slug } from '#libs/foundation';
import { Actor } from '#libs/identity';
import { type Group, Groups, GroupTalk, Limit, Tasks, TeamLimits } from '#libs/teamwork';
import { TurnStatus } from '#libs/turns';
import { CurrentActor, Needs } from '../http/access.js';
import { Answers } from '../http/openapi.js';
import { callersKey, IdOf, listOf, PageQuery, timestamp } from '../http/shapes.js';
import { MessageView } from './messages.controller.js';

const TaskTree = z
  .object({
    id: z.uuid(),
    isStopped: z.boolean(),
    reached: Limit.nullable().describe('The limit that it has run into'),
    createdAt: timestamp,
    cost: z.string(),
    tasks: z.array(
      z.object({
        turnId: z.uuid(),
        parentId: z.uuid().nullable().describe('The turn that it follows from'),
        depth: z.int(),
        cause: z.enum(['person', 'delegation', 'result', 'round', 'schedule', 'webhook', 'goal']),
        bot: z.string(),
        botName: z.string(),
        request: z.string().describe('Its beginning'),
        status: TurnStatus,
        cost: z.string(),
      }),
    ),
  })
  .meta({ id: 'TaskTree' });
const LimitChanges = TeamLimits.partial();

const NewGroup = z
  .strictObject({ name: displayName, bots: z.array(slug).min(2).max(10) })
  .meta({ examples: [{ name: 'Purchasing', bots: ['analyst', 'buyer'] }] });
const GroupView = z
  .object({ id: z.uuid(), name: z.string(), bots: z.array(z.object({ slug: z.string(), name: z.string() })) })
  .meta({ id: 'Group' });
const GroupMessage = z
  .strictObject({
    text: z
      .string()
      .regex(/\S/, 'must not be empty')
      .describe('The bots that it names after an "@" answer, or else all in turn'),
    id: callersKey.optional().describe('Your own key for the message'),
    language: z.enum(['en', 'zh']).optional(),
    timeZone: z.string().max(64).optional(),
  })
  .meta({ examples: [{ text: 'What should we order?' }] });
const GroupReceipt = z.object({
  turnIds: z.array(z.uuid()),
  replies: z.array(z.string()).describe("Workmate's own answers, as to a command"),
});
const GroupTranscript = z.object({
  items: z.array(MessageView),
  next: z.string().nullable(),
  busy: z.array(z.object({ turnId: z.uuid(), bot: z.string(), status: TurnStatus })),
});

const viewOf = ({ bots, ...group }: Group): z.infer<typeof GroupView> => ({
  ...group,
  bots: bots.map((bot) => ({ slug: bot.slug, name: bot.settings.name })),
});

@Controller()
export class TeamController {
  constructor(
    private readonly tasks: Tasks,
    private readonly groups: Groups,
    private readonly talk: GroupTalk,
  ) {}

  @Get('tasks')
  @Needs('use', 'Bot')
  @Answers('List what bots have handed to each other, as trees, newest first', 200, listOf(TaskTree))
  listTasks(@CurrentActor() actor: Actor, @Query({ schema: PageQuery }) page: PageQuery): ReturnType<Tasks['list']> {
    return this.tasks.list(actor, page);
  }

  @Get('company/team-limits')
  @Needs('read', 'Company')
  @Answers('How far bots may go among themselves', 200, TeamLimits)
  limits(@CurrentActor() actor: Actor): Promise<TeamLimits> {
    return this.tasks.limits(actor);
  }

  @Patch('company/team-limits')
  @Needs('update', 'Company')
  @Answers('Change how far bots may go among themselves', 200, TeamLimits)
  changeLimits(
    @CurrentActor() actor: Actor,
    @Body({ schema: LimitChanges }) changes: z.infer<typeof LimitChanges>,
  ): Promise<TeamLimits> {
    return this.tasks.limits(actor, changes);
  }

  @Post('groups')
  @Needs('update', 'Bot')
  @Answers('Form a group of bots in the web chat', 201, GroupView)
  async form(
    @CurrentActor() actor: Actor,
    @Body({ schema: NewGroup }) { name, bots }: z.infer<typeof NewGroup>,
  ): Promise<object> {
    return viewOf(await this.groups.form(actor, name, bots));
  }

  @Get('groups')
  @Needs('use', 'Bot')
  @Answers('List the groups of which you may use every bot', 200, listOf(GroupView))
  async listGroups(@CurrentActor() actor: Actor): Promise<Page<object>> {
    return { items: (await this.groups.list(actor)).map(viewOf), next: null };
  }

  @Delete('groups/:id')
  @Needs('update', 'Bot')
  @Answers('Dissolve a group', 204)
  dissolve(@CurrentActor() actor: Actor, @IdOf('group') id: string): Promise<void> {
    return this.groups.dissolve(actor, id);
  }

  @Post('groups/:id/messages')
  @Needs('use', 'Bot')
  @Answers('Say something in a group', 202, GroupReceipt)
  say(
    @CurrentActor() actor: Actor,
    @IdOf('group') id: string,
    @Body({ schema: GroupMessage }) message: z.infer<typeof GroupMessage>,
  ): ReturnType<GroupTalk['say']> {
    return this.talk.say(actor, id, message);
  }

  @Get('groups/:id/messages')
  @Needs('use', 'Bot')
  @Answers('What was said in a group, newest first, and who is at work', 200, GroupTranscript)
  transcript(
    @CurrentActor() actor: Actor,
    @IdOf('group') id: string,
    @Query({ schema: PageQuery }) page: PageQuery,
  ): ReturnType<GroupTalk['transcript']> {
    return this.talk.transcript(actor, id, page);
  }
}
