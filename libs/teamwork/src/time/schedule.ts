import { v7 as newId } from 'uuid';
import { Refusal, storableText } from '#libs/foundation';
import type { TenantTx } from '#libs/tenancy';
import { type Listed, ORDER_COLUMNS, type StandingOrder } from './standing-order.js';
import { checkedTiming, nextTimes, type Timing } from './timing.js';

const MOST_PER_MEMBER = 50;

export interface Schedule extends StandingOrder, Listed {
  task: string;
  timing: Timing;
  status: 'active' | 'paused' | 'done';
  dueAt: Date | null;
  /** In a row. */
  failures: number;
  lastTurnId: string | null;
}

/** `condition` is constant SQL over `schedule o`. */
export function selectSchedules(tx: TenantTx, condition: string, values: unknown[]): Promise<Schedule[]> {
  const sql = `select ${ORDER_COLUMNS}, task, timing, status, due_at as "dueAt", failures, last_turn_id as "lastTurnId" from schedule o where ${condition}`;
  return tx.rows<Schedule>(sql, values);
}

export function nextThree({ dueAt, timing }: Pick<Schedule, 'dueAt' | 'timing'>): Date[] {
  return dueAt ? [dueAt, ...nextTimes(timing, dueAt, 2)] : [];
}

/** The same one asked for again is the same one. */
export async function addSchedule(
  tx: TenantTx,
  fields: Pick<Schedule, 'conversationId' | 'memberId' | 'language' | 'task' | 'timing'>,
): Promise<Schedule> {
  const { conversationId, memberId, language, timing } = fields;
  const dueAt = checkedTiming(timing, new Date());
  const identity = [conversationId, memberId, storableText(fields.task), JSON.stringify(timing)];
  const same = `conversation_id = $1 and member_id = $2 and task = $3 and timing = $4 and status = 'active'`;
  await tx.rows(
    `insert into schedule (conversation_id, member_id, task, timing, id, language, due_at, status)
     select $1, $2, $3, $4, $5, $6, $7, 'active' where not exists (select from schedule where ${same})
       and (select count(*) from schedule where member_id = $2 and status <> 'done') < ${MOST_PER_MEMBER}`,
    [...identity, newId(), language, dueAt],
  );
  const [schedule] = await selectSchedules(tx, same, identity);
  if (!schedule)
    throw new Refusal(
      'conflict',
      'too_many_schedules',
      `A member can have ${MOST_PER_MEMBER} schedules. Remove one first.`,
    );
  return schedule;
}

export async function pauseSchedule(tx: TenantTx, id: string): Promise<void> {
  await tx.rows(`update schedule set status = 'paused', due_at = null where id = $1 and status = 'active'`, [id]);
}

/** What was missed meanwhile is not made up for. */
export async function resumeSchedule(tx: TenantTx, { id, timing }: Schedule): Promise<void> {
  const sql = `update schedule set status = 'active', failures = 0, due_at = $2 where id = $1 and status <> 'active'`;
  await tx.rows(sql, [id, checkedTiming(timing, new Date())]);
}

export async function removeSchedule(tx: TenantTx, id: string): Promise<void> {
  await tx.rows('delete from schedule where id = $1', [id]);
}
