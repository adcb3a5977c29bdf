import { Body, Controller, Delete, Get, Patch, Post, Query } from '@nestjs/common';
import { z } from 'zod';
import { mapPage, type Page } from '#libs/foundation';
import { Actor } from '#libs/identity';
import { nextThree, type Schedule, Schedules, Timing } from '#libs/teamwork';
import { CurrentActor, Needs } from '../http/access.js';
import { Answers } from '../http/openapi.js';
import { IdOf, listOf, PageQuery, timestamp } from '../http/shapes.js';
import { Placed, Placing, task } from './standing-orders.js';

const NewSchedule = z
  .strictObject({ ...Placing, ...Timing.partial().shape, task })
  .meta({ examples: [{ bot: 'analyst', task: 'Report what is running low.', cron: '0 9 * * MON' }] });
const Pausing = z.strictObject({ isPaused: z.boolean() }).meta({ examples: [{ isPaused: true }] });
const ScheduleView = z
  .object({
    ...Placed,
    task: z.string(),
    cron: z.string().optional(),
    at: z.string().optional(),
    timeZone: z.string(),
    status: z.enum(['active', 'paused', 'done']),
    next: z.array(timestamp).describe('Up to three times'),
    failures: z.int().describe('In a row'),
    lastTurnId: z.uuid().nullable(),
  })
  .meta({ id: 'Schedule' });

const viewOf = (schedule: Schedule): object => ({ ...schedule, ...schedule.timing, next: nextThree(schedule) });

@Controller('schedules')
@Needs('use', 'Bot')
export class SchedulesController {
  constructor(private readonly schedules: Schedules) {}

  @Post()
  @Answers('Have a bot asked something later, once (`at`) or repeatedly (`cron`)', 201, ScheduleView)
  async add(
    @CurrentActor() actor: Actor,
    @Body({ schema: NewSchedule }) fields: z.infer<typeof NewSchedule>,
  ): Promise<object> {
    return viewOf(await this.schedules.add(actor, fields));
  }

  @Get()
  @Answers('List your schedules, and those in groups of the bots that you may change', 200, listOf(ScheduleView))
  async list(@CurrentActor() actor: Actor, @Query({ schema: PageQuery }) page: PageQuery): Promise<Page<object>> {
    return mapPage(await this.schedules.list(actor, page), viewOf);
  }

  @Patch(':id')
  @Answers('Pause or resume a schedule', 200, ScheduleView)
  async setPaused(
    @CurrentActor() actor: Actor,
    @IdOf('schedule') id: string,
    @Body({ schema: Pausing }) { isPaused }: z.infer<typeof Pausing>,
  ): Promise<object> {
    return viewOf(await this.schedules.setPaused(actor, id, isPaused));
  }

  @Delete(':id')
  @Answers('Remove a schedule', 204)
  remove(@CurrentActor() actor: Actor, @IdOf('schedule') id: string): Promise<void> {
    return this.schedules.remove(actor, id);
  }
}
