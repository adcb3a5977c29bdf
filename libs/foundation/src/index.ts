export { CONFIG, type Config, MasterKey, readConfig, SandboxKind } from './config.js';
export { type Cell, toCsv } from './csv.js';
export { isUniqueViolation } from './database.js';
export { withDeadline } from './deadline.js';
export { CodedError, httpStatusOf, isOutOfResources, notFound, Outage, Refusal, slugTaken } from './errors.js';
export { FoundationModule } from './foundation.module.js';
export { deriveKey, isSameSecret, sha256 } from './hashing.js';
export { routeOf } from './logging.js';
export { type Letter, Mailer } from './mailer.js';
export { migrate, type Migration, missingMigrations, servingUrl } from './maintenance.js';
export { CHANGES, Notifications } from './notifications.js';
export { Outbound } from './outbound.js';
export { packageFile } from './package-files.js';
export { findPage, mapPage, type Page, pageOf, type PageRequest } from './paging.js';
export { PublicUrl } from './public-url.js';
export { runApp } from './run-app.js';
export { SqlMigration } from './sql-migration.js';
export { addContent } from './telemetry/content.js';
export { counter, gauge, histogram, type Readings, secondsSince } from './telemetry/instruments.js';
export {
  currentTraceparent,
  errorTypeOf,
  inSpan,
  markFailed,
  type SpanPlan,
  startSpan,
  underSpan,
  untraced,
} from './telemetry/spans.js';
export { estimateTokens, excerpt, inPieces, newestThatFit } from './tokens.js';
export {
  displayName,
  email,
  httpUrl,
  DEEPEST_JSON,
  isTooDeep,
  parseJson,
  shorten,
  slug,
  slugFrom,
  storableJson,
  storableKey,
  storableText,
} from './values.js';
