import { Controller, Get, Query, Req, Res, type StreamableFile } from '@nestjs/common';
import { ApiProduces } from '@nestjs/swagger';
import type { Request, Response } from 'express';
import { z } from 'zod';
import type { LoggedEvent } from '#libs/audit';
import type { Page } from '#libs/foundation';
import { Actor } from '#libs/identity';
import { Asked, Changes, Remembered, View } from '#libs/turn-view';
import { Histories, type Turn, TurnReader, TurnStatus } from '#libs/turns';
import { CurrentActor, Needs } from '../http/access.js';
import { download, FilePath, GivesFile } from '../http/files.js';
import { Answers } from '../http/openapi.js';
import { IdOf, listOf, NumberedPageQuery, ProblemView, timestamp } from '../http/shapes.js';
import { patienceOf, waitQuery, whenClientLeaves } from '../http/waiting.js';

const WaitQuery = waitQuery('the turn ends or needs a person');

const RememberedView = z.object({
  isReviewed: z.boolean(),
  items: z.array(Remembered.extend({ entryId: z.uuid(), action: z.string() })),
});
const StreamQuery = z.object({
  view: z.stringbool().default(false).describe('Also send `view` events, each with the whole view of the turn'),
});

const TurnView = z.object({
  id: z.uuid(),
  status: TurnStatus,
  reply: z.string().optional().describe("The agent's answer, followed by the notes"),
  error: z.object({ code: z.string(), message: z.string() }).optional(),
  commit: z.string().optional(),
  files: z.array(z.string()).optional().describe('What the commit changed; at most 1,000'),
  sentFiles: z.array(z.string()).optional().describe('The names of the files that the agent sent'),
  notes: z.array(z.string()).optional().describe("Workmate's own words on what became of the files"),
  changes: Changes.optional().describe('What it did to files, with line counts, and what has become of that'),
  choice: Asked.optional().describe('What the reply asks to pick from. Answer with a message such as "/pick 2".'),
  sessionId: z.uuid(),
  revision: z.int(),
  baseCommit: z.string().optional().describe("The workspace's commit that the turn started from"),
  unmetered: z
    .literal(true)
    .optional()
    .describe('Its agent used a login of its own, so its model calls are neither logged nor billed'),
  waitsUntil: timestamp
    .optional()
    .describe("The bot's machine is offline, and the turn fails if it is not back by then"),
});

export const AttachmentView = z
  .object({ id: z.uuid(), name: z.string(), size: z.int().nullable(), imageType: z.string().nullable() })
  .meta({ id: 'Attachment' });

export const TurnRecordView = z
  .object({
    id: z.uuid(),
    conversationId: z.uuid(),
    status: TurnStatus,
    bot: z.string(),
    workspace: z.string(),
    revision: z.int(),
    sessionId: z.uuid(),
    requesterId: z.uuid(),
    requesterName: z.string(),
    request: z.string().nullable().describe('The beginning of what was asked'),
    createdAt: timestamp,
    endedAt: timestamp.nullable(),
    error: ProblemView.nullable(),
    changes: Changes.extend({ holdId: z.uuid().optional() }).nullable(),
    steps: z.int().describe('Tool calls and plans'),
    files: z.array(AttachmentView).describe('What the agent sent'),
    questions: z.array(Asked).describe('Those that are still open'),
    rating: z.enum(['up', 'down']).nullable().describe('Your own thumb'),
    cost: z.string(),
  })
  .meta({ id: 'TurnRecord' });
const CallView = z.object({
  id: z.uuid().describe('The `callId` of its events'),
  purpose: z.string(),
  model: z.string(),
  tokens: z.object({ input: z.int(), cacheRead: z.int(), cacheWrite: z.int(), output: z.int() }),
  cost: z.string(),
  estimated: z.boolean(),
});
const EventsQuery = NumberedPageQuery.extend({
  brief: z.stringbool().default(false).describe("Leave out the payloads of the model's requests and responses"),
});

const EventView = z.object({
  id: z.string(),
  type: z.string(),
  source: z.enum(['workmate', 'agent']),
  at: timestamp,
  data: z.record(z.string(), z.unknown()),
  payload: z.unknown().optional(),
});

