import { Body, Controller, Get, Post, Query } from '@nestjs/common';
import { z } from 'zod';
import { BuiltInChannel, type Message, MessageKind } from '#libs/conversations';
import { displayName, type Page } from '#libs/foundation';
import { Actor } from '#libs/identity';
import { CurrentActor, Needs } from '../http/access.js';
import { Answers } from '../http/openapi.js';
import { callersKey as key, listOf, PageQuery, SlugOf, timestamp } from '../http/shapes.js';

const Room = {
  room: key.describe('Your own key for the room').meta({ examples: ['stock'] }),
  kind: z.enum(['direct', 'group']).default('direct'),
};

const NewMessage = z
  .strictObject({
    ...Room,
    text: z.string().regex(/\S/, 'must not be empty').describe('At most 100,000 characters'),
    id: key.optional().describe('Your own key for the message. Sending it again gives the first answer again.'),
    author: z
      .strictObject({ id: key, name: displayName })
      .optional()
      .describe('For an admin who bridges another chat system'),
    mentioned: z.boolean().default(false).describe('In a group, only a message that mentions the bot starts a turn'),
    sentAt: z.iso
      .datetime({ offset: true, error: 'must be a time with its zone, such as 2026-03-01T09:30:00+08:00' })
      .refine((time) => time.startsWith('2'), 'must be a time since the year 2000')
      .optional(),
  })
  .meta({ examples: [{ room: 'stock', text: 'What is running low?' }] });

const Receipt = z.object({
  messageId: z.uuid(),
  attention: z.enum(['ignore', 'observe', 'trigger']),
  turnId: z.uuid().optional(),
  reply: z.string().optional().describe("Workmate's own answer where no turn was started, as to a command"),
});
const TranscriptQuery = PageQuery.extend({
  ...Room,
  author: key.optional().describe('The id of a bridged author, for their direct chat'),
});
export const MessageView = z.object({
  id: z.uuid(),
  kind: MessageKind,
  authorName: z.string(),
  text: z.string(),
  turnId: z.uuid().nullable(),
  sentAt: timestamp,
});

@Controller('bots/:bot/messages')
@Needs('use', 'Bot')
export class MessagesController {
  constructor(private readonly channel: BuiltInChannel) {}

  @Post()
  @Answers('Say something to a bot', 202, Receipt)
  send(
    @CurrentActor() actor: Actor,
    @SlugOf('bot') bot: string,
    @Body({ schema: NewMessage }) message: z.infer<typeof NewMessage>,
  ): Promise<z.infer<typeof Receipt>> {
    return this.channel.receive(actor, bot, message);
  }

  @Get()
  @Answers('What was said in a room, oldest first', 200, listOf(MessageView))
  list(
    @CurrentActor() actor: Actor,
    @SlugOf('bot') bot: string,
    @Query({ schema: TranscriptQuery }) query: z.infer<typeof TranscriptQuery>,
  ): Promise<Page<Message>> {
    return this.channel.transcript(actor, bot, query, query);
  }
}
