import { eraseAllSaidBy, eraseSaid, type Sighting, type Traces } from '#libs/conversations';
import type { TenantTx } from '#libs/tenancy';
import { exactWordsOf, gistOf } from './checks/wording.js';
import type { Entry } from './entry.js';
import { changesOfEntries, selectEntries } from './ledger.js';

/** A shorter quote, such as "yes", stands in many messages that have nothing to do with it. */
const SHORTEST_PHRASE = 8;
const SHORTEST_CODE = 4;

/** What has been taken out of the ledger and the messages, and where traces of it may be left. */
export interface Erased {
  phrases: string[];
  /** Conversations that have had its sources. */
  sightings: Sighting[];
  /** Scopes that have shown it, from then on. */
  shown: (Pick<Entry, 'scope' | 'owner'> & { since: Date })[];
}

/** What erasing needs of turns, which live a floor above. */
export abstract class ErasurePort {
  /** Has the traces erased, once the transaction has committed. Resolves with the erasure's id. */
  abstract begin(tx: TenantTx, memberId: string, erased: Erased): Promise<string>;
}

/** With its history, and the messages that it came from. The ledger is locked. */
export async function eraseEntry(tx: TenantTx, entry: Entry): Promise<Erased> {
  const { messageIds, ...erased } = await eraseEntries(tx, await withMerged(tx, entry));
  return { ...erased, sightings: await eraseSaid(tx, messageIds) };
}

/** Their scope, every entry that has ever rested on their words, and all their messages. The ledger is locked. */
export async function erasePerson(tx: TenantTx, authorKey: string): Promise<Erased> {
  const entries = await selectEntries(
    tx,
    'owner = $1 or id in (select entry_id from entry_change where sources @> $2)',
    [authorKey, JSON.stringify([{ authorKey }])],
  );
  const { phrases, shown } = await eraseEntries(tx, entries);
  return { phrases, shown, sightings: await eraseAllSaidBy(tx, authorKey) };
}

/** Entries that were merged into it, or it into them, hold the same words. */
async function withMerged(tx: TenantTx, entry: Entry): Promise<Entry[]> {
  const sources = (await changesOfEntries(tx, [entry.id])).flatMap((change) => change.sources);
  return selectEntries(
    tx,
    'id = $1 or (owner = $2 and id in (select entry_id from entry_change where sources @> any($3::jsonb[])))',
    [entry.id, entry.owner, sources.map(({ quote, at }) => JSON.stringify([{ quote, at }]))],
  );
}

async function eraseEntries(
  tx: TenantTx,
  entries: Entry[],
): Promise<Omit<Erased, 'sightings'> & { messageIds: string[] }> {
  const ids = entries.map(({ id }) => id);
  const changes = await changesOfEntries(tx, ids);
  await tx.rows('delete from entry where id = any($1)', [ids]);
  const sources = changes.flatMap((change) => change.sources);
  return {
    phrases: [...new Set([...changes.map(({ text }) => text), ...sources.map(({ quote }) => quote)])],
    messageIds: sources.flatMap(({ messageId }) => messageId ?? []),
    shown: entries.map(({ id, scope, owner }) => ({
      scope,
      owner,
      since: changes.find(({ entryId }) => entryId === id)?.at ?? new Date(0),
    })),
  };
}

/** A bot's words give a phrase away if they hold half of its words, or one of its codes or numbers. */
export function tracesOf(phrases: string[]): Traces {
  const telling = phrases.filter((phrase) => Buffer.byteLength(phrase) >= SHORTEST_PHRASE);
  const gists = telling.map((phrase) => gistOf(phrase)).filter(({ size }) => size > 0);
  const codes = phrases.flatMap((phrase) => exactWordsOf(phrase)).filter(({ length }) => length >= SHORTEST_CODE);
  const isRepeatedIn = (text: string): boolean => telling.some((phrase) => text.includes(phrase));
  return {
    isRepeatedIn,
    isEchoedIn(text) {
      const [said, exact] = [gistOf(text), exactWordsOf(text)];
      return (
        isRepeatedIn(text) ||
        codes.some((code) => exact.includes(code)) ||
        gists.some((gist) => 2 * gist.intersection(said).size >= gist.size)
      );
    },
  };
}