function viewOf({
  id,
  status,
  outcome,
  work,
  sessionId,
  revision,
  baseCommit,
  isUnmetered,
  waitsUntil,
}: Turn): z.input<typeof TurnView> {
  return {
    id,
    status,
    ...outcome,
    changes: work ? Changes.parse(work) : undefined,
    sessionId,
    revision,
    baseCommit: baseCommit ?? undefined,
    unmetered: isUnmetered || undefined,
    waitsUntil: waitsUntil ?? undefined,
  };
}

@Controller('turns/:id')
@Needs('read', 'Conversation')
export class TurnsController {
  constructor(
    private readonly turns: TurnReader,
    private readonly histories: Histories,
  ) {}

  @Get()
  @Answers('A turn', 200, TurnView)
  async get(
    @CurrentActor() actor: Actor,
    @IdOf('turn') id: string,
    @Query({ schema: WaitQuery }) { wait }: z.infer<typeof WaitQuery>,
    @Res({ passthrough: true }) response: Response,
  ): Promise<z.input<typeof TurnView>> {
    return viewOf(await this.turns.get(actor, id, patienceOf(response, wait)));
  }

  @Get('record')
  @Answers(
    'A turn with who asked, what is open, and what each model call cost',
    200,
    TurnRecordView.extend({ calls: z.array(CallView) }),
  )
  record(@CurrentActor() actor: Actor, @IdOf('turn') id: string): ReturnType<Histories['turn']> {
    return this.histories.turn(actor, id);
  }

  @Get('view')
  @Answers("A turn's panel as it stands: its plan, tool calls and questions", 200, View.meta({ id: 'View' }))
  async view(@CurrentActor() actor: Actor, @IdOf('turn') id: string): Promise<View | undefined> {
    for await (const update of this.turns.follow(actor, id, AbortSignal.abort()))
      if (update.kind === 'view') return update.view;
    return undefined;
  }

  @Get('memory')
  @Answers('What a turn did to memory. `wait` holds the answer until its review is over.', 200, RememberedView)
  remembered(
    @CurrentActor() actor: Actor,
    @IdOf('turn') id: string,
    @Query({ schema: WaitQuery }) { wait }: z.infer<typeof WaitQuery>,
    @Res({ passthrough: true }) response: Response,
  ): Promise<z.infer<typeof RememberedView>> {
    return this.turns.remembered(actor, id, patienceOf(response, wait));
  }

  @Get('events')
  @Answers("A turn's log", 200, listOf(EventView))
  events(
    @CurrentActor() actor: Actor,
    @IdOf('turn') id: string,
    @Query({ schema: EventsQuery }) query: z.infer<typeof EventsQuery>,
  ): Promise<Page<LoggedEvent>> {
    return this.turns.events(actor, id, query, query.brief);
  }

  @Get('files/*path')
  @GivesFile()
  @Answers('A file that the agent sent, by its name', 200)
  async file(
    @CurrentActor() actor: Actor,
    @IdOf('turn') id: string,
    @FilePath() name: string,
  ): Promise<StreamableFile> {
    return download(await this.turns.sentFile(actor, id, name));
  }

  @Get('stream')
  @ApiProduces('text/event-stream')
  @Answers('A turn as it happens: `progress` events, then one `turn` event. Resumes after Last-Event-ID.', 200)
  async stream(
    @CurrentActor() actor: Actor,
    @IdOf('turn') id: string,
    @Query({ schema: StreamQuery }) { view }: z.infer<typeof StreamQuery>,
    @Req() request: Request,
    @Res() response: Response,
  ): Promise<void> {
    const seen = Number(request.headers['last-event-id']) || 0;
    for await (const update of this.turns.follow(actor, id, whenClientLeaves(response).signal)) {
      // Not before the first update, so that a turn that is not found is still a 404.
      if (!response.headersSent)
        response.writeHead(200, {
          'content-type': 'text/event-stream',
          'cache-control': 'no-store',
          'x-accel-buffering': 'no',
        });
      if (update.kind === 'idle') response.write(':\n\n');
      else if (update.kind === 'ended') response.write(`event: turn\ndata: ${JSON.stringify(viewOf(update.turn))}\n\n`);
      else if (update.kind === 'view') {
        if (view) response.write(`event: view\ndata: ${JSON.stringify(update.view)}\n\n`);
      } else if (Number(update.id) > seen)
        response.write(`event: progress\nid: ${update.id}\ndata: ${JSON.stringify(update.progress)}\n\n`);
    }
    response.end();
  }
}
