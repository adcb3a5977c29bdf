import { CodedError, Refusal } from '#libs/foundation';

export const MB = 2 ** 20;

/** In bytes. */
export interface Parts {
  repositories: number;
  attachments: number;
  /** A cache, which gives way to the other two. */
  sandboxes: number;
}

export interface StorageUse extends Parts {
  limit: number;
  measuredAt: Date | null;
  isClearing: boolean;
}

/** What cannot be made anew. */
export function keptBytes({ repositories, attachments }: Parts): number {
  return repositories + attachments;
}

export function usedBytes(parts: Parts): number {
  return keptBytes(parts) + parts.sandboxes;
}

function inWords(bytes: number): string {
  const [unit, size] = bytes >= 1024 * MB ? ['GB', 1024 * MB] : bytes >= MB / 10 ? ['MB', MB] : ['KB', 1024];
  return `${Math.ceil((bytes / size) * 10) / 10} ${unit}`;
}

const WAY_OUT = 'An admin can free space under Storage in the console, or ask the operator for more.';

/** `wanted` is the size of what does not fit, where that is known. */
export function noRoom(use: StorageUse, wanted = 0): Refusal {
  const [kept, limit] = [keptBytes(use), inWords(use.limit)];
  const over = kept > use.limit ? `, which is ${inWords(kept - use.limit)} too much` : '';
  const state =
    kept >= use.limit
      ? `is full: its files take ${inWords(kept)} of ${limit}${over}`
      : `has no room for this: it takes ${inWords(wanted)}, and ${inWords(use.limit - kept)} of ${limit} are left`;
  return new Refusal('too_large', 'storage_full', `The company's storage ${state}. ${WAY_OUT}`);
}

export function filledByTurn({ limit }: StorageUse): CodedError {
  return new CodedError(
    'storage_limit',
    `The work was stopped, as its files took the company over its storage limit of ${inWords(limit)}. The largest of them were not kept. Ask for something that needs less space. ${WAY_OUT}`,
  );
}
