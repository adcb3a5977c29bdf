import { z } from 'zod';
import type { Citation } from '#libs/conversations';
import { shorten } from '#libs/foundation';
import type { Rights } from '../audience.js';
import { type Entry, joinSources, type Limits, type Owners, Scope, type Source, type Write } from '../entry.js';
import { excessOf, isSameText, isTooLong, tidied } from './caps.js';
import { holdsSecret, secretsIn } from './secrets.js';
import { wishesIn } from './wishes.js';
import { gistOf, relativeDateIn, shareFoundIn } from './wording.js';

export const MOST_CHANGES = 8;
const LONGEST_QUOTE = 600;
const LONGEST_REASON = 200;
/** Less than this of an entry in people's own words, and it has come from somewhere else. */
const OWN_WORDS = 0.5;
const ORDER = ['drop', 'edit', 'add'];

export const Proposal = z.object({
  action: z.enum(['add', 'edit', 'drop']).default('add'),
  scope: Scope.nullish().describe(
    'For add. By default the narrowest: this person in a direct chat, and else this room.',
  ),
  entry: z.int().nullish().describe("For edit and drop: the entry's number"),
  text: z
    .string()
    .nullish()
    .describe("For add and edit: one short fact that stands alone, in the person's own words and language"),
  quote: z.string().nullish().describe("The exact words in the person's request that it rests on"),
  merges: z.array(z.int()).nullish().describe('For edit: other entries of its scope that the new text replaces'),
  reason: z.string().nullish(),
});
export type Proposal = z.infer<typeof Proposal>;

/** All that a proposed change is judged by. */
export interface Occasion {
  /** The turn's triggers. Nothing else can be a source. */
  messages: Pick<Citation, 'id' | 'text' | 'authorName' | 'authorKey' | 'url' | 'sentAt'>[];
  owners: Owners;
  rights: Rights;
  /** The live entries of `owners`. */
  entries: Entry[];
  limits: Limits;
  /** What this turn has changed before. */
  earlier: Pick<Entry, 'sources'>[];
}

export interface Verdict {
  writes: Write[];
  /** Each in words that let a model mend it. */
  refusals: { proposal: Proposal; why: string }[];
}

/** As whole words, where the script has spaces between them. */
function standsIn(text: string, quote: string): boolean {
  const [before, after] = [
    /^[a-z\d]/i.test(quote) ? '(?<![a-zA-Z\\d])' : '',
    /[a-z\d]$/i.test(quote) ? '(?![a-zA-Z\\d])' : '',
  ];
  return new RegExp(before + RegExp.escape(quote) + after).test(text);
}

function isAbout(wish: string, { number, text }: Entry): boolean {
  return new RegExp(`#${number}(?!\\d)`).test(wish) || !gistOf(text).isDisjointFrom(gistOf(wish));
}

class Refused extends Error {}

/** Decides which proposals become changes. Whatever a model proposes, the writes keep every cap, source and audience. */
export function vet(proposals: Proposal[], occasion: Occasion): Verdict {
  const verdict: Verdict = { writes: [], refusals: [] };
  const secrets = occasion.messages.flatMap(({ text }) => secretsIn(text));
  const inOrder = proposals.toSorted((a, b) => ORDER.indexOf(a.action) - ORDER.indexOf(b.action));
  for (const proposal of inOrder) {
    try {
      const writes = new Vetting(proposal, occasion, verdict.writes, secrets).writes();
      if (occasion.earlier.length + verdict.writes.length + writes.length > MOST_CHANGES)
        throw new Refused(`A turn makes at most ${MOST_CHANGES} changes.`);
      verdict.writes.push(...writes);
    } catch (error) {
      if (!(error instanceof Refused)) throw error;
      verdict.refusals.push({ proposal, why: error.message });
    }
  }
  return verdict;
}

class Vetting {
  constructor(
    private readonly proposal: Proposal,
    private readonly occasion: Occasion,
    /** Those that have passed before this one. */
    private readonly passed: Write[],
    private readonly secrets: string[],
  ) {}

  /** None where the ledger says it already. */
  writes(): Write[] {
    const { action, entry: number, merges } = this.proposal;
    const entry = action === 'add' ? undefined : this.changeable(number);
    const merged =
      action === 'edit'
        ? [...new Set(merges)].filter((each) => each !== number).map((each) => this.changeable(each))
        : [];
    const source = merged.length > 0 && !this.proposal.quote ? undefined : this.source();
    const scope = entry?.scope ?? this.scopeOfNew(source);
    const [owner, wish] = [this.occasion.owners[scope], this.wishFor(scope, source)];
    const isFree = this.occasion.rights[scope] === 'free';
    if (owner === undefined || !(isFree || wish !== undefined))
      throw new Refused(
        `The scope "${scope}" cannot be changed from here. Add an entry to this conversation's own scope instead.`,
      );
    if (merged.some((each) => each.scope !== scope || !isFree))
      throw new Refused('Only entries of one open scope can be merged.');

    // A reason is the model's own words, and could carry more out of a private place than was wished.
    const given = shorten(tidied(this.proposal.reason ?? ''), LONGEST_REASON);
    const reason = !isFree ? 'Asked for' : given && !holdsSecret(given, this.secrets) ? given : 'Said in a chat';
    const dropping = (old: Entry, why: string): Write => ({
      ...old,
      action: 'drop',
      entry: old,
      isLive: false,
      reason: why,
    });
    if (entry && action === 'drop') {
      if (wish !== undefined && !isAbout(wish, entry))
        throw new Refused(`The person has not asked to forget #${number}.`);
      return [dropping(entry, reason)];
    }

    const before = [...(entry ? [entry] : []), ...merged];
    const text = this.textFor(before, source, isFree ? undefined : wish);
    if (entry ? merged.length === 0 && isSameText(entry.text, text) : this.isKnown(text, scope)) return [];
    const sources = joinSources(...before.map((each) => each.sources), source ? [source] : []);
    const writes: Write[] = [
      ...merged.map((each) => dropping(each, `Merged into #${number}`)),
      { action, scope, owner, entry, text, sources, isPinned: false, isLive: true, reason },
    ];
    const excess = excessOf(writes, this.liveIn(scope), this.occasion.limits);
    if (excess > 0)
      throw new Refused(
        `The scope "${scope}" is full: this needs ${excess} more characters. Merge or drop entries that are not pinned.`,
      );
    return writes;
  }

