import { Controller, Get } from '@nestjs/common';
import { z } from 'zod';
import { Actor } from '#libs/identity';
import { Overview, TurnStatus } from '#libs/turns';
import { CurrentActor, Needs } from '../http/access.js';
import { Answers } from '../http/openapi.js';
import { timestamp } from '../http/shapes.js';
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

@Controller()
export class OverviewController {
  constructor(private readonly overview: Overview) {}

  @Get('overview')
  @Needs('read', 'Company')
  @Answers('What is running and what is broken: your own turns, and all of the bots in your charge', 200, OverviewView)
  get(@CurrentActor() actor: Actor): ReturnType<Overview['state']> {
    return this.overview.state(actor);
  }
}
