import { z } from 'zod';
import { eraseAllSaidBy, eraseSaid, type Sighting, type Traces } from '#libs/conversations';
import type { TenantTx } from '#libs/tenancy';
import { exactWordsOf, gistOf } from './checks/wording.js';
import type { Entry, Source } from './entry.js';
import { changesOfEntries, selectEntries } from './ledger.js';

/** Fewer words, such as "in Berlin", stand in many messages that have nothing to do with it. Two characters of Chinese are one. */
const LEAST_WORDS = 3;
const SHORTEST_CODE = 4;
const ECHO = 2 / 3;

/** What traces are known by. */
export const Clues = z.object({
  /** Entries' texts and quotes. */
  phrases: z.array(z.string()),
  /** The words of each text, less its authors' names. */
  gists: z.array(z.array(z.string())),
});
export type Clues = z.infer<typeof Clues>;

/** What has been taken out of the ledger and the messages, and where traces of it may be left. */
export interface Erased {
  clues: Clues;
  /** Conversations that have had its sources. */
  sightings: Sighting[];
  /** Scopes that have shown it, from then on. */
  shown: (Pick<Entry, 'scope' | 'owner'> & { since: Date })[];
  /** The author's key, where it is a whole person. */
  person?: string;
}

/** What erasing needs of turns, which live a floor above. */
export abstract class ErasurePort {
  /** Has the traces erased, once the transaction has committed. Resolves with the erasure's id. */
  abstract begin(tx: TenantTx, memberId: string, erased: Erased): Promise<string>;
}

/** With its history, and the messages that it came from. The ledger is locked. */
export async function eraseEntry(tx: TenantTx, entry: Entry): Promise<Erased> {
  const { messageIds, ...erased } = await eraseEntries(tx, await withSameWords(tx, entry));
  return { ...erased, sightings: await eraseSaid(tx, messageIds) };
}

/** Their scope, every entry that has ever rested on their words, and all their messages. The ledger is locked. */
export async function erasePerson(tx: TenantTx, authorKey: string): Promise<Erased> {
  const entries = await selectEntries(
    tx,
    'owner = $1 or id in (select entry_id from entry_change where sources @> $2)',
    [authorKey, JSON.stringify([{ authorKey }])],
  );
  const { clues, shown } = await eraseEntries(tx, entries);
  return { clues, shown, person: authorKey, sightings: await eraseAllSaidBy(tx, authorKey) };
}

/** It, and entries that quote the same words: those that it was merged with, and others from the same passage. */
async function withSameWords(tx: TenantTx, entry: Entry): Promise<Entry[]> {
  const own = (await changesOfEntries(tx, [entry.id])).flatMap((change) => change.sources);
  const candidates = await selectEntries(
    tx,
    'id in (select entry_id from entry_change where sources @> any($1::jsonb[]))',
    [own.map(({ authorKey, at }) => JSON.stringify([{ authorKey, at }]))],
  );
  const changes = await changesOfEntries(
    tx,
    candidates.map(({ id }) => id),
  );
  const overlaps = ({ at, quote }: Source): boolean =>
    own.some((source) => source.at === at && (source.quote.includes(quote) || quote.includes(source.quote)));
  return candidates.filter(({ id }) =>
    changes.some(({ entryId, sources }) => entryId === id && sources.some(overlaps)),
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
  const [texts, names] = [
    [...new Set(changes.map(({ text }) => text))],
    gistOf(sources.map(({ author }) => author).join(' ')),
  ];
  return {
    clues: {
      phrases: [...new Set([...texts, ...sources.map(({ quote }) => quote)])],
      gists: texts.map((text) => [...gistOf(text).difference(names)]),
    },
    messageIds: sources.flatMap(({ messageId }) => messageId ?? []),
    shown: entries.map(({ id, scope, owner }) => ({
      scope,
      owner,
      since: changes.find(({ entryId }) => entryId === id)?.at ?? new Date(0),
    })),
  };
}

const wordsIn = (gist: Iterable<string>): number =>
  Array.from(gist).reduce((sum, word) => sum + (/\p{sc=Han}/u.test(word) ? 0.5 : 1), 0);

/** A bot's words give an entry away if they hold most of its words, or one of its codes or numbers. */
export function tracesOf({ phrases, gists }: Clues): Traces {
  const telling = phrases.filter((phrase) => wordsIn(gistOf(phrase)) >= LEAST_WORDS);
  const codes = phrases.flatMap((phrase) => exactWordsOf(phrase)).filter(({ length }) => length >= SHORTEST_CODE);
  const isRepeatedIn = (text: string): boolean => telling.some((phrase) => text.includes(phrase));
  return {
    isRepeatedIn,
    isEchoedIn(text) {
      const [said, exact] = [gistOf(text), exactWordsOf(text)];
      return (
        isRepeatedIn(text) ||
        codes.some((code) => exact.includes(code)) ||
        gists.some((gist) => wordsIn(gist) >= 1 && gist.filter((word) => said.has(word)).length >= ECHO * gist.length)
      );
    },
  };
}
