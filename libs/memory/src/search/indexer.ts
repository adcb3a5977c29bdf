import { Injectable } from '@nestjs/common';
import { withThreads } from '#libs/conversations';
import { TenantDb, type TenantTx } from '#libs/tenancy';
import { BYTES_PER_MESSAGE, pack, PAGE } from './page.js';
import { speakerTerm, stemmerFor, wordsOf } from './terms.js';

const CHARACTERS_AT_ONCE = 500_000;
/** More of one word in one message adds nothing to its score. */
const MOST_REPEATS = 8;
/** Talk is indexed in batches once it is this old, and before that only when its room is searched. */
const BACKGROUND_AFTER = '5 minutes';
const SWEEP_EVERY_MS = 30_000;
const SWEEP_FOR_MS = 10_000;

interface Unindexed {
  id: string;
  authorName: string;
  day: number;
  /** Null for what is not searched: commands, and copies of what stands elsewhere in the room. */
  text: string | null;
}

interface Document {
  id: string;
  number: number;
  day: number;
  length: number;
  /** By term. */
  counts: Map<string, number>;
}

/** What is locked is left for the next time. */
async function takeUnindexed(tx: TenantTx, roomId: string, exceptTurnId: string | undefined): Promise<Unindexed[]> {
  const [, conversationIds] = await Promise.all([
    // A room's backlog comes and goes faster than PostgreSQL's statistics, which would have it read every message.
    tx.rows(
      `select pg_advisory_xact_lock(hashtextextended('index of ' || $1, 0)),
      set_config('enable_seqscan', 'off', true), set_config('enable_bitmapscan', 'off', true)`,
      [roomId],
    ),
    withThreads(tx, roomId),
  ]);
  return tx.rows<Unindexed>(
    `with next as materialized (
       select id, position, octet_length(text) as size from message
       where conversation_id = any($1) and not is_indexed and (kind <> 'trigger' or turn_id is distinct from $2)
       order by position limit ${PAGE} for no key update skip locked
     ), taken as (
       update message m set is_indexed = true
       where id = any(array(select id from (select id, sum(size) over (order by position) - size as before from next) n where before < ${CHARACTERS_AT_ONCE}))
       returning id, author_name, sent_at, position, case
         when mark is null and (kind in ('trigger', 'reply') or (kind = 'observe' and not exists (
           select from message own where own.sender_key = m.sender_key and own.turn_id = m.turn_id and own.kind = 'trigger')))
         then concat_ws(' ', text, (select string_agg(part #>> '{}', ' ') from (
           select jsonb_path_query(extras, '$.enclosures[*].text') union all select jsonb_path_query(extras, '$.files[*].name')) parts (part)))
       end as text
     )
     select id, author_name as "authorName", text, (sent_at at time zone (select time_zone from tenant))::date - '1970-01-01' as day
     from taken order by sent_at, position`,
    [conversationIds, exceptTurnId ?? null],
  );
}

async function store(tx: TenantTx, roomId: string, messages: Unindexed[]): Promise<void> {
  const worded = messages.flatMap(({ text, ...message }) =>
    text === null ? [] : [{ ...message, words: wordsOf(text, false) }],
  );
  const [, termsOf, [last]] = await Promise.all([
    // An edited message is indexed anew.
    tx.rows('delete from search_document where message_id = any($1)', [messages.map(({ id }) => id)]),
    stemmerFor(
      tx,
      worded.flatMap(({ words }) => words),
    ),
    tx.rows<{ next: number }>(
      `select page * ${PAGE} + length(messages) / ${BYTES_PER_MESSAGE} as next from search_page where room_id = $1 order by page desc limit 1`,
      [roomId],
    ),
  ]);
  const documents = worded.map(({ id, day, authorName, words }, index): Document => {
    const terms = termsOf(words);
    const counts = new Map([[speakerTerm(authorName), 1]]);
    for (const term of terms) counts.set(term, Math.min(MOST_REPEATS, (counts.get(term) ?? 0) + 1));
    return { id, day, number: (last?.next ?? 0) + index, length: terms.length, counts };
  });
  for (const [page, own] of Map.groupBy(documents, ({ number }) => Math.floor(number / PAGE)))
    await append(tx, roomId, page, own);
}

async function append(tx: TenantTx, roomId: string, page: number, documents: Document[]): Promise<void> {
  const postings = new Map<string, number[]>();
  for (const { number, counts } of documents) {
    for (const [term, count] of counts) {
      const places = postings.get(term) ?? [];
      postings.set(term, places);
      for (let repeat = 0; repeat < count; repeat++) places.push(number % PAGE);
    }
  }
  await tx.rows(
    `with documents as (
       insert into search_document (room_id, message_id, number, terms)
       select $1::uuid, * from json_to_recordset($3) as d (id uuid, number int, terms text[])
     ), page as (
       insert into search_page (room_id, page, messages) values ($1, $2, $4)
       on conflict (tenant_id, room_id, page) do update set messages = search_page.messages || excluded.messages
     )
     insert into posting (room_id, term, page, places)
     select $1, term, $2, places from json_to_recordset($5) as p (term text, places smallint[]) order by term collate "C"
     on conflict (tenant_id, room_id, term, page) do update set places = posting.places || excluded.places`,
    [
      roomId,
      page,
      JSON.stringify(documents.map(({ id, number, counts }) => ({ id, number, terms: [...counts.keys()] }))),
      pack(documents),
      JSON.stringify(Array.from(postings, ([term, places]) => ({ term, places }))),
    ],
  );
}

/** Indexes messages apart from their way in, which stays one transaction with one insert. */
@Injectable()
export class Indexer {
  private nextSweepAt = 0;

  constructor(private readonly db: TenantDb) {}

  /** A turn's own question is left out, or it would be the best answer to itself. */
  async catchUp(tenantId: string, roomId: string, exceptTurnId?: string): Promise<void> {
    while (await this.indexSome(tenantId, roomId, exceptTurnId));
  }

  /** Tenants take turns, a batch each. */
  async sweep(): Promise<void> {
    if (Date.now() < this.nextSweepAt) return;
    const stopAt = Date.now() + SWEEP_FOR_MS;
    const due = await this.db.lookUp('tenants_with_unindexed_talk', BACKGROUND_AFTER);
    for (const tenantId of due) {
      const [room] = await this.db.run(tenantId, (tx) =>
        tx.rows<{ id: string }>(
          `select coalesce(parent_id, id) as id from conversation where id = (
             select conversation_id from message where not is_indexed and created_at < now() - $1::interval limit 1)`,
          [BACKGROUND_AFTER],
        ),
      );
      if (room && (await this.indexSome(tenantId, room.id)) && Date.now() < stopAt) due.push(tenantId);
    }
    this.nextSweepAt = Date.now() < stopAt ? Date.now() + SWEEP_EVERY_MS : 0;
  }

  private indexSome(tenantId: string, roomId: string, exceptTurnId?: string): Promise<boolean> {
    return this.db.run(tenantId, async (tx) => {
      const messages = await takeUnindexed(tx, roomId, exceptTurnId);
      if (messages.length > 0) await store(tx, roomId, messages);
      return messages.length > 0;
    });
  }
}
