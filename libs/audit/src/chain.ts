import { z } from 'zod';
import { sha256 } from '#libs/foundation';

const Hash = z.string().regex(/^[0-9a-f]{64}$/, 'must be 64 hexadecimal digits');

/** The end of a chain at some time. It stands for every entry up to there. */
export const Head = z.object({ position: z.int().positive(), hash: Hash });
export type Head = z.infer<typeof Head>;

/** An entry as it is hashed. Its fields are loosely typed, as a changed one has to reach the check that names it. */
export const Link = z.object({
  position: z.int(),
  id: z.string(),
  at: z.string(),
  action: z.string(),
  actorId: z.string().nullable(),
  memberId: z.string().nullable(),
  /** JSON, kept as text so that no reader's way of writing JSON matters. */
  data: z.string(),
  hash: z.string(),
});
export type Link = z.infer<typeof Link>;

export const TrailFault = z.object({
  code: z.enum(['changed', 'missing', 'cut_off', 'rewritten', 'unchained']),
  position: z.int().nullable(),
  message: z.string(),
});
export type TrailFault = z.infer<typeof TrailFault>;

export interface Verdict {
  intact: boolean;
  entries: number;
  head: Head | null;
  /** The first few. */
  faults: TrailFault[];
}

/** What is known of a chain besides its entries. */
export interface Claims {
  tenantId: string;
  /** Heads that were noted at some time, and so have to be part of it. */
  heads: Head[];
  /** How many entries are stored beside the chain. */
  unchained: number;
}

const MOST_FAULTS = 20;

export function hashOf(previous: string, tenantId: string, link: Omit<Link, 'hash'>): string {
  const { position, id, at, action, actorId, memberId, data } = link;
  return sha256([previous, tenantId, position, id, at, action, actorId ?? '', memberId ?? '', data].join('\n'));
}

const span = (from: number, to: number): string => (from === to ? `Entry ${from} is` : `Entries ${from} to ${to} are`);

/** Goes on from each entry's stored hash, so that one changed entry is one fault, and later ones are found too. */
export async function verifyChain(
  { tenantId, heads, unchained }: Claims,
  links: AsyncIterable<Link> | Iterable<Link>,
): Promise<Verdict> {
  const faults: TrailFault[] = [];
  const note = (code: TrailFault['code'], position: number | null, message: string): void => {
    if (faults.length < MOST_FAULTS) faults.push({ code, position, message });
  };
  let [last, entries] = [{ position: 0, hash: '' }, 0];
  for await (const link of links) {
    const { position, hash } = link;
    const expected = last.position + 1;
    if (position > expected) note('missing', expected, `${span(expected, position - 1)} missing.`);
    else if (position < expected) note('changed', position, `Entry ${position} is repeated or out of order.`);
    else if (hash !== hashOf(last.hash, tenantId, link))
      note('changed', position, `Entry ${position} does not match its hash: it was changed.`);
    else if (heads.some((head) => head.position === position && head.hash !== hash))
      note('rewritten', position, `Entry ${position} had another hash earlier: the chain up to there was rewritten.`);
    [last, entries] = [{ position, hash }, entries + 1];
  }
  const furthest = Math.max(0, ...heads.map(({ position }) => position));
  if (furthest > last.position)
    note('cut_off', last.position + 1, `${span(last.position + 1, furthest)} missing from the end.`);
  if (unchained > 0) note('unchained', null, `Entries that were put in beside the chain: ${unchained}.`);
  return { intact: faults.length === 0, entries, head: Head.safeParse(last).data ?? null, faults };
}
