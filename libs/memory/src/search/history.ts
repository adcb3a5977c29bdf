import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { findBot } from '#libs/bots';
import { type Citation, Citations, type Conversation, findNamedRoom, type RoomName } from '#libs/conversations';
import { shorten } from '#libs/foundation';
import type { AgentTool } from '#libs/gateway';
import type { Actor } from '#libs/identity';
import { inert, section } from '#libs/sessions';
import { currentTenant, localDate, TenantDb, type TenantTx } from '#libs/tenancy';
import { Indexer } from './indexer.js';
import { unpack } from './page.js';
import { namedPeriod, namedSpeaker } from './query.js';
import { type Postings, rank } from './rank.js';
import { stemmerFor, wordsOf } from './terms.js';

const MOST_TERMS = 64;
/** A name in a message mostly addresses that person, but "Bill" and "Sales" are words too. */
const NAME_WEIGHT = 0.25;
const HIT_CHARACTERS = 600;

export const SearchWords = z.string().trim().min(1).max(500);

const ToolInput = z.object({
  query: SearchWords.describe("Words that the message would hold. A person's name or a date favours their messages."),
  limit: z.int().min(1).max(30).default(10),
});

/** Each step skips to the next name, where a plain `distinct` would read every page of every speaker. */
const SPEAKERS = `with recursive speakers as (
    select '@' collate "C" as term
    union all
    select (select min(term) from posting where room_id = $1 and term > speakers.term and term < 'A') from speakers where term is not null
  ) select term from speakers where term > '@'`;

/** The part of a long message where the query's words first come. */
function around(text: string, query: string): string {
  const lower = text.toLowerCase();
  const words = wordsOf(query, true).toSorted((a, b) => b.length - a.length);
  const found = words.map((word) => lower.indexOf(word)).find((place) => place >= 0) ?? 0;
  const from = text.length <= HIT_CHARACTERS ? 0 : Math.max(0, found - HIT_CHARACTERS / 3);
  return (from > 0 ? '…' : '') + shorten(text.slice(from).toWellFormed(), HIT_CHARACTERS);
}

/** Searches what was said in a room and its threads, across sessions. */
@Injectable()
export class History {
  constructor(
    private readonly db: TenantDb,
    private readonly indexer: Indexer,
    private readonly citations: Citations,
  ) {}

  async searchFor(actor: Actor, botSlug: string, name: RoomName, query: string, limit: number): Promise<Citation[]> {
    const conversation = await this.db.run(actor.tenantId, async (tx) =>
      findNamedRoom(tx, actor, await findBot(tx, actor, botSlug, 'use'), name),
    );
    return conversation ? this.search(actor.tenantId, conversation, query, limit) : [];
  }

  tool(tenantId: string, conversation: Conversation, turnId: string): AgentTool<typeof ToolInput> {
    return {
      name: 'search_history',
      description:
        "Searches this chat's earlier messages, also those that were not addressed to you and those of earlier sessions. It matches words, so try others if the first find nothing.",
      input: ToolInput,
      run: async ({ query, limit }) => {
        const hits = await this.search(tenantId, conversation, query, limit, turnId);
        const quoted = hits.map(({ authorName, sentAt, url, text }) =>
          section('hit', inert(around(text, query)), {
            from: authorName,
            at: sentAt.toISOString(),
            link: this.citations.absolute(url),
          }),
        );
        return quoted.join('\n') || 'Nothing was found.';
      },
    };
  }

  private async search(
    tenantId: string,
    { id, parentId }: Conversation,
    query: string,
    limit: number,
    turnId?: string,
  ): Promise<Citation[]> {
    const roomId = parentId ?? id;
    await this.indexer.catchUp(tenantId, roomId, turnId);
    return this.db.run(tenantId, async (tx) => {
      const documents = await tx.rows<{ id: string }>(
        `select (select message_id from search_document where room_id = $1 and number = best) as id
         from unnest($2::int[]) with ordinality as ranked (best, rank) order by rank`,
        [roomId, await this.best(tx, roomId, query, limit)],
      );
      const ids = documents.map((document) => document.id);
      return (await this.citations.ofMessages(tx, ids)).toSorted((a, b) => ids.indexOf(a.id) - ids.indexOf(b.id));
    });
  }

  private async best(tx: TenantTx, roomId: string, query: string, limit: number): Promise<number[]> {
    const [speakers, { timeZone }] = await Promise.all([
      tx.rows<{ term: string }>(SPEAKERS, [roomId]),
      currentTenant(tx),
    ]);
    const { speaker, rest } = namedSpeaker(
      query,
      speakers.map(({ term }) => term),
    );
    const [all, others] = [wordsOf(query, true), wordsOf(rest, true)];
    const termsOf = await stemmerFor(tx, [...all, ...others]);
    const [own, whole] = [termsOf(others), termsOf(all)];
    const terms = [...new Set([...own, ...whole, ...(own.length === 0 && speaker ? [speaker] : [])])].slice(
      0,
      MOST_TERMS,
    );
    // One statement, so that the pages and the postings are of one moment.
    const [rows, isInPeriod] = await Promise.all([
      tx.rows<{ term: string; page: number; bytes: Buffer; places: string }>(
        `select '' as term, page, messages as bytes, '' as places from search_page where room_id = $1
         union all
         select term, page, '', places::text
         from unnest($2::text[]) as wanted, lateral (select * from posting where room_id = $1 and term = wanted offset 0) own`,
        [roomId, [...new Set([...terms, ...(speaker ? [speaker] : [])])]],
      ),
      namedPeriod(query, localDate(new Date(), timeZone)),
    ]);
    const byTerm = Map.groupBy(rows, ({ term }): string | undefined => term);
    const postingsOf = (term: string | undefined): Postings =>
      (byTerm.get(term) ?? []).map(({ page, places }) => ({
        page,
        places: JSON.parse(`[${places.slice(1, -1)}]`) as number[],
      }));
    return rank({
      row: unpack((byTerm.get('') ?? []).toSorted((a, b) => a.page - b.page)),
      terms: terms
        .map((term) => ({ postings: postingsOf(term), weight: own.includes(term) ? 1 : NAME_WEIGHT }))
        .filter(({ postings }) => postings.length > 0),
      speaker: postingsOf(speaker),
      isInPeriod,
      limit,
    });
  }
}
