import { SessionLog1798200009000 } from './migrations/session-log.js';

export const auditMigrations = [SessionLog1798200009000];

export type { LoggedEvent } from './events.js';
export { logTopic, readLog, readWholeLog } from './log-reader.js';
export { LogWriter } from './log-writer.js';
