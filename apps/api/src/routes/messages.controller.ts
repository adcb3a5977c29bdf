import { Body, Controller, Get, Post, Query, Req } from '@nestjs/common';
import { ApiBody, ApiConsumes } from '@nestjs/swagger';
import type { Request } from 'express';
import { z } from 'zod';
import { BuiltInChannel, type Message, MessageKind } from '#libs/conversations';
import { displayName, type Page, parseJson, Refusal } from '#libs/foundation';
import { Actor } from '#libs/identity';
import { CurrentActor, Needs } from '../http/access.js';
import { FILE_MB, JSON_MB, TakesBytes } from '../http/body-reader.js';
import { Answers } from '../http/openapi.js';
import { invalidInput } from '../http/problems.js';
import { callersKey as key, listOf, PageQuery, SlugOf, timestamp } from '../http/shapes.js';

const MOST_FILES = 20;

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
    language: z.enum(['en', 'zh']).optional().describe("Of Workmate's own words, until people have written in either"),
    timeZone: z.string().max(64).optional().describe('Where you are, for schedules that you ask for'),
    holdWork: z
      .literal(true)
      .optional()
      .describe("From now on this direct chat's work stays private until it is saved, as in the web chat"),
  })
  .refine(({ kind, holdWork }) => !holdWork || kind === 'direct', { path: ['holdWork'], error: 'is for direct chats' })
  .meta({ examples: [{ room: 'stock', text: 'What is running low?' }] });

const Expected = z.strictObject({ room: Room.room }).meta({ examples: [{ room: 'stock' }] });

const MessageForm = z.object({
  message: z.string().transform(parseJson).pipe(NewMessage),
  files: z.array(z.file()).max(MOST_FILES),
});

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
  isBots: z.boolean().describe('Whether a bot wrote it'),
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

  @Post('expected')
  @Answers('Say that you are about to write in a direct chat, so that its agent starts meanwhile', 204)
  expect(
    @CurrentActor() actor: Actor,
    @SlugOf('bot') bot: string,
    @Body({ schema: Expected }) { room }: z.infer<typeof Expected>,
  ): Promise<void> {
    return this.channel.expect(actor, bot, room);
  }

  @Post('with-files')
  @TakesBytes(FILE_MB + JSON_MB)
  @ApiConsumes('multipart/form-data')
  @ApiBody({
    schema: {
      type: 'object',
      required: ['message', 'files'],
      properties: {
        message: { type: 'string', description: 'The JSON that `POST /bots/{bot}/messages` takes' },
        files: { type: 'array', items: { type: 'string', format: 'binary' } },
      },
    },
  })
  @Answers(`Say something to a bot, with up to ${MOST_FILES} files of ${FILE_MB} MB together`, 202, Receipt)
  async sendFiles(
    @CurrentActor() actor: Actor,
    @SlugOf('bot') bot: string,
    @Req() request: Request<object, unknown, Buffer<ArrayBuffer>>,
  ): Promise<z.infer<typeof Receipt>> {
    const form = await new Response(request.body, {
      headers: { 'content-type': request.headers['content-type'] ?? '' },
    })
      .formData()
      .catch(() => {
        throw new Refusal('invalid', 'invalid_body', 'The body could not be read as multipart/form-data.');
      });
    const { data, error } = MessageForm.safeParse({ message: form.get('message'), files: form.getAll('files') });
    if (!data) throw invalidInput(error.issues);
    if (data.files.reduce((sum, { size }) => sum + size, 0) > FILE_MB * 2 ** 20)
      throw new Refusal('too_large', 'body_too_large', `A message's files can be ${FILE_MB} MB together.`);
    const uploads = await Promise.all(
      data.files.map(async (file) => ({ name: file.name, bytes: Buffer.from(await file.arrayBuffer()) })),
    );
    return this.channel.receive(actor, bot, data.message, uploads);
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
