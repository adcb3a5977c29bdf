import { Sessions1798200007000 } from './migrations/sessions.js';

export const sessionsMigrations = [Sessions1798200007000];

export { conflictNote, INTERRUPTED, opening, request, SEED_MESSAGES } from './prompts.js';
export type { Sight } from './quoting.js';
export {
  bindSession,
  chooseSession,
  type CloseReason,
  closeSession,
  currentSession,
  markAnswered,
  type Session,
  startSession,
  successorOf,
} from './session.js';
