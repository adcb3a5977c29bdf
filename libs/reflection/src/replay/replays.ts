import { Injectable } from '@nestjs/common';
import { findPayload } from '#libs/audit';
import { botById } from '#libs/bots';
import { notFound, Notifications, type Page, pageOf, type PageRequest, Refusal } from '#libs/foundation';
import type { Actor } from '#libs/identity';
import { TenantDb, type TenantTx } from '#libs/tenancy';
import { findTurn, inspectableTurn } from '#libs/turns';
import { readRecording } from '../log/recording.js';
import { addStudy } from '../studies/study.js';
import { addReplay, type Replay, selectReplays } from './replay.js';
import { Report } from './report.js';

/** Without a report where it has been erased, or is not the actor's to see. */
export type ReportedReplay = Replay & { report?: Report | undefined };

const unlessRefused = (error: unknown): undefined => {
  if (!(error instanceof Refusal)) throw error;
};

@Injectable()
export class Replays {
  constructor(
    private readonly db: TenantDb,
    private readonly notifications: Notifications,
  ) {}

  /** With a revision it spends tokens, which is for the bot's maintainers. */
  ask(actor: Actor, turnId: string, revision: number | undefined): Promise<Replay> {
    return this.db.run(actor.tenantId, async (tx) => {
      const turn = await inspectableTurn(tx, actor, turnId);
      const bot = await botById(tx, turn.botId);
      if (revision !== undefined) actor.require('update', 'Bot', bot);
      if (revision !== undefined && revision > bot.revision) throw notFound('revision');
      await readRecording(tx, turn);
      const fields = {
        turnId,
        requestedBy: actor.member.id,
        isExact: revision === undefined,
        revision: revision ?? null,
      };
      const replay = await addReplay(tx, { ...fields, checkId: null, status: 'queued' });
      await addStudy(tx, replay.id, 'replay');
      return replay;
    });
  }

  /** Answers when it has ended, or else when `patience` aborts. */
  async get(actor: Actor, id: string, patience: AbortSignal): Promise<ReportedReplay> {
    let replay: ReportedReplay | undefined;
    for await (const _ of this.notifications.watch(id, patience)) {
      replay = await this.db.run(actor.tenantId, (tx) => this.read(tx, actor, id));
      if (replay.status === 'done' || replay.status === 'failed') break;
    }
    if (!replay) throw notFound('replay');
    return replay;
  }

  /** Newest first. */
  ofTurn(actor: Actor, turnId: string, { after, limit }: PageRequest): Promise<Page<Replay>> {
    return this.db.run(actor.tenantId, async (tx) => {
      await inspectableTurn(tx, actor, turnId);
      const condition = 'turn_id = $1 and coalesce(id < $2, true) order by id desc limit $3';
      return pageOf(await selectReplays(tx, condition, [turnId, after, limit + 1]), limit);
    });
  }

  /** A bot's maintainers learn how its checks went, but read only the turns that they could read anyway. */
  private async read(tx: TenantTx, actor: Actor, id: string): Promise<ReportedReplay> {
    const [replay] = await selectReplays(tx, 'id = $1', [id]);
    const turn = replay && (await findTurn(tx, replay.turnId));
    if (!turn) throw notFound('replay');
    if (!(await inspectableTurn(tx, actor, turn.id).catch(unlessRefused))) {
      if (replay.checkId && actor.can('update', 'Bot', await botById(tx, turn.botId))) return replay;
      throw notFound('replay');
    }
    const scope = { conversationId: turn.conversationId, turnId: turn.id };
    return { ...replay, report: Report.optional().parse(await findPayload(tx, scope, 'replayed', { replayId: id })) };
  }
}
