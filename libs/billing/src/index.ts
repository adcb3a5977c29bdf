import { UsageLedger1798200010000 } from './migrations/usage-ledger.js';
import { Plans1798600001000 } from './migrations/plans.js';
import { Trials1798500005000 } from './migrations/trials.js';

export const billingMigrations = [UsageLedger1798200010000, Trials1798500005000, Plans1798600001000];

export {
  type BilledCall,
  type CallRecord,
  callsOfTurn,
  costsOfTurns,
  type Payer,
  reserve,
  settle,
  settleAbandonedCalls,
  settleAbandonedTrials,
  usageThisMonth,
} from './ledger.js';
export { NO_TOKENS, Price, type Tokens } from './prices.js';
export { type Quotas, quotasOf, requireRoomForBot, TURNS_AT_ONCE } from './quotas.js';
