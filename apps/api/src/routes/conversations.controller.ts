import { Controller, Get, Query, type StreamableFile } from '@nestjs/common';
import { ApiProduces } from '@nestjs/swagger';
import { z } from 'zod';
import { Directory, type Listing } from '#libs/conversations';
import { type Page, slug } from '#libs/foundation';
import { Actor } from '#libs/identity';
import { Histories, type SessionRecord, type TurnRecord } from '#libs/turns';
import { CurrentActor, Needs } from '../http/access.js';
import { download } from '../http/files.js';
import { Answers } from '../http/openapi.js';
import { callersKey, IdOf, listOf, PageQuery, timestamp } from '../http/shapes.js';
import { SessionView } from './history.controller.js';
import { MessageView } from './messages.controller.js';
import { AttachmentView, TurnRecordView } from './turns.controller.js';

const kind = z.enum(['direct', 'group']);

const ListQuery = PageQuery.extend({
  bot: slug.optional(),
  kind: kind.optional(),
  threads: z.stringbool().default(true).describe('False leaves threads out'),
  room: callersKey.optional().describe('Your own key for a direct chat of the built-in channel'),
});
const TranscriptQuery = PageQuery.extend({
  around: z.uuid().optional().describe('A message to have in the middle of the first page'),
});
const TurnsQuery = PageQuery.extend({ session: z.uuid().optional() });

const ConversationView = z
  .object({
    id: z.uuid(),
    bot: z.string(),
    kind,
    name: z.string().nullable().describe("A group's name"),
    room: z.string().nullable().describe("Its person's key for a direct chat of the built-in channel"),
    platform: z.string().nullable().describe('Null in the built-in channel'),
    parentId: z.uuid().nullable().describe('The room that a thread is in'),
    memberId: z.uuid().nullable().describe('Whose direct chat it is'),
    memberName: z.string().nullable(),
    savesAlways: z.boolean(),
    lastMessageAt: timestamp.nullable(),
  })
  .meta({ id: 'Conversation' });
const TranscriptView = z.object({
  items: z.array(MessageView.extend({ attachments: z.array(AttachmentView) }).meta({ id: 'TranscriptMessage' })),
  next: z.string().nullable(),
  hasNewer: z.boolean().describe('With `around`, whether later messages were left out'),
  turns: z
    .array(TurnRecordView)
    .describe('Those that the messages belong to, and those of colleagues that still need you'),
});

@Controller('conversations')
@Needs('read', 'Conversation')
export class ConversationsController {
  constructor(
    private readonly directory: Directory,
    private readonly histories: Histories,
  ) {}

  @Get()
  @Answers('The conversations that you may read, on any channel, newest first', 200, listOf(ConversationView))
  list(
    @CurrentActor() actor: Actor,
    @Query({ schema: ListQuery }) query: z.infer<typeof ListQuery>,
  ): Promise<Page<Listing>> {
    return this.directory.list(actor, query);
  }

  @Get(':id')
  @Answers('A conversation', 200, ConversationView)
  get(@CurrentActor() actor: Actor, @IdOf('conversation') id: string): Promise<Listing> {
    return this.directory.get(actor, id);
  }

  @Get(':id/messages')
  @Answers('What was said in it, newest first', 200, TranscriptView)
  messages(
    @CurrentActor() actor: Actor,
    @IdOf('conversation') id: string,
    @Query({ schema: TranscriptQuery }) query: z.infer<typeof TranscriptQuery>,
  ): ReturnType<Histories['transcript']> {
    return this.histories.transcript(actor, id, query);
  }

  @Get(':id/sessions')
  @Answers('Its sessions, oldest first', 200, listOf(SessionView))
  sessions(
    @CurrentActor() actor: Actor,
    @IdOf('conversation') id: string,
    @Query({ schema: PageQuery }) page: PageQuery,
  ): Promise<Page<SessionRecord>> {
    return this.histories.sessions(actor, id, page);
  }

  @Get(':id/turns')
  @Answers('Its turns, newest first', 200, listOf(TurnRecordView))
  turns(
    @CurrentActor() actor: Actor,
    @IdOf('conversation') id: string,
    @Query({ schema: TurnsQuery }) query: z.infer<typeof TurnsQuery>,
  ): Promise<Page<TurnRecord>> {
    return this.histories.turns(actor, id, query);
  }

  @Get(':id/attachments/:attachment')
  @ApiProduces('application/octet-stream')
  @Answers('A file that came with a message, or that a turn sent', 200)
  async attachment(
    @CurrentActor() actor: Actor,
    @IdOf('conversation') id: string,
    @IdOf('file', 'attachment') attachmentId: string,
  ): Promise<StreamableFile> {
    return download(await this.directory.attachment(actor, id, attachmentId));
  }
}
