import { Injectable } from '@nestjs/common';
import { botById } from '#libs/bots';
import { conversationById, Outbox } from '#libs/conversations';
import { Refusal } from '#libs/foundation';
import type { Actor } from '#libs/identity';
import { TenantDb, type TenantTx } from '#libs/tenancy';
import { TurnExtensions } from '../extension.js';
import { TurnQueue } from '../turn-queue.js';
import { readableTurn } from '../turn-reader.js';
import type { Turn, TurnWork } from '../turn.js';
import { type Caller, callerOf } from './caller.js';
import { type Feedback, feedbackOn, rateTurn } from './feedback.js';
import { stopWithAllThatFollows } from './stop.js';
import { TurnChanges } from './turn-changes.js';

type Act<Result> = (tx: TenantTx, turn: Turn, caller: Caller) => Promise<Result>;

/** What a turn's buttons do in a chat, for a member who comes through the API. */
@Injectable()
export class TurnControls {
  constructor(
    private readonly db: TenantDb,
    private readonly changes: TurnChanges,
    private readonly queue: TurnQueue,
    private readonly outbox: Outbox,
    private readonly extensions: TurnExtensions,
  ) {}

  async stop(actor: Actor, id: string): Promise<void> {
    const stopped = await this.steer(actor, id, (tx) => stopWithAllThatFollows(tx, this.extensions.all, [id]));
    if (!stopped) throw new Refusal('conflict', 'turn_ended', 'The turn has done its work already.');
    this.queue.wake(actor.tenantId);
    this.outbox.wake(actor.tenantId);
  }

  diff(actor: Actor, id: string): Promise<string> {
    return this.on(actor, id, (tx, turn, caller) => this.changes.diff(tx, turn, caller));
  }

  async undo(actor: Actor, id: string): Promise<TurnWork> {
    const work = await this.steer(actor, id, (tx, turn, caller) => this.changes.undo(tx, turn, caller));
    this.outbox.wake(actor.tenantId);
    return work;
  }

  /** Null takes the member's thumb off. */
  rate(actor: Actor, id: string, rating: Feedback['rating'] | null): Promise<void> {
    return this.steer(actor, id, async (tx) => {
      for (const direction of rating ? [rating] : (['up', 'down'] as const))
        await rateTurn(tx, id, actor.member.id, { direction, isRemoved: !rating, at: new Date() });
    });
  }

  feedback(actor: Actor, id: string): Promise<Feedback[]> {
    return this.on(actor, id, (tx) => feedbackOn(tx, id));
  }

  private steer<Result>(actor: Actor, id: string, act: Act<Result>): Promise<Result> {
    return this.on(actor, id, async (tx, turn, caller) => {
      actor.require('read', 'Conversation', {
        ...(await conversationById(tx, turn.conversationId)),
        requesterId: turn.requesterId,
      });
      return act(tx, turn, caller);
    });
  }

  private on<Result>(actor: Actor, id: string, act: Act<Result>): Promise<Result> {
    return this.db.run(actor.tenantId, async (tx) => {
      const turn = await readableTurn(tx, actor, id);
      return act(tx, turn, callerOf(actor, await botById(tx, turn.botId)));
    });
  }
}
