import { Budgets1798600003000 } from './migrations/budgets.js';
import { Invoices1798600004000 } from './migrations/invoices.js';
import { Plans1798600001000 } from './migrations/plans.js';
import { StudyCharges1798800002000 } from './migrations/studies.js';
import { Trials1798500005000 } from './migrations/trials.js';
import { UsageLedger1798200010000 } from './migrations/usage-ledger.js';

export const billingMigrations = [
  UsageLedger1798200010000,
  Trials1798500005000,
  Plans1798600001000,
  Budgets1798600003000,
  Invoices1798600004000,
  StudyCharges1798800002000,
];

export { BillingModule } from './billing.module.js';
export { type Budget, proposeBudget, setBudget, type Standing, standingsIn } from './budgets/budgets.js';
export { BudgetExceeded, type Shortfall, shortfallInWords } from './budgets/limits.js';
export { type BudgetWarning, takeUnsentWarnings } from './budgets/warnings.js';
export { type Credit, grantCredit } from './invoices/credits.js';
export { type Invoice, invoiceById, invoiceCsv, listInvoices } from './invoices/invoice.js';
export { Invoices } from './invoices/invoices.js';
export { InvoiceLine } from './invoices/lines.js';
export { Revenue } from './invoices/revenue.js';
export { type Statement, statementOf } from './invoices/statement.js';
export {
  type BilledCall,
  type Payer,
  renewCall,
  reserveCall,
  settleAbandonedCalls,
  settleCall,
} from './ledger/calls.js';
export { LapsedCalls } from './ledger/lapsed-calls.js';
export { ledgerCsv } from './ledger/ledger-csv.js';
export {
  reserveSandboxTime,
  type SandboxTime,
  settleAbandonedSandboxTime,
  settleSandboxTime,
} from './ledger/sandbox-time.js';
export {
  type CallRecord,
  callsOfTurn,
  costOfCharges,
  costsOfTurns,
  currentMonth,
  type LedgerRow,
  type MonthlyUsage,
  readLedger,
  type Share,
  sharesIn,
  usageIn,
} from './ledger/usage.js';
export { reflectionSpending } from './budgets/reflection.js';
export { Amount, Currency, formatMoney, formatStored, moneyInWords, parseMoney } from './money.js';
export { Month, thisMonth, today } from './months.js';
export { accountOf, setBillTo, subscribe } from './plans/account.js';
export { type Plan, planOf } from './plans/plan.js';
export { Plans } from './plans/plans.js';
export { type Quotas, quotasOf, requireRoomForBot, TURNS_AT_ONCE } from './plans/quotas.js';
export { NO_TOKENS, Price, type Tokens } from './prices.js';
export { type Pot, spentFrom } from './budgets/pots.js';
