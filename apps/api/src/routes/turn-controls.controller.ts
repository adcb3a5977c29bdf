import { Body, Controller, Get, Post, Put } from '@nestjs/common';
import { z } from 'zod';
import type { Page } from '#libs/foundation';
import { Actor } from '#libs/identity';
import { Changes } from '#libs/turn-view';
import { type Feedback, TurnControls } from '#libs/turns';
import { CurrentActor, Needs } from '../http/access.js';
import { Answers } from '../http/openapi.js';
import { IdOf, listOf, timestamp } from '../http/shapes.js';

const Rating = z.enum(['up', 'down']);
const NewFeedback = z
  .strictObject({ rating: Rating.nullable().describe('Null takes your thumb off') })
  .meta({ examples: [{ rating: 'up' }] });

@Controller('turns/:id')
@Needs('read', 'Conversation')
export class TurnControlsController {
  constructor(private readonly controls: TurnControls) {}

  @Post('stop')
  @Answers('Stop a turn. What it has changed so far is held.', 202)
  stop(@CurrentActor() actor: Actor, @IdOf('turn') id: string): Promise<void> {
    return this.controls.stop(actor, id);
  }

  @Get('diff')
  @Answers('What a turn did to files, as a unified diff of at most 1 MB', 200, z.object({ diff: z.string() }))
  async diff(@CurrentActor() actor: Actor, @IdOf('turn') id: string): Promise<{ diff: string }> {
    return { diff: await this.controls.diff(actor, id) };
  }

  @Post('undo')
  @Answers("Take a turn's changes back with a new commit", 200, Changes)
  undo(@CurrentActor() actor: Actor, @IdOf('turn') id: string): Promise<Changes> {
    return this.controls.undo(actor, id);
  }

  @Put('feedback')
  @Answers('Give a turn a thumb up or down', 204)
  rate(
    @CurrentActor() actor: Actor,
    @IdOf('turn') id: string,
    @Body({ schema: NewFeedback }) { rating }: z.infer<typeof NewFeedback>,
  ): Promise<void> {
    return this.controls.rate(actor, id, rating);
  }

  @Get('feedback')
  @Answers(
    "A turn's thumbs, one for each person",
    200,
    listOf(z.object({ memberId: z.uuid(), rating: Rating, at: timestamp })),
  )
  async feedback(@CurrentActor() actor: Actor, @IdOf('turn') id: string): Promise<Page<Feedback>> {
    return { items: await this.controls.feedback(actor, id), next: null };
  }
}
