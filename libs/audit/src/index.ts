import { PayloadTimes1798400002000 } from './migrations/payload-times.js';
import { SessionLog1798200009000 } from './migrations/session-log.js';
import { Trail1798500003000 } from './migrations/trail.js';

export const auditMigrations = [SessionLog1798200009000, PayloadTimes1798400002000, Trail1798500003000];

export { erasePayloads } from './erasing.js';
export type { LoggedEvent } from './events.js';
export { logTopic, readLog, readWholeLog } from './log-reader.js';
export { LogWriter } from './log-writer.js';
export { readTrail, record, recordOncePerHour, TrailAction, type TrailEntry } from './trail.js';
