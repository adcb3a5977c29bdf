import type { Message } from '#libs/conversations';
import { CodedError } from '#libs/foundation';
import type { Utility } from '#libs/models';
import { type Evidence, objectionTo } from './evidence.js';
import { judge } from './judge.js';
import { summarize } from './summary.js';

const LISTED_FILES = 30;

/** What a session leaves to the next. People's words are not copied into it, so that what is recalled or erased stays gone. */
export interface Handover {
  how: 'compaction' | 'hand_off' | 'mechanical';
  /** A code: the judge's verdict, what overruled it, or why no model was of use. */
  why: string;
  /** The summary or the hand-off note. */
  summary: string | null;
  /** The position of the last turn that it covers. */
  through: number;
  /** While it is open. */
  plan: Evidence['plan'];
  files: string[];
}

/** A session that is to end. */
export interface Chapter {
  earlier: Handover | undefined;
  /** Since what `earlier` covers, and up to `through`. */
  messages: Message[];
  through: number;
  /** By each turn's id. */
  positions: Map<string | null, number>;
  evidence: Evidence;
  /** That its turns have changed or sent, the newest last. */
  files: string[];
  window: number;
}

/** Needs no model: the last summary stays, and the next one that can be written covers all since. */
export function mechanicalHandover({ earlier, evidence: { plan }, files }: Chapter, why: string): Handover {
  return {
    how: 'mechanical',
    why,
    summary: earlier?.summary ?? null,
    through: earlier?.through ?? 0,
    plan: plan.some(({ status }) => status !== 'done') ? plan : [],
    files: files.slice(-LISTED_FILES),
  };
}

/** Compacts work that goes on, and hands off what is finished. It never fails, and keeps as much of a summary as was written. */
export async function handOver(utility: Utility, chapter: Chapter): Promise<Handover> {
  const { earlier, evidence, positions } = chapter;
  let written: Partial<Handover> = {};
  try {
    // A verdict that would be overruled is not paid for.
    const why = objectionTo(evidence) ?? (await judge(utility, evidence));
    if (!why) return mechanicalHandover(chapter, 'no_verdict');
    const isHandOff = why === 'finished';
    for await (const { summary, nextTurnId } of summarize(utility, {
      ...chapter,
      earlier: earlier?.summary ?? null,
      isHandOff,
    })) {
      written =
        nextTurnId === undefined
          ? { summary, through: chapter.through, why, how: isHandOff ? 'hand_off' : 'compaction' }
          : { summary, through: (positions.get(nextTurnId) ?? chapter.through + 1) - 1 };
    }
    return { ...mechanicalHandover(chapter, 'no_summary'), ...written };
  } catch (error) {
    const isLate = error instanceof DOMException && error.name === 'TimeoutError';
    return {
      ...mechanicalHandover(chapter, error instanceof CodedError ? error.code : isLate ? 'too_slow' : 'internal_error'),
      ...written,
    };
  }
}
