import { Sessions1798200007000 } from './migrations/sessions.js';

export const sessionsMigrations = [Sessions1798200007000];

export { conflictNote, INTERRUPTED, OBSERVED_MESSAGES, opening, request, SEED_MESSAGES } from './prompts.js';
export { bindSession, type CloseReason, closeSession, currentSession, markAnswered, type Session } from './session.js';
