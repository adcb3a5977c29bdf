import { Injectable } from '@nestjs/common';
import { withThreads } from '#libs/conversations';
import { TenantDb, type TenantTx } from '#libs/tenancy';
import { PAGE } from './rank.js';
import { speakerTerm, stemmerFor, wordsOf } from './terms.js';

const AT_ONCE = 1000;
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

/** What is locked is left for the next time. */
async function takeUnindexed(tx: TenantTx, roomId: string, exceptTurnId: string | undefined): Promise<Unindexed[]> {
  const [, conversationIds] = await Promise.all([
    tx.rows(`select pg_advisory_xact_lock(hashtextextended('index of ' || $1, 0))`, [roomId]),
    withThreads(tx, roomId),
  ]);
  return tx.rows<Unindexed>(
    `with next as materialized (
       select id, position, octet_length(text) as size from message
       where conversation_id = any($1) and not is_indexed and (kind <> 'trigger' or turn_id is distinct from $2)
       order by position limit ${AT_ONCE} for no key update skip locked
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
  const [, termsOf, ends] = await Promise.all([
    // An edited message is indexed anew.
    tx.rows('delete from search_document where message_id = any($1)', [messages.map(({ id }) => id)]),
    stemmerFor(
      tx,
      worded.flatMap(({ words }) => words),
    ),
    tx.rows<{ day: number; next: number }>(
      `select day, max(page * ${PAGE} + cardinality(lengths)) as next from search_page where room_id = $1 and day = any($2) group by day`,
      [roomId, [...new Set(worded.map(({ day }) => day))]],
    ),
  ]);
  const nextPlaces = new Map(ends.map(({ day, next }) => [day, next]));
  const lists = new Map<string, { term: string; day: number; page: number; items: number[] }>();
  const append = (term: string, day: number, page: number, items: number[]): void => {
    const key = `${day} ${page} ${term}`;
    const list = lists.get(key) ?? { term, day, page, items: [] };
    lists.set(key, list);
    list.items.push(...items);
  };
  const documents = worded.map(({ id, day, authorName, words }) => {
    const place = nextPlaces.get(day) ?? 0;
    nextPlaces.set(day, place + 1);
    const [page, terms] = [Math.floor(place / PAGE), termsOf(words)];
    const counted = Map.groupBy([...terms, speakerTerm(authorName)], (term) => term);
    for (const [term, { length }] of counted)
      append(term, day, page, Array<number>(Math.min(length, MOST_REPEATS)).fill(place % PAGE));
    append('', day, page, [Math.max(1, terms.length)]);
    return { id, day, place, terms: [...counted.keys()] };
  });
  await tx.rows(
    `with documents as (
       insert into search_document (room_id, message_id, day, place, terms)
       select $1::uuid, * from json_to_recordset($2) as d (id uuid, day int, place int, terms text[])
     ), lists as (
       select * from json_to_recordset($3) as l (term text, day int, page int, items int[])
     ), pages as (
       insert into search_page (room_id, day, page, lengths) select $1, day, page, items from lists where term = ''
       on conflict (tenant_id, room_id, day, page) do update set lengths = search_page.lengths || excluded.lengths
     )
     insert into posting (room_id, term, day, page, places) select $1, term, day, page, items from lists where term <> ''
     on conflict (tenant_id, room_id, term, day, page) do update set places = posting.places || excluded.places`,
    [roomId, JSON.stringify(documents), JSON.stringify([...lists.values()])],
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
