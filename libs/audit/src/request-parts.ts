import { sha256 } from '#libs/foundation';
import type { Mask } from '#libs/masking';
import { type Payload, wholePayload } from './payloads.js';

/** The fields of a model request that one call shares with the next. */
const REPEATED_LISTS = ['messages', 'input', 'system', 'tools'];

interface Link {
  /** The item as it was sent. */
  json: string;
  isMasked: boolean;
  payload: Payload;
}

export interface Parts {
  /** The request with null for each of its lists. */
  rest: Record<string, unknown>;
  /** The last hash of each list. */
  lists: Record<string, string>;
  chains: Payload[];
  /** A masked request cannot match the hash of what was sent, so it gets one of its own. */
  maskedSha256: string | undefined;
}

/**
 * Each request repeats the one before it. As chains they share that part, so a session's log grows by what is new, and
 * only that is masked and hashed while the model waits.
 */
export class RequestParts {
  private readonly last = new Map<string, Link[]>();

  constructor(private readonly mask: Mask) {}

  of(sent: Record<string, unknown>): Parts {
    const bare = { ...sent };
    const lists: Parts['lists'] = {};
    const links = REPEATED_LISTS.flatMap((field) => {
      const items = sent[field];
      const chain = Array.isArray(items) ? this.chainOf(field, items) : [];
      const end = chain.at(-1);
      if (end) [lists[field], bare[field]] = [end.payload.hash, null];
      return chain;
    });
    const rest = this.mask.value(bare);
    const isMasked = rest !== bare || links.some((link) => link.isMasked);
    const maskedSha256 = isMasked ? sha256(JSON.stringify(this.mask.value(sent))) : undefined;
    return { rest, lists, chains: links.map(({ payload }) => payload), maskedSha256 };
  }

  private chainOf(field: string, items: unknown[]): Link[] {
    const before = this.last.get(field) ?? [];
    const chain: Link[] = [];
    for (const item of items) {
      const [json, known] = [JSON.stringify(item), before[chain.length]];
      const previousHash = chain.at(-1)?.payload.hash ?? null;
      if (known?.json === json && known.payload.previousHash === previousHash) chain.push(known);
      else {
        const masked = this.mask.value(item);
        chain.push({ json, isMasked: masked !== item, payload: wholePayload(masked, previousHash) });
      }
    }
    this.last.set(field, chain);
    return chain;
  }
}