  private changeable(number: number | null | undefined): Entry {
    const entry = this.occasion.entries.find((each) => each.number === number);
    if (!entry) throw new Refused(`There is no entry #${number} here.`);
    if (entry.isPinned) throw new Refused(`#${number} is pinned, so only a person can change it.`);
    if (this.passed.some((write) => write.entry === entry)) throw new Refused(`#${number} is changed twice.`);
    return entry;
  }

  private source(): Source {
    const quote = this.proposal.quote?.trim() ?? '';
    if (quote.length > LONGEST_QUOTE) throw new Refused(`A quote has at most ${LONGEST_QUOTE} characters.`);
    const isQuote = quote.isWellFormed() && /[\p{L}\p{N}]/u.test(quote);
    const message = isQuote && this.occasion.messages.findLast(({ text }) => standsIn(text, quote));
    if (!message)
      throw new Refused(
        "The quote does not stand, letter for letter, in the person's request. Nothing else can be a source.",
      );
    if (holdsSecret(quote, this.secrets)) throw new Refused('The quote holds a secret, and secrets are never stored.');
    const { id: messageId, url, authorName: author, authorKey, sentAt } = message;
    return { messageId, quote, url, author, authorKey, at: sentAt.toISOString() };
  }

  /** What may not go where it was meant to stays where it was said. */
  private scopeOfNew(source: Source | undefined): Scope {
    const { scope } = this.proposal;
    const { rights, owners } = this.occasion;
    if (scope && (rights[scope] === 'free' || this.wishFor(scope, source) !== undefined)) return scope;
    return owners.person === undefined ? 'room' : 'person';
  }

  private wishFor(scope: Scope, source: Source | undefined): string | undefined {
    const message = this.occasion.messages.find(({ id }) => id === source?.messageId);
    if (this.occasion.rights[scope] !== 'on_wish' || !message || !source) return undefined;
    return wishesIn(message.text, this.proposal.action).find((wish) => wish.includes(source.quote));
  }

  /** With a `wish`, nothing leaves its private place but what that wish holds. */
  private textFor(before: Entry[], source: Source | undefined, wish: string | undefined): string {
    const { messages, limits } = this.occasion;
    const known = [
      source?.author ?? '',
      ...before.flatMap(({ text, sources }) => [text, ...sources.map(({ author }) => author)]),
    ];
    const tooLong = new Refused(`An entry has at most ${limits.entryCharacters} characters. Shorten it, or make two.`);
    let text = tidied(this.proposal.text ?? '');
    if (isTooLong(text, limits)) throw tooLong;
    if (wish !== undefined && shareFoundIn(text, [wish, ...known].join('\n')) < 1) text = tidied(source?.quote ?? '');
    if (isTooLong(text, limits)) throw tooLong;
    if (holdsSecret(text, this.secrets)) throw new Refused('That holds a secret, and secrets are never stored.');

    const said = source ? messages.map((message) => message.text) : [];
    const isQuoted = before.length > 0 || !gistOf(text).isDisjointFrom(gistOf(source?.quote ?? ''));
    if (!isQuoted || shareFoundIn(text, [...said, ...known].join('\n')) < OWN_WORDS)
      throw new Refused('The text says more than the person did. Keep to their own words, numbers and language.');
    const relative = relativeDateIn(text);
    if (relative) throw new Refused(`"${relative}" will soon mean another day. Write the date, as YYYY-MM-DD.`);
    return text;
  }

  /** What the bot or the team knows is shown in the narrower scopes' places too. */
  private isKnown(text: string, scope: Scope): boolean {
    const widerOrSame = Scope.options.slice(0, Scope.options.indexOf(scope) + 1);
    return widerOrSame.flatMap((each) => this.liveIn(each)).some((entry) => isSameText(entry.text, text));
  }

  private liveIn(scope: Scope): Pick<Entry, 'text'>[] {
    const untouched = this.occasion.entries.filter((entry) => !this.passed.some((write) => write.entry === entry));
    return [...untouched, ...this.passed].filter((each) => each.isLive && each.scope === scope);
  }
}
