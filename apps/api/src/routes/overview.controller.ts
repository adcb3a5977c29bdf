import { Controller, Get, Query } from '@nestjs/common';
import { z } from 'zod';
import { TrailAction, type TrailEntry } from '#libs/audit';
import type { Page } from '#libs/foundation';
import { Actor, Members } from '#libs/identity';
import { Overview, TurnStatus } from '#libs/turns';
import { CurrentActor, Needs } from '../http/access.js';
import { Answers } from '../http/openapi.js';
import { listOf, PageQuery, timestamp } from '../http/shapes.js';
import { HealthView } from './channels.controller.js';

const OverviewView = z.object({
  turns: z
    .array(
      z.object({
        id: z.uuid().optional().describe('Missing, like the names, where the turn is not yours to read'),
        status: TurnStatus,
        bot: z.string(),
        kind: z.enum(['direct', 'group']),
        roomName: z.string().nullish(),
        requesterName: z.string().optional(),
        createdAt: timestamp,
      }),
    )
    .describe('The oldest 50 that have not ended'),
  failures: z
    .array(z.object({ bot: z.string(), code: z.string(), count: z.int(), lastAt: timestamp }))
    .describe('Of the last 24 hours, where the bot has not answered since'),
  channels: z.array(z.object({ id: z.uuid(), platform: z.string(), bot: z.string(), health: HealthView })),
  failedDeliveries: z.int().describe('Of the last seven days'),
});

const TrailQuery = PageQuery.extend({ own: z.stringbool().default(false).describe('Only what is about you') });
const TrailView = z.object({
  id: z.uuid(),
  action: TrailAction,
  actorId: z.uuid(),
  actorName: z.string(),
  memberId: z.uuid().nullable(),
  memberName: z.string().nullable(),
  data: z.record(z.string(), z.union([z.string(), z.boolean()])),
  at: timestamp,
});

@Controller()
export class OverviewController {
  constructor(
    private readonly overview: Overview,
    private readonly members: Members,
  ) {}

  @Get('overview')
  @Needs('read', 'Company')
  @Answers('What is running and what is broken: your own turns, and all of the bots in your charge', 200, OverviewView)
  get(@CurrentActor() actor: Actor): ReturnType<Overview['state']> {
    return this.overview.state(actor);
  }

  @Get('audit-trail')
  @Needs('read', 'Trail')
  @Answers(
    'The audit trail, newest first. Without the right to all of it, what it says about you.',
    200,
    listOf(TrailView),
  )
  trail(
    @CurrentActor() actor: Actor,
    @Query({ schema: TrailQuery }) query: z.infer<typeof TrailQuery>,
  ): Promise<Page<TrailEntry>> {
    return this.members.trail(actor, query, query.own);
  }
}
