import { Controller, Get, Post, Query } from '@nestjs/common';
import { z } from 'zod';
import { Deliveries, type DeliveryRecord } from '#libs/conversations';
import type { Page } from '#libs/foundation';
import { Actor } from '#libs/identity';
import { CurrentActor, Needs } from '../http/access.js';
import { Answers } from '../http/openapi.js';
import { IdOf, listOf, PageQuery, ProblemView, SlugOf, timestamp } from '../http/shapes.js';

const Status = z.enum(['pending', 'sent', 'refused', 'failed']);
const DeliveryQuery = PageQuery.extend({ status: Status.optional(), possiblyDoubled: z.stringbool().optional() });

const DeliveryView = z.object({
  id: z.uuid(),
  bot: z.string(),
  roomName: z.string().nullable(),
  channelId: z.uuid(),
  chat: z.string(),
  room: z.enum(['direct', 'group']),
  turnId: z.uuid().nullable(),
  kind: z
    .enum(['text', 'file', 'apology'])
    .describe('An apology tells the room that something else could not be posted'),
  status: Status.describe("`refused` is by the company's content policy"),
  problem: ProblemView.nullable(),
  possiblyDoubled: z.boolean().describe('It was sent again because nobody could tell whether it had arrived'),
  text: z.string().nullable().describe('Null for a direct chat'),
  fileName: z.string().nullable().describe('Null for a direct chat'),
  queuedAt: timestamp,
});

@Controller()
@Needs('administer', 'Bot')
export class DeliveriesController {
  constructor(private readonly deliveries: Deliveries) {}

  @Get('failed-deliveries')
  @Answers('What any bot has given up posting, or was refused, newest first', 200, listOf(DeliveryView))
  givenUp(@CurrentActor() actor: Actor, @Query({ schema: PageQuery }) page: PageQuery): Promise<Page<DeliveryRecord>> {
    return this.deliveries.givenUp(actor, page);
  }

  @Get('bots/:bot/deliveries')
  @Answers('What a bot has posted to platforms, or tried to, oldest first', 200, listOf(DeliveryView))
  list(
    @CurrentActor() actor: Actor,
    @SlugOf('bot') bot: string,
    @Query({ schema: DeliveryQuery }) query: z.infer<typeof DeliveryQuery>,
  ): Promise<Page<DeliveryRecord>> {
    return this.deliveries.list(actor, bot, query);
  }

  @Post('bots/:bot/deliveries/:id/retry')
  @Answers('Try again to post what was given up', 202, DeliveryView)
  retry(
    @CurrentActor() actor: Actor,
    @SlugOf('bot') bot: string,
    @IdOf('delivery') id: string,
  ): Promise<DeliveryRecord> {
    return this.deliveries.retry(actor, bot, id);
  }
}
