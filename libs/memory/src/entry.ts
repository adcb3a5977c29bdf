import { z } from 'zod';

export const Scope = z.enum(['team', 'bot', 'room', 'person']);
export type Scope = z.infer<typeof Scope>;

export const Limits = z.object({
  entryCharacters: z.int().min(20).max(2000),
  scopeCharacters: z.int().min(20).max(50_000),
  teamLearns: z.boolean().describe("Whether public rooms feed the team's scope without an admin's say"),
});
export type Limits = z.infer<typeof Limits>;

export const DEFAULT_LIMITS: Limits = { entryCharacters: 300, scopeCharacters: 4000, teamLearns: false };

/** Words that an entry rests on. One that was written by hand has no message. */
export interface Source {
  messageId?: string;
  quote: string;
  url: string;
  author: string;
  authorKey: string;
  /** In ISO 8601. */
  at: string;
}

export interface EntryState {
  text: string;
  /** Oldest first. */
  sources: Source[];
  isPinned: boolean;
  /** False once it has been dropped. */
  isLive: boolean;
}

export interface Entry extends EntryState {
  id: string;
  /** What people and models call it. It is never given twice in a tenant. */
  number: number;
  scope: Scope;
  /** The bot's id, the room's id or the person's author key. Empty for the team. */
  owner: string;
  version: number;
}

/** The owner of each scope that applies somewhere. */
export type Owners = Partial<Record<Scope, string>>;

/** A change that has passed its checks. */
export interface Write extends EntryState {
  action: 'add' | 'edit' | 'drop' | 'pin' | 'revert';
  scope: Scope;
  owner: string;
  /** Missing for a new one. */
  entry?: Entry | undefined;
  reason: string;
}

const MOST_SOURCES = 8;

/** The first stays, as it says where the entry began. Older ones past the limit are still in its history. */
export function joinSources(...lists: Source[][]): Source[] {
  const byWords = new Map(lists.flat().map((source) => [`${source.messageId} ${source.quote}`, source]));
  const all = [...byWords.values()];
  return all.toSpliced(1, Math.max(0, all.length - MOST_SOURCES));
}
