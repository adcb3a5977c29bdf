import { z } from 'zod';
import type { Shortfall } from '#libs/billing';
import type { Terms } from '#libs/conversations';
import type { TenantTx } from '#libs/tenancy';
import type { Asked, Changes, ChoiceGroup } from '#libs/turn-view';
import type { HoldReason, Work } from '#libs/workspaces';

export const TurnStatus = z.enum(['queued', 'running', 'waiting', 'done', 'silent', 'failed', 'cancelled']);
export type TurnStatus = z.infer<typeof TurnStatus>;

export interface Unlanded extends Work {
  reason: HoldReason;
  isPrivate?: boolean;
  /** For private work, the conversation's draft with it. */
  draft?: Work;
}

/** What a turn did to files, protected ones aside. `commit` holds just that, wherever it lies. */
export interface TurnWork extends Changes {
  commit: string;
  holdId?: string | undefined;
  /** For private work that was saved: the one commit of all that was saved with it, or null if that left `main` as it was. */
  savedAs?: string | null | undefined;
}

/** All that is needed to finish a turn without its agent. */
export interface Ending {
  result:
    { answer: string } | { error: { code: string; message: string }; shortfall?: Shortfall } | { cancelled: true };
  /** The commit that is meant for `main`. */
  work?: Work;
  /** Changes to protected files, and at most one other. */
  holds: Unlanded[];
  /** The hold of the paused work that is now part of this turn's. */
  continues?: string | undefined;
  /** It stands only if the worker dies while the agent merges a conflict, so the turn can still be stopped. */
  isProvisional?: boolean | undefined;
  /** A read-only bot changed files. */
  discardedChanges?: boolean;
  /** What the requester has to be told of their files, in their language. */
  remarks?: string[];
  /** The same, but told even if the turn was stopped. */
  warnings?: string[];
  /** It ended before its agent was told anything, so the room's talk is still unread. */
  isUnheard?: boolean;
  /** The agent's context in tokens, at its session's first call of this turn and at its last. */
  size?: { first: number; last: number } | undefined;
  /** The next turn should not go on in this session. */
  spoiledSession?: boolean;
}

export interface Outcome {
  /** The agent's answer, followed by the notes. */
  reply?: string;
  error?: { code: string; message: string };
  commit?: string;
  files?: string[];
  /** The names of the files that the agent sent. */
  sentFiles?: string[];
  /** Workmate's own words on what became of the files. */
  notes: string[];
  /** As it was asked. */
  choice?: Asked;
}

export interface Turn {
  id: string;
  conversationId: string;
  requesterId: string;
  authorKey: string;
  botId: string;
  revision: number;
  sessionId: string;
  baseCommit: string | null;
  terms: Terms;
  status: TurnStatus;
  /** Someone has asked for it to stop. */
  isStopped: boolean;
  fence: number;
  attempts: number;
  /** A model response has held a tool call, so the turn may have had effects. */
  hasActed: boolean;
  hasContinued: boolean;
  /** Its agent was given a document that others in its group may not read, so nothing of its session may outlive it. */
  hasReadInConfidence: boolean;
  /** Its agent's model calls have not passed the gateway. */
  isUnmetered: boolean;
  /** Set while it waits for a machine that its room has been told is away. */
  waitsUntil: Date | null;
  parkedSince: Date | null;
  ending: Ending | null;
  outcome: Outcome | null;
  work: TurnWork | null;
  /** What the agent has asked with `ask_choice`. */
  choice: ChoiceGroup[] | null;
  createdAt: Date;
  /** Of those of its triggers that were traced. */
  traceParents: string[];
}

export const TURN_COLUMNS = `id, conversation_id as "conversationId", requester_id as "requesterId", bot_id as "botId", revision,
  session_id as "sessionId", base_commit as "baseCommit", status, fence, attempts, has_acted as "hasActed",
  has_continued as "hasContinued", terms, is_stopped as "isStopped", ending, outcome, work, choice, author_key as "authorKey",
  created_at as "createdAt", trace_parents as "traceParents", is_unmetered as "isUnmetered", parked_since as "parkedSince",
  has_read_in_confidence as "hasReadInConfidence",
  case when told_of_absence and status = 'queued' then parked_until end as "waitsUntil"`;

/** Notified when someone asks for the turn to stop. */
export const stopTopic = (turnId: string): string => `stop ${turnId}`;

export async function findTurn(tx: TenantTx, id: string): Promise<Turn | undefined> {
  return (await tx.rows<Turn>(`select ${TURN_COLUMNS} from turn where id = $1`, [id]))[0];
}
