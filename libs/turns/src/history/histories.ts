import { Injectable } from '@nestjs/common';
import { type CallRecord, callsOfTurn } from '#libs/billing';
import { findBot } from '#libs/bots';
import {
  findNamedRoom,
  readableConversation,
  type RoomName,
  type Transcript,
  transcriptOf,
  type TranscriptRequest,
} from '#libs/conversations';
import { notFound, type Page, pageOf, type PageRequest } from '#libs/foundation';
import type { Actor } from '#libs/identity';
import { TenantDb, type TenantTx } from '#libs/tenancy';
import { readableTurn } from '../turn-reader.js';
import { withoutWorkNotes } from '../words.js';
import { selectTurnRecords, type TurnRecord } from './turn-records.js';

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

/** Oldest first. */
async function sessionsOf(
  tx: TenantTx,
  conversationId: string | undefined,
  { after, limit }: PageRequest,
): Promise<Page<SessionRecord>> {
  const rows = await tx.rows<SessionRecord>(
    `select id, number, previous, closed_because as "closedBecause", handover->>'summary' as summary,
       context_tokens as "contextTokens", created_at as "createdAt",
       array(select id from turn where conversation_id = $1 and session_id = s.id order by position) as "turnIds"
     from (select *, lag(id) over (partition by number order by id) as previous from session where conversation_id = $1) s
     where $2::uuid is null or id > $2 order by id limit $3`,
    [conversationId, after, limit + 1],
  );
  return pageOf(rows, limit);
}

/** What has happened in a conversation: its messages, its sessions, and its turns with their cost. */
@Injectable()
export class Histories {
  constructor(private readonly db: TenantDb) {}

  transcript(actor: Actor, id: string, request: TranscriptRequest): Promise<Transcript & { turns: TurnRecord[] }> {
    return this.reading(actor, id, async (tx) => {
      const transcript = await transcriptOf(tx, id, request);
      const turnIds = transcript.items.flatMap(({ turnId }) => turnId ?? []);
      // Of what colleagues do for this room, people need what they can still stop, answer or save.
      const delegated = `conversation_id = any(array(select id from conversation where home_id = $2)) and requester_id = $1
        and (ended_at is null or work->>'state' in ('private', 'unfinished', 'conflict'))`;
      const turns = await selectTurnRecords(
        tx,
        actor,
        `(conversation_id = $2 and id = any($3)) or (${delegated}) order by id`,
        [id, turnIds],
      );
      const withWork = new Set(turns.filter(({ changes }) => changes).map((turn) => turn.id));
      const items = transcript.items.map((message) =>
        (message.kind === 'reply' || message.kind === 'notice') && withWork.has(message.turnId ?? '')
          ? { ...message, text: withoutWorkNotes(message.text) }
          : message,
      );
      return { ...transcript, items, turns };
    });
  }

  sessions(actor: Actor, id: string, page: PageRequest): Promise<Page<SessionRecord>> {
    return this.reading(actor, id, (tx) => sessionsOf(tx, id, page));
  }

  sessionsOfRoom(actor: Actor, botSlug: string, name: RoomName, page: PageRequest): Promise<Page<SessionRecord>> {
    return this.db.run(actor.tenantId, async (tx) => {
      const conversation = await findNamedRoom(tx, actor, await findBot(tx, actor, botSlug, 'use'), name);
      return sessionsOf(tx, conversation?.id, page);
    });
  }

  /** Newest first. */
  turns(
    actor: Actor,
    id: string,
    { after, limit, session }: PageRequest & { session?: string },
  ): Promise<Page<TurnRecord>> {
    const condition =
      'conversation_id = $2 and session_id = coalesce($3, session_id) and ($4::uuid is null or id < $4) order by id desc limit $5';
    return this.reading(actor, id, async (tx) =>
      pageOf(await selectTurnRecords(tx, actor, condition, [id, session, after, limit + 1]), limit),
    );
  }

  turn(actor: Actor, id: string): Promise<TurnRecord & { calls: CallRecord[] }> {
    return this.db.run(actor.tenantId, async (tx) => {
      await readableTurn(tx, actor, id);
      const [[record], calls] = await Promise.all([selectTurnRecords(tx, actor, 'id = $2', [id]), callsOfTurn(tx, id)]);
      if (!record) throw notFound('turn');
      return { ...record, calls };
    });
  }

  private reading<Result>(actor: Actor, id: string, read: (tx: TenantTx) => Promise<Result>): Promise<Result> {
    return this.db.run(actor.tenantId, async (tx) => {
      await readableConversation(tx, actor, id);
      return read(tx);
    });
  }
}
