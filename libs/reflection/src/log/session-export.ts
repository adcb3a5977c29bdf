import { Readable } from 'node:stream';
import { isDeepStrictEqual } from 'node:util';
import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { isIntact, type LoggedEvent, readLog } from '#libs/audit';
import { readableConversation } from '#libs/conversations';
import { notFound } from '#libs/foundation';
import type { Actor } from '#libs/identity';
import { TenantDb } from '#libs/tenancy';

const SESSION_FILE = { format: 'workmate-session', version: 1 } as const;
/** A request comes back whole, and can be megabytes. */
const EVENTS_AT_ONCE = 50;

const Fields = z.record(z.string(), z.unknown());

/** Each request repeats the one before it, so a file that held them whole would grow with the square of its session. */
class Abridger {
  private readonly last = new Map<string, unknown[]>();

  lineOf(turnId: string, event: LoggedEvent): object {
    const line = { line: 'event', turnId, ...event };
    if (event.type !== 'model_request' || event.payload === undefined) return line;
    const [payload, kept] = [Fields.parse(event.payload), {} as Record<string, number>];
    for (const field of event.data.purpose === 'turn' ? Object.keys(event.data.lists ?? {}) : []) {
      const [items, before] = [z.array(z.unknown()).parse(payload[field]), this.last.get(field) ?? []];
      const firstNew = items.findIndex(
        (item, place) => place >= before.length || !isDeepStrictEqual(item, before[place]),
      );
      kept[field] = firstNew < 0 ? items.length : firstNew;
      payload[field] = items.slice(kept[field]);
      this.last.set(field, items);
    }
    return { ...line, payload, kept, isIntact: isIntact(event) };
  }
}

@Injectable()
export class SessionExports {
  constructor(private readonly db: TenantDb) {}

  /** JSON Lines. The right to read it is checked before the first. */
  async open(actor: Actor, sessionId: string): Promise<Readable> {
    const { conversationId, turns } = await this.db.run(actor.tenantId, async (tx) => {
      const [session] = await tx.rows<{ id: string }>('select conversation_id as id from session where id = $1', [
        sessionId,
      ]);
      if (!session) throw notFound('session');
      await readableConversation(tx, actor, session.id).catch(() => Promise.reject(notFound('session')));
      const own = await tx.rows<{
        id: string;
        requesterId: string;
        kind: 'direct' | 'group';
        memberId: string | null;
        channelId: string | null;
      }>(
        `select t.id, status, revision, base_commit as "baseCommit", requester_id as "requesterId", t.created_at as "createdAt",
           c.kind, c.member_id as "memberId", c.channel_id as "channelId"
         from turn t join conversation c on c.id = conversation_id
         where conversation_id = $1 and (session_id = $2 or exists (
           select from event where turn_id = t.id and type = 'prompt' and data->>'sessionId' = $2::text)) order by position`,
        [session.id, sessionId],
      );
      for (const turn of own) actor.require('inspect', 'Conversation', turn);
      return {
        conversationId: session.id,
        turns: own.map(({ kind: _kind, memberId: _member, channelId: _channel, ...turn }) => turn),
      };
    });
    const header = { ...SESSION_FILE, sessionId, conversationId, exportedAt: new Date(), turns: turns.length };
    return Readable.from(this.lines(actor.tenantId, header, turns)).map((line) => `${JSON.stringify(line)}\n`);
  }

  private async *lines(
    tenantId: string,
    header: { conversationId: string },
    turns: { id: string }[],
  ): AsyncGenerator<object> {
    const abridger = new Abridger();
    yield header;
    for (const turn of turns) {
      yield { line: 'turn', ...turn };
      const scope = { conversationId: header.conversationId, turnId: turn.id };
      for (let after: string | null | undefined; after !== null;) {
        const page = { after, limit: EVENTS_AT_ONCE };
        const { items, next } = await this.db.run(tenantId, (tx) => readLog(tx, scope, page));
        yield* items.map((event) => abridger.lineOf(turn.id, event));
        after = next;
      }
    }
    yield { line: 'end' };
  }
}
