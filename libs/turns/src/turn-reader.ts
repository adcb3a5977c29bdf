import { Injectable } from '@nestjs/common';
import { type LoggedEvent, logTopic, readLog } from '#libs/audit';
import { botById, findBot } from '#libs/bots';
import {
  attachmentsOfTurn,
  AttachmentStore,
  conversationById,
  findNamedRoom,
  isQuiet,
  type Language,
  type RoomName,
} from '#libs/conversations';
import { notFound, Notifications, type Page, pageOf, type PageRequest } from '#libs/foundation';
import type { Actor } from '#libs/identity';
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

export interface SessionRecord {
  id: string;
  number: number;
  previous: string | null;
  closedBecause: string | null;
  summary: string | null;
  contextTokens: number;
  createdAt: Date;
  turnIds: string[];
}

function isUnderWay({ status }: Turn): boolean {
  return status === 'queued' || status === 'running';
}

export async function readableTurn(tx: TenantTx, actor: Actor, id: string): Promise<Turn> {
  const turn = await findTurn(tx, id);
  const mayRead =
    turn &&
    actor.can('read', 'Conversation', {
      ...(await conversationById(tx, turn.conversationId)),
      requesterId: turn.requesterId,
    }) &&
    actor.can('use', 'Bot', await botById(tx, turn.botId));
  if (!mayRead) throw notFound('turn');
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
        const { conversationId, outcome } = await readableTurn(tx, actor, id);
        const [isPending, items] = await Promise.all([isUnderReview(tx, conversationId, id), changesOfTurn(tx, id)]);
        return { isReviewed: outcome !== null && !isPending, items };
      });
      if (answer.isReviewed) break;
    }
    return answer;
  }

  /** A room's sessions, oldest first. */
  sessions(actor: Actor, botSlug: string, name: RoomName, { after, limit }: PageRequest): Promise<Page<SessionRecord>> {
    return this.db.run(actor.tenantId, async (tx) => {
      const conversation = await findNamedRoom(tx, actor, await findBot(tx, actor, botSlug, 'use'), name);
      const rows = await tx.rows<SessionRecord>(
        `select id, number, previous, closed_because as "closedBecause", handover->>'summary' as summary,
           context_tokens as "contextTokens", created_at as "createdAt",
           array(select id from turn where session_id = s.id order by position) as "turnIds"
         from (select *, lag(id) over (partition by number order by id) as previous from session where conversation_id = $1) s
         where $2::uuid is null or id > $2 order by id limit $3`,
        [conversation?.id, after, limit + 1],
      );
      return pageOf(rows, limit);
    });
  }

  events(actor: Actor, id: string, page: PageRequest): Promise<Page<LoggedEvent>> {
    return this.db.run(actor.tenantId, async (tx) => {
      const { conversationId } = await readableTurn(tx, actor, id);
      return readLog(tx, { conversationId, turnId: id }, page);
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
        const found = await readableTurn(tx, actor, id);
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
