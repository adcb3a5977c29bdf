import { Injectable } from '@nestjs/common';
import { v7 as newId } from 'uuid';
import { findBot } from '#libs/bots';
import { conversationById } from '#libs/conversations';
import { isUniqueViolation, notFound, Refusal } from '#libs/foundation';
import type { Actor } from '#libs/identity';
import { TenantDb } from '#libs/tenancy';
import { inspectableTurn } from '#libs/turns';
import { readRecording } from '../log/recording.js';
import { addReplay, type Replay, selectReplays } from '../replay/replay.js';
import { addStudy } from '../studies/study.js';
import { type Check, selectChecks } from './check.js';

const MOST_CHECKS = 100;

export type CheckWithRun = Check & { lastRun: Replay | null };

@Injectable()
export class Checks {
  constructor(private readonly db: TenantDb) {}

  add(actor: Actor, slug: string, fields: Pick<Check, 'name' | 'turnId' | 'expectations'>): Promise<CheckWithRun> {
    return this.db.run(actor.tenantId, async (tx) => {
      const bot = await findBot(tx, actor, slug, 'update');
      const turn = await inspectableTurn(tx, actor, fields.turnId);
      if (turn.botId !== bot.id) throw notFound('turn');
      // Overseeing a direct chat gives no right to put it to use.
      actor.require('read', 'Conversation', {
        ...(await conversationById(tx, turn.conversationId)),
        requesterId: turn.requesterId,
      });
      await readRecording(tx, turn);
      if ((await selectChecks(tx, 'bot_id = $1', [bot.id])).length >= MOST_CHECKS)
        throw new Refusal('conflict', 'too_many_checks', `A bot can have ${MOST_CHECKS} checks. Remove one first.`);
      const check = { ...fields, id: newId(), createdAt: new Date(), lastRun: null };
      const values = [check.id, bot.id, turn.id, check.name, JSON.stringify(check.expectations), actor.member.id];
      await tx
        .rows(
          'insert into bot_check (id, bot_id, turn_id, name, expectations, created_by) values ($1, $2, $3, $4, $5, $6)',
          values,
        )
        .catch((error: unknown) => {
          throw isUniqueViolation(error)
            ? new Refusal('conflict', 'name_taken', `name: the bot has a check "${check.name}" already.`)
            : error;
        });
      return check;
    });
  }

  list(actor: Actor, slug: string): Promise<CheckWithRun[]> {
    return this.db.run(actor.tenantId, async (tx) => {
      const checks = await selectChecks(tx, 'bot_id = $1', [(await findBot(tx, actor, slug, 'update')).id]);
      const runs = await selectReplays(
        tx,
        'id in (select distinct on (check_id) id from replay where check_id = any($1) and revision is not null order by check_id, id desc)',
        [checks.map(({ id }) => id)],
      );
      return checks.map((check) => ({ ...check, lastRun: runs.find(({ checkId }) => checkId === check.id) ?? null }));
    });
  }

  remove(actor: Actor, slug: string, id: string): Promise<void> {
    return this.db.run(actor.tenantId, async (tx) => {
      const bot = await findBot(tx, actor, slug, 'update');
      if ((await tx.rows('delete from bot_check where bot_id = $1 and id = $2 returning 1', [bot.id, id])).length === 0)
        throw notFound('check');
    });
  }

  /** Each becomes a replay, under the bot's present revision unless another is named. */
  run(actor: Actor, slug: string, revision: number | undefined): Promise<CheckWithRun[]> {
    return this.db.run(actor.tenantId, async (tx) => {
      const bot = await findBot(tx, actor, slug, 'update');
      if (revision !== undefined && revision > bot.revision) throw notFound('revision');
      const started: CheckWithRun[] = [];
      for (const check of await selectChecks(tx, 'bot_id = $1', [bot.id])) {
        const fields = {
          turnId: check.turnId,
          checkId: check.id,
          requestedBy: actor.member.id,
          revision: revision ?? bot.revision,
        };
        const lastRun = await addReplay(tx, { ...fields, isExact: false, status: 'queued' });
        await addStudy(tx, lastRun.id, 'replay');
        started.push({ ...check, lastRun });
      }
      return started;
    });
  }
}
