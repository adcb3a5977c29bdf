import { Notes1798300004000 } from './migrations/notes.js';
import { Renewal1798400006000 } from './migrations/renewal.js';
import { Sessions1798200007000 } from './migrations/sessions.js';

export const sessionsMigrations = [Sessions1798200007000, Notes1798300004000, Renewal1798400006000];

export { addNote, forgetNotes, type Note, untoldNotes } from './notes.js';
export {
  conflictNote,
  INTERRUPTED,
  news,
  opening,
  opensSession,
  RULES_VERSION,
  withRole,
  overflowNote,
  ON_BRANCH,
  PAUSED,
  PAUSED_AND_OVERTAKEN,
  request,
  STOPPED,
  THREAD_MISSING,
} from './prompts.js';
export { type Sight, WHOLE_MESSAGE } from './quoting.js';
export { asTold, memoryChanges, type Told } from './recollection.js';
export { Evidence, objectionTo } from './renewal/evidence.js';
export { type Chapter, handOver, type Handover, mechanicalHandover } from './renewal/handover.js';
export { judge } from './renewal/judge.js';
export { SessionLimits, type Size } from './renewal/limits.js';
export { authorOf } from './renewal/summary.js';
export type { Past } from './seed.js';
export {
  bindSession,
  chooseSession,
  type CloseReason,
  closeSession,
  currentSession,
  eraseSessions,
  lastHandover,
  markAnswered,
  markStopped,
  noteMayKnow,
  noteSize,
  type Session,
  startSession,
  successorOf,
} from './session.js';
export { inert, section } from './tags.js';
