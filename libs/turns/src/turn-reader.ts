import { Injectable } from '@nestjs/common';
import { type LoggedEvent, logTopic, readLog } from '#libs/audit';
import { botById } from '#libs/bots';
import {
  attachmentsOfTurn,
  AttachmentStore,
  conversationById,
  isQuiet,
  type Language,
  mayRead,
} from '#libs/conversations';
import { notFound, Notifications, type Page, type PageRequest } from '#libs/foundation';
import { Actor, memberById } from '#libs/identity';
import { type Change, changesOfTurn } from '#libs/memory';
import { TenantDb, type TenantTx } from '#libs/tenancy';
import { Narration, type Progress, type View, VIEWED_EVENTS, Viewer } from '#libs/turn-view';
import type { FileContent } from '#libs/workspaces';
import { choresTopic, isUnderReview } from './afterwards/chore.js';
import { findTurn, type Turn } from './turn.js';

const EVENTS_AT_ONCE = 500;

/** With how its room wants it drawn. */
export interface RoomView extends View {
  language: Language;
  isQuiet: boolean;
}

/** `idle` comes about once a second, for whoever has a connection to keep alive. */
export type LiveUpdate =
  | { kind: 'progress'; id: string; progress: Progress }
  | { kind: 'view'; view: RoomView }
  | { kind: 'idle' }
  | { kind: 'ended'; turn: Turn };

function isUnderWay({ status }: Turn): boolean {
  return status === 'queued' || status === 'running';
}

/** For reading only: someone who oversees a direct chat has no say in it. */
export async function readableTurn(tx: TenantTx, actor: Actor, id: string): Promise<Turn> {
  const turn = await findTurn(tx, id);
  if (!turn) throw notFound('turn');
  const [conversation, bot] = await Promise.all([conversationById(tx, turn.conversationId), botById(tx, turn.botId)]);
  if (!(await mayRead(tx, actor, conversation, bot, turn.requesterId))) throw notFound('turn');
  return turn;
}

/** For what the model was given, and what was remembered. */
export async function inspectableTurn(tx: TenantTx, actor: Actor, id: string): Promise<Turn> {
  const turn = await readableTurn(tx, actor, id);
  actor.require('inspect', 'Conversation', {
    ...(await conversationById(tx, turn.conversationId)),
    requesterId: turn.requesterId,
  });
  return turn;
}

@Injectable()
export class TurnReader {
  constructor(
    private readonly db: TenantDb,
    private readonly notifications: Notifications,
    private readonly store: AttachmentStore,
  ) {}

  /** Answers when the turn ends or needs a person, or else when `patience` aborts. */
  async get(actor: Actor, id: string, patience: AbortSignal): Promise<Turn> {
    let turn: Turn | undefined;
    for await (const _ of this.notifications.watch(id, patience)) {
      const isChecked = turn !== undefined;
      turn = await this.db.run(actor.tenantId, (tx) => (isChecked ? findTurn(tx, id) : readableTurn(tx, actor, id)));
      if (!turn || !isUnderWay(turn)) break;
    }
    if (!turn) throw notFound('turn');
    return turn;
  }

  /** What a turn did to memory. It answers when the turn's review is over, or else when `patience` aborts. */
  async remembered(actor: Actor, id: string, patience: AbortSignal): Promise<{ isReviewed: boolean; items: Change[] }> {
    let answer = { isReviewed: false, items: [] as Change[] };
    for await (const _ of this.notifications.watch(choresTopic(id), patience)) {
      answer = await this.db.run(actor.tenantId, async (tx) => {
        const { conversationId, outcome } = await inspectableTurn(tx, actor, id);
        const [isPending, items] = await Promise.all([isUnderReview(tx, conversationId, id), changesOfTurn(tx, id)]);
        return { isReviewed: outcome !== null && !isPending, items };
      });
      if (answer.isReviewed) break;
    }
    return answer;
  }

  /** `isBrief` leaves out what was sent to the model and what it sent back, which is nearly all of a log. */
  events(actor: Actor, id: string, page: PageRequest, isBrief: boolean): Promise<Page<LoggedEvent>> {
    return this.db.run(actor.tenantId, async (tx) => {
      const { conversationId } = await inspectableTurn(tx, actor, id);
      return readLog(
        tx,
        { conversationId, turnId: id },
        page,
        undefined,
        isBrief ? ['model_request', 'model_response'] : [],
      );
    });
  }

  async sentFile(actor: Actor, id: string, name: string): Promise<FileContent | undefined> {
    const sent = await this.db.run(actor.tenantId, async (tx) =>
      attachmentsOfTurn(tx, (await readableTurn(tx, actor, id)).id),
    );
    const file = sent.find((each) => each.name === name && each.size);
    return file?.size ? { size: file.size, bytes: this.store.stream(actor.tenantId, file.id) } : undefined;
  }

  /** The turn from its beginning, then as it goes on. A `view` comes first, and whenever it has changed. */
  async *follow(actor: Actor, id: string, signal: AbortSignal): AsyncGenerator<LiveUpdate, void, void> {
    const [narration, viewer] = [new Narration(), new Viewer()];
    let after: string | undefined;
    let lastView = '';
    for await (const _ of this.notifications.watch(logTopic(id), signal)) {
      // The turn is read before its events: once it has ended, they are all there.
      const [turn, quiet] = await this.db.run(actor.tenantId, async (tx) => {
        // A stream lasts long, and must end with its reader's rights.
        const member = await memberById(tx, actor.member.id);
        if (member.status === 'removed') throw notFound('turn');
        const found = await readableTurn(tx, new Actor(tx.tenantId, member), id);
        return [found, await isQuiet(tx, found.conversationId)] as const;
      });
      const updates: LiveUpdate[] = [];
      for (let more = true; more;) {
        const scope = { conversationId: turn.conversationId, turnId: id };
        const { items, next } = await this.db.run(actor.tenantId, (tx) =>
          readLog(tx, scope, { after, limit: EVENTS_AT_ONCE }, VIEWED_EVENTS),
        );
        for (const event of items) {
          viewer.add(event);
          const progress = event.type === 'agent_update' && narration.add(event.payload);
          if (progress) updates.push({ kind: 'progress', id: event.id, progress });
        }
        [after, more] = [items.at(-1)?.id ?? after, next !== null];
      }
      const view = { ...viewer.view, language: turn.terms.language, isQuiet: quiet };
      const written = JSON.stringify(view);
      if (written !== lastView) updates.splice(lastView ? updates.length : 0, 0, { kind: 'view', view });
      lastView = written;
      yield* updates;
      if (turn.outcome) return yield { kind: 'ended', turn };
      yield { kind: 'idle' };
    }
  }
}
