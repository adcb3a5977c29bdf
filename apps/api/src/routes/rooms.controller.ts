import { Body, Controller, Get, Patch, Put, Query } from '@nestjs/common';
import { z } from 'zod';
import { type GroupRoom, type Message, Rooms, RoomSettings, SettingChanges } from '#libs/conversations';
import type { Page } from '#libs/foundation';
import { Actor } from '#libs/identity';
import { CurrentActor, Needs } from '../http/access.js';
import { Answers } from '../http/openapi.js';
import { IdOf, listOf, PageQuery, ProblemView, SlugOf, timestamp } from '../http/shapes.js';
import { MessageView } from './messages.controller.js';

const RoomQuery = PageQuery.extend({
  threadsOf: z.uuid().optional().describe("A group's id, to list its threads instead"),
});
const RoomChanges = z.strictObject({ settings: SettingChanges.default({}) });
const Sharing = z.strictObject({ shared: z.boolean() }).meta({ examples: [{ shared: true }] });

const RoomView = z.object({
  id: z.uuid(),
  name: z.string().nullable(),
  channelId: z.uuid().nullable().describe('Null in the built-in channel'),
  chat: z.string().nullable().describe("The platform's id for the group"),
  thread: z.string().nullable().describe("The platform's id for the message that the thread starts from"),
  settings: RoomSettings.partial().describe('What the room sets for itself'),
  sharedSince: timestamp.nullable().describe("Since when it feeds the bot's memory, although it may be private"),
  problem: ProblemView.nullable().describe('Why the last message could not be posted there'),
});

@Controller('bots/:bot/rooms')
@Needs('administer', 'Bot')
export class RoomsController {
  constructor(private readonly rooms: Rooms) {}

  @Get()
  @Answers('The groups that a bot is in', 200, listOf(RoomView))
  list(
    @CurrentActor() actor: Actor,
    @SlugOf('bot') bot: string,
    @Query({ schema: RoomQuery }) query: z.infer<typeof RoomQuery>,
  ): Promise<Page<GroupRoom>> {
    return this.rooms.list(actor, bot, query);
  }

  @Patch(':id')
  @Answers('Change how a bot behaves in a group and its threads. Null gives a setting up.', 200, RoomView)
  update(
    @CurrentActor() actor: Actor,
    @SlugOf('bot') bot: string,
    @IdOf('room') id: string,
    @Body({ schema: RoomChanges }) { settings }: z.infer<typeof RoomChanges>,
  ): Promise<GroupRoom> {
    return this.rooms.update(actor, bot, id, settings);
  }

  @Put(':id/sharing')
  @Needs('update', 'Bot')
  @Answers("Let what is said in a private group feed the bot's memory, or end that. The group is told.", 204)
  share(
    @CurrentActor() actor: Actor,
    @SlugOf('bot') bot: string,
    @IdOf('room') id: string,
    @Body({ schema: Sharing }) { shared }: z.infer<typeof Sharing>,
  ): Promise<void> {
    return this.rooms.share(actor, bot, id, shared);
  }

  @Get(':id/messages')
  @Answers('What is kept of a group or thread, in the order of its arrival', 200, listOf(MessageView))
  messages(
    @CurrentActor() actor: Actor,
    @SlugOf('bot') bot: string,
    @IdOf('room') id: string,
    @Query({ schema: PageQuery }) page: PageQuery,
  ): Promise<Page<Message>> {
    return this.rooms.transcript(actor, bot, id, page);
  }
}
