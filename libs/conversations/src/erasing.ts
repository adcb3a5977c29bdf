import type { TenantTx } from '#libs/tenancy';
import type { Card } from '#libs/turn-view';
import { type Message, wholeText } from './messages.js';

export const ERASED = '[erased]';

/** Anyone may have said a shorter text. */
const DISTINCT_CHARACTERS = 12;

/** Something was in this conversation from then on. */
export interface Sighting {
  conversationId: string;
  since: Date;
}

/** `chosen` is constant SQL over `message`. Copies in a room and its threads go too. Resolves with all rooms' and threads' sightings. */
function eraseWithCopies(tx: TenantTx, chosen: string, values: unknown[]): Promise<Sighting[]> {
  return tx.rows<Sighting>(
    `with chosen as materialized (
       select m.id, sender_key, m.created_at, coalesce(parent_id, c.id) as room_id
       from (select * from message where ${chosen}) m join conversation c on c.id = conversation_id
     ), copies as materialized (
       select copy.id from chosen, unnest(array[chosen.sender_key, chosen.sender_key || '!', chosen.id::text]) as key,
         message copy join conversation c on c.id = copy.conversation_id
       where copy.sender_key = key and coalesce(c.parent_id, c.id) = room_id
     ), gone as (
       delete from message where id = any(array(select id from chosen union select id from copies))
     )
     select c.id as "conversationId", since from (select room_id, min(created_at) as since from chosen group by room_id) rooms
       join conversation c on room_id in (c.id, c.parent_id)`,
    values,
  );
}

/** Takes them out of the messages that quote or forward them. */
function eraseEnclosures(tx: TenantTx, chosen: string, values: unknown[]): Promise<Sighting[]> {
  return tx.rows<Sighting>(
    `with said as materialized (select text, author_name from message where ${chosen}), enclosed as materialized (
       select m.id, part, place, part->>'text' in (select text from said where length(text) >= ${DISTINCT_CHARACTERS})
         or (part->>'text', part->>'author') in (select text, author_name from said) as is_erased
       from message m, jsonb_array_elements(extras->'enclosures') with ordinality as parts (part, place) where extras ? 'enclosures'
     )
     update message set is_indexed = false, extras = jsonb_set(extras, '{enclosures}', kept) from (
       select id, coalesce(jsonb_agg(part order by place) filter (where not is_erased), '[]') as kept
       from enclosed group by id having bool_or(is_erased)
     ) changed where message.id = changed.id returning conversation_id as "conversationId", created_at as since`,
    values,
  );
}

async function eraseEverywhere(tx: TenantTx, chosen: string, values: unknown[]): Promise<Sighting[]> {
  return [...(await eraseEnclosures(tx, chosen, values)), ...(await eraseWithCopies(tx, chosen, values))];
}

export function eraseSaid(tx: TenantTx, messageIds: string[]): Promise<Sighting[]> {
  return eraseEverywhere(tx, 'id = any($1)', [messageIds]);
}

export function eraseAllSaidBy(tx: TenantTx, authorKey: string): Promise<Sighting[]> {
  return eraseEverywhere(tx, 'author_key = $1', [authorKey]);
}

/** What gives erased words away. */
export interface Traces {
  /** For people's own words. */
  isRepeatedIn(text: string): boolean;
  /** For the bot's and Workmate's, which may put it another way. */
  isEchoedIn(text: string): boolean;
}

/** Erases the messages that give it away, and the replies to those. The outbox keeps no text of that time. */
export async function eraseTraces(tx: TenantTx, { conversationId, since }: Sighting, traces: Traces): Promise<void> {
  const scope = [conversationId, since];
  const messages = await tx.rows<{ id: string; isOwn: boolean; isBots: boolean } & Pick<Message, 'text' | 'extras'>>(
    `select id, kind in ('answer', 'command') as "isOwn", author_key like '["bot"%' as "isBots",
       text, extras from message where conversation_id = $1 and created_at >= $2`,
    scope,
  );
  const telling = messages.filter(
    ({ isOwn, isBots, ...said }) =>
      isOwn || (isBots ? traces.isEchoedIn(said.text) : traces.isRepeatedIn(wholeText(said))),
  );
  await eraseWithCopies(tx, 'id = any($1)', [telling.map(({ id }) => id)]);
  await eraseWithCopies(
    tx,
    `conversation_id = $1 and created_at >= $2 and kind in ('reply', 'notice')
       and not exists (select from message request where request.turn_id = message.turn_id and request.kind = 'trigger')`,
    scope,
  );
  const pending = await tx.rows<{ id: string; text: string }>(
    `select id, text from delivery where conversation_id = $1 and queued_at >= $2 and status = 'pending' and text is not null`,
    scope,
  );
  await tx.rows(
    `update delivery set text = $4, progress = null
     where conversation_id = $1 and queued_at >= $2 and text is not null and id <> all($3)`,
    [...scope, pending.filter(({ text }) => !traces.isEchoedIn(text)).map(({ id }) => id), ERASED],
  );
}

/** A card that the platform shows as it is needs no stored content. */
export async function eraseCards(tx: TenantTx, turnIds: string[]): Promise<void> {
  const blank: Card = { title: ERASED, tone: 'plain', sections: [], selects: [], buttons: [] };
  await tx.rows(
    `update card set content = $2 where turn_id = any($1) and (version = shown_version or platform_id is null)
       and not exists (select from delivery where card_id = card.id and status = 'pending')`,
    [turnIds, JSON.stringify(blank)],
  );
}

/** Resolves with their ids, for the store to erase. Their rows stay, as deliveries name them. */
export async function eraseSentFiles(tx: TenantTx, turnIds: string[]): Promise<string[]> {
  const rows = await tx.rows<{ id: string }>(
    `update attachment set name = $2, key = id, size = null, problem = 'unavailable' where turn_id = any($1) returning id`,
    [turnIds, ERASED],
  );
  return rows.map(({ id }) => id);
}
