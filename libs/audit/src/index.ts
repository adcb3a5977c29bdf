import { PayloadTimes1798400002000 } from './migrations/payload-times.js';
import { SessionLog1798200009000 } from './migrations/session-log.js';
import { TrailChain1798600201000 } from './migrations/trail-chain.js';
import { Trail1798500003000 } from './migrations/trail.js';

export const auditMigrations = [
  SessionLog1798200009000,
  PayloadTimes1798400002000,
  Trail1798500003000,
  TrailChain1798600201000,
];

export { AuditModule } from './audit.module.js';
export { AuditTrail, TrailFormat } from './audit-trail.js';
export { Head, TrailFault, type Verdict } from './chain.js';
export { erasePayloads, erasePayloadsExcept } from './erasing.js';
export type { EventType, LoggedEvent } from './events.js';
export { findPayload, isIntact, logTopic, readLog, readWholeLog } from './log-reader.js';
export { cappedPayload } from './payloads.js';
export { LogWriter } from './log-writer.js';
export { verifyTrailFile } from './trail-file.js';
export {
  type Act,
  readTrail,
  record,
  recordOncePerHour,
  recordTranscriptRead,
  TrailAction,
  type TrailEntry,
  type TrailFilter,
} from './trail.js';
export { Witness } from './witness.js';
