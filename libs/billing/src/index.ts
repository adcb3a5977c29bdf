import { UsageLedger1798200010000 } from './migrations/usage-ledger.js';

export const billingMigrations = [UsageLedger1798200010000];

export { type BilledCall, type Payer, reserve, settle, settleAbandonedCalls, usageThisMonth } from './ledger.js';
export { NO_TOKENS, Price, type Tokens } from './prices.js';
