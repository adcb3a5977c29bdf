import { Body, Controller, Get, Post, Query, Res } from '@nestjs/common';
import { ApiProduces } from '@nestjs/swagger';
import type { Response } from 'express';
import { z } from 'zod';
import { mapPage, type Page } from '#libs/foundation';
import { Actor } from '#libs/identity';
import { Replays, Report, type ReportedReplay, SessionExports, Verdict } from '#libs/reflection';
import { CurrentActor, Needs } from '../http/access.js';
import { sendAsMade } from '../http/files.js';
import { Answers } from '../http/openapi.js';
import { IdOf, listOf, PageQuery, timestamp } from '../http/shapes.js';
import { patienceOf, waitQuery } from '../http/waiting.js';

const WaitQuery = waitQuery('it has ended');
export const UnderRevision = z.strictObject({ revision: z.int().min(1).max(1e9).optional() });

export const ReplayView = z
  .object({
    id: z.uuid(),
    turnId: z.uuid(),
    status: z.enum(['queued', 'running', 'done', 'failed']),
    isExact: z.boolean(),
    revision: z.int().nullable().describe('Null for an exact replay, and for one under a proposal'),
    checkId: z.uuid().nullable(),
    createdAt: timestamp,
    ...Verdict.shape,
    ...Report.partial().shape,
  })
  .meta({ id: 'Replay' });

export const replayView = ({ verdict, report, ...replay }: ReportedReplay): object => ({
  ...replay,
  ...verdict,
  ...report,
});

@Controller()
@Needs('read', 'Conversation')
export class ReplaysController {
  constructor(
    private readonly replays: Replays,
    private readonly exports: SessionExports,
  ) {}

  @Post('turns/:id/replays')
  @Answers('Play a turn again: exactly as it was recorded, or with a live model under a revision', 202, ReplayView)
  async ask(
    @CurrentActor() actor: Actor,
    @IdOf('turn') id: string,
    @Body({ schema: UnderRevision }) { revision }: z.infer<typeof UnderRevision>,
  ): Promise<object> {
    return replayView(await this.replays.ask(actor, id, revision));
  }

  @Get('turns/:id/replays')
  @Answers("List a turn's replays, newest first and without their reports", 200, listOf(ReplayView))
  async list(
    @CurrentActor() actor: Actor,
    @IdOf('turn') id: string,
    @Query({ schema: PageQuery }) page: PageQuery,
  ): Promise<Page<object>> {
    return mapPage(await this.replays.ofTurn(actor, id, page), replayView);
  }

  @Get('replays/:id')
  @Answers("A replay. Its report is there once it is done, and until its turn's log is erased.", 200, ReplayView)
  async get(
    @CurrentActor() actor: Actor,
    @IdOf('replay') id: string,
    @Query({ schema: WaitQuery }) { wait }: z.infer<typeof WaitQuery>,
    @Res({ passthrough: true }) response: Response,
  ): Promise<object> {
    return replayView(await this.replays.get(actor, id, patienceOf(response, wait)));
  }

  @Get('sessions/:id/export')
  @ApiProduces('application/jsonl')
  @Answers("A session's log, as JSON Lines", 200)
  async export(@CurrentActor() actor: Actor, @IdOf('session') id: string, @Res() response: Response): Promise<void> {
    await sendAsMade(response, `session-${id}.jsonl`, 'application/jsonl', await this.exports.open(actor, id));
  }
}
