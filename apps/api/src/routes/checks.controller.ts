import { Body, Controller, Delete, Get, Post } from '@nestjs/common';
import { z } from 'zod';
import { displayName, type Page } from '#libs/foundation';
import { Actor } from '#libs/identity';
import { Checks, type CheckWithRun, Expectation } from '#libs/reflection';
import { CurrentActor, Needs } from '../http/access.js';
import { Answers } from '../http/openapi.js';
import { IdOf, listOf, SlugOf, timestamp } from '../http/shapes.js';
import { ReplayView, replayView, UnderRevision } from './replays.controller.js';

const Fields = { name: displayName, turnId: z.uuid().toLowerCase(), expectations: z.array(Expectation).min(1).max(20) };
const NewCheck = z.strictObject(Fields).meta({
  examples: [
    {
      name: 'Restock plan',
      turnId: '019b5a00-0000-7000-8000-000000000000',
      expectations: [{ kind: 'file_exists', path: 'deliverables/plan.md' }],
    },
  ],
});
const CheckView = z
  .object({ id: z.uuid(), ...Fields, createdAt: timestamp, lastRun: ReplayView.nullable() })
  .meta({ id: 'Check' });

const viewOf = ({ lastRun, ...check }: CheckWithRun): object => ({ ...check, lastRun: lastRun && replayView(lastRun) });

@Controller('bots/:bot')
@Needs('update', 'Bot')
export class ChecksController {
  constructor(private readonly checks: Checks) {}

  @Post('checks')
  @Answers('Save a turn as a check of its bot', 201, CheckView)
  async add(
    @CurrentActor() actor: Actor,
    @SlugOf('bot') bot: string,
    @Body({ schema: NewCheck }) fields: z.infer<typeof NewCheck>,
  ): Promise<object> {
    return viewOf(await this.checks.add(actor, bot, fields));
  }

  @Get('checks')
  @Answers("List a bot's checks", 200, listOf(CheckView))
  async list(@CurrentActor() actor: Actor, @SlugOf('bot') bot: string): Promise<Page<object>> {
    return { items: (await this.checks.list(actor, bot)).map(viewOf), next: null };
  }

  @Delete('checks/:id')
  @Answers('Remove a check', 204)
  remove(@CurrentActor() actor: Actor, @SlugOf('bot') bot: string, @IdOf('check') id: string): Promise<void> {
    return this.checks.remove(actor, bot, id);
  }

  @Post('check-runs')
  @Answers(
    "Run a bot's checks with a live model. Each one's `lastRun` is the replay to wait for.",
    202,
    listOf(CheckView),
  )
  async run(
    @CurrentActor() actor: Actor,
    @SlugOf('bot') bot: string,
    @Body({ schema: UnderRevision }) { revision }: z.infer<typeof UnderRevision>,
  ): Promise<Page<object>> {
    return { items: (await this.checks.run(actor, bot, revision)).map(viewOf), next: null };
  }
}
