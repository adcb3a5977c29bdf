import { Notes1798300004000 } from './migrations/notes.js';
import { Sessions1798200007000 } from './migrations/sessions.js';

export const sessionsMigrations = [Sessions1798200007000, Notes1798300004000];

export { addNote, forgetNotes, type Note, untoldNotes } from './notes.js';
export {
  conflictNote,
  INTERRUPTED,
  news,
  opening,
  request,
  SEED_MESSAGES,
  STOPPED,
  THREAD_MISSING,
} from './prompts.js';
export type { Sight } from './quoting.js';
export {
  bindSession,
  chooseSession,
  type CloseReason,
  closeSession,
  currentSession,
  markAnswered,
  markStopped,
  type Session,
  startSession,
  successorOf,
} from './session.js';
