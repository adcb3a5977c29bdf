import { v7 as newId } from 'uuid';
import { z } from 'zod';
import { Amount } from '#libs/billing';
import { displayName, storableText } from '#libs/foundation';
import { type TenantTx, TimeZone } from '#libs/tenancy';
import { type Listed, ORDER_COLUMNS, type StandingOrder } from '../time/standing-order.js';
import { Clock, CronPattern, nextTimes, outside } from '../time/timing.js';

/** From this many check-ins without progress on, the pauses double. */
export const STALLED_AFTER = 3;
const LONGEST_PAUSE = 8;

const words = z.string().overwrite(storableText).trim().max(2000);

/** What a bot is responsible for, and on what terms. */
export const Charter = z.strictObject({
  outcome: displayName.describe('What is to be reached'),
  measure: words.min(1).describe('How one can tell'),
  deadline: z.iso.date('must be a day such as 2027-03-01'),
  budget: Amount.describe('For all its check-ins, and what they delegate'),
  rhythm: CronPattern.describe('When it checks in'),
  timeZone: TimeZone,
  mayDo: words.describe('What it may do unasked'),
  mustAsk: words.describe('What it has to ask the owner first'),
  quietHours: z
    .strictObject({ from: Clock, to: Clock })
    .nullable()
    .describe('No check-in begins in them, and no report is posted'),
});
export type Charter = z.infer<typeof Charter>;

export const GoalStatus = z.enum(['active', 'asking', 'out_of_budget', 'paused', 'closed']);

/** Its conversation is a side one, whose home gets the reports. Its member is the owner. */
export interface Goal extends StandingOrder, Listed {
  number: number;
  charter: Charter;
  status: z.infer<typeof GoalStatus>;
  dueAt: Date | null;
  idleCheckIns: number;
  lastTurnId: string | null;
}

export const EntryKind = z.enum(['progress', 'question', 'answer', 'stalled', 'out_of_budget', 'paused', 'closed']);

export interface Entry {
  id: string;
  kind: z.infer<typeof EntryKind>;
  text: string;
  /** Where the measure stands. */
  figure: string | null;
  turnId: string | null;
  /** What that turn saved to the workspace. */
  commit: string | null;
  createdAt: Date;
}

/** `condition` is constant SQL over `goal o`. */
export function selectGoals(tx: TenantTx, condition: string, values: unknown[]): Promise<Goal[]> {
  return tx.rows<Goal>(
    `select ${ORDER_COLUMNS}, number, charter, status, due_at as "dueAt", idle_check_ins as "idleCheckIns", last_turn_id as "lastTurnId"
     from goal o where ${condition}`,
    values,
  );
}

/** `condition` is constant SQL over `goal_entry`. */
export function selectEntries(tx: TenantTx, condition: string, values: unknown[]): Promise<Entry[]> {
  return tx.rows<Entry>(
    `select id, kind, text, figure, turn_id as "turnId", created_at as "createdAt",
       (select outcome->>'commit' from turn where id = turn_id) as commit from goal_entry where ${condition}`,
    values,
  );
}

/** What the owner has done themselves needs no telling. */
export async function addEntry(
  tx: TenantTx,
  goal: Goal,
  { kind, text = '', figure, turnId }: Pick<Entry, 'kind'> & Partial<Pick<Entry, 'text' | 'figure' | 'turnId'>>,
): Promise<void> {
  const sql =
    'insert into goal_entry (id, goal_id, kind, text, figure, turn_id, is_told) values ($1, $2, $3, $4, $5, $6, $7)';
  await tx.rows(sql, [
    newId(),
    goal.id,
    kind,
    storableText(text),
    figure && storableText(figure),
    turnId,
    kind === 'answer' || kind === 'closed',
  ]);
}

export const soonest = ({ quietHours, timeZone }: Charter, time = new Date()): Date =>
  outside(quietHours, timeZone, time);

export function nextCheckIn(charter: Charter, idleCheckIns: number, after = new Date()): Date {
  const pause = Math.min(LONGEST_PAUSE, 2 ** Math.max(0, idleCheckIns - STALLED_AFTER + 1));
  return soonest(charter, nextTimes({ cron: charter.rhythm, timeZone: charter.timeZone }, after, pause).at(-1));
}

/** Only an active one has a time. A closed one stays closed. */
export async function setStatus(
  tx: TenantTx,
  { id }: Goal,
  status: Goal['status'],
  dueAt: Date | null = null,
): Promise<void> {
  await tx.rows(`update goal set status = $2, due_at = $3 where id = $1 and status <> 'closed'`, [id, status, dueAt]);
}
