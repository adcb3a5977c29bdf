import { z } from 'zod';
import { excerpt, newestThatFit } from '#libs/foundation';
import { Prompt, type Utility } from '#libs/models';
import { localDate } from '#libs/tenancy';
import { charactersIn } from './checks/caps.js';
import { MOST_CHANGES, type Occasion, Proposal, type Verdict, vet } from './checks/vet.js';
import { Scope, type Write } from './entry.js';

const PROMPT = new Prompt('review-1');
const MESSAGE_TOKENS = 16_000;
const REPLY_TOKENS = 1000;
/** Each time round, another review has had its way. */
const MOST_ROUNDS = 8;

const Keep = z.object({ action: z.literal('keep') }).transform(() => undefined);
const Answer = z.object({ changes: z.array(z.union([Keep, Proposal])).max(1000) });

/** The ledger, as one review meets it. */
export interface Reviewed {
  read(): Promise<Occasion>;
  /** Calls `decide` with the occasion as it stands under the ledger's lock. If that gives writes, they are made and the review is over. */
  settle(proposals: Proposal[], read: Occasion, decide: (now: Occasion) => Write[] | undefined): Promise<unknown>;
}

export interface ReviewResult {
  changes: number;
  refusals: string[];
  /** The model gave no usable answer, so nothing was changed. */
  isUnreadable: boolean;
}

/** Has a model propose changes for one turn. It is told once of what was refused, and asked anew if the ledger has moved. */
export async function review(
  utility: Utility,
  ledger: Reviewed,
  turn: { reply: string; timeZone: string },
): Promise<ReviewResult> {
  let refused: Verdict['refusals'] | undefined;
  let proposals: Proposal[] = [];
  for (let round = 0; round < MOST_ROUNDS; round++) {
    const read = await ledger.read();
    if (read.messages.length === 0) return { changes: 0, refusals: [], isUnreadable: false };
    const answer = await utility.consult(
      'review',
      PROMPT,
      inputOf(read, turn, refused, utility.roomBeside(PROMPT)),
      Answer,
    );
    // Nonsense at the second go must not cost what passed at the first.
    if (answer)
      proposals = answer.changes.filter((change) => change !== undefined).filter((change) => !isSpent(change, read));
    if (proposals.length === 0) return { changes: 0, refusals: [], isUnreadable: !answer };
    let result: ReviewResult | undefined;
    await ledger.settle(proposals, read, (now) => {
      const { writes, refusals } = vet(proposals.slice(0, 2 * MOST_CHANGES), now);
      if (stampOf(now) !== stampOf(read)) return undefined;
      if (refusals.length > 0 && !refused) {
        refused = refusals;
        return undefined;
      }
      result = { changes: writes.length, refusals: refusals.map(({ why }) => why), isUnreadable: !answer };
      return writes;
    });
    if (result) return result;
  }
  throw new Error('The ledger kept changing under a review.');
}

const stampOf = ({ entries }: Occasion): string => entries.map(({ number, version }) => `${number}.${version}`).join();

/** The agent, or an earlier run of this review, has drawn on these very words. */
function isSpent({ quote, action }: Proposal, { earlier }: Occasion): boolean {
  return action !== 'drop' && earlier.some(({ sources }) => sources.at(-1)?.quote === quote?.trim());
}

function inputOf(
  { messages, entries, owners, rights, limits }: Occasion,
  { reply, timeZone }: { reply: string; timeZone: string },
  refused: Verdict['refusals'] | undefined,
  room: number,
): object {
  const shown = newestThatFit(
    entries.map(({ scope, number, text, isPinned }) => ({ scope, entry: number, text, pinned: isPinned || undefined })),
    room / 2,
  );
  const scopes = Scope.options.filter((scope) => owners[scope] !== undefined);
  const weekday = new Intl.DateTimeFormat('en', { timeZone, weekday: 'long' });
  return {
    entryCharacters: limits.entryCharacters,
    ledger: scopes.map((scope) => ({
      scope,
      changes: { free: 'open', on_wish: 'only on an explicit wish', none: 'closed' }[rights[scope]],
      freeCharacters: limits.scopeCharacters - charactersIn(entries.filter((entry) => entry.scope === scope)),
      entries: shown.filter((entry) => entry.scope === scope).map((entry) => ({ ...entry, scope: undefined })),
    })),
    messages: messages.map(({ authorName, sentAt, text }) => ({
      author: authorName,
      date: `${localDate(sentAt, timeZone)}, ${weekday.format(sentAt)}`,
      text: excerpt(text, Math.max(20, Math.min(MESSAGE_TOKENS, room * 0.3) / messages.length)),
    })),
    reply: excerpt(reply, Math.max(20, Math.min(REPLY_TOKENS, room * 0.1))),
    refused: refused?.slice(0, MOST_CHANGES).map(({ proposal: { action, entry, text }, why }) => ({
      action,
      entry,
      text: text && excerpt(text, 40),
      why,
    })),
  };
}
