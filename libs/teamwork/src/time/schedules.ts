import { Injectable } from '@nestjs/common';
import { allBots } from '#libs/bots';
import { notFound, type Page, pageOf, type PageRequest, Refusal } from '#libs/foundation';
import { type Actor, timeZoneOf } from '#libs/identity';
import { TenantDb, type TenantTx } from '#libs/tenancy';
import {
  addSchedule,
  pauseSchedule,
  removeSchedule,
  resumeSchedule,
  type Schedule,
  selectSchedules,
} from './schedule.js';
import { IS_IN_SIGHT, placeFor, type Placing } from './standing-order.js';
import type { Timing } from './timing.js';

/** The values for {@link IS_IN_SIGHT}. */
export async function sightOf(tx: TenantTx, actor: Actor): Promise<[string, string[]]> {
  return [actor.member.id, (await allBots(tx)).flatMap((bot) => (actor.can('update', 'Bot', bot) ? bot.id : []))];
}

async function findSchedule(tx: TenantTx, actor: Actor, id: string): Promise<Schedule> {
  const [schedule] = await selectSchedules(tx, `${IS_IN_SIGHT} and id = $3`, [...(await sightOf(tx, actor)), id]);
  if (!schedule) throw notFound('schedule');
  return schedule;
}

@Injectable()
export class Schedules {
  constructor(private readonly db: TenantDb) {}

  add(
    actor: Actor,
    { task, cron, at, timeZone, ...placing }: Placing & Partial<Timing> & { task: string },
  ): Promise<Schedule> {
    return this.db.run(actor.tenantId, async (tx) => {
      const [{ conversation }, memberId] = [await placeFor(tx, actor, placing), actor.member.id];
      const timing = { cron, at, timeZone: timeZone ?? (await timeZoneOf(tx, memberId)) };
      return addSchedule(tx, { conversationId: conversation.id, memberId, language: placing.language, task, timing });
    });
  }

  /** Newest first. */
  list(actor: Actor, { after, limit }: PageRequest): Promise<Page<Schedule>> {
    return this.db.run(actor.tenantId, async (tx) => {
      const condition = `${IS_IN_SIGHT} and coalesce(id < $3, true) order by id desc limit $4`;
      return pageOf(await selectSchedules(tx, condition, [...(await sightOf(tx, actor)), after, limit + 1]), limit);
    });
  }

  /** It runs with its creator's rights, so only they can set it going. */
  setPaused(actor: Actor, id: string, isPaused: boolean): Promise<Schedule> {
    return this.db.run(actor.tenantId, async (tx) => {
      const schedule = await findSchedule(tx, actor, id);
      if (!isPaused && schedule.memberId !== actor.member.id)
        throw new Refusal('forbidden', 'forbidden', 'Only whoever made a schedule can resume it.');
      await (isPaused ? pauseSchedule(tx, id) : resumeSchedule(tx, schedule));
      return findSchedule(tx, actor, id);
    });
  }

  remove(actor: Actor, id: string): Promise<void> {
    return this.db.run(actor.tenantId, async (tx) => removeSchedule(tx, (await findSchedule(tx, actor, id)).id));
  }
}
