import { authorKeyOf, ERASED } from '#libs/conversations';
import type { TenantTx } from '#libs/tenancy';
import { selectGoals } from './goals/goal.js';
import { closeGoal } from './goals/goals.js';

// What becomes of a member's schedules, hooks and goals when the member is merged or erased.

export async function passOnOrders(tx: TenantTx, from: string, to: string): Promise<void> {
  for (const table of ['schedule', 'hook', 'goal'])
    await tx.rows(`update ${table} set member_id = $2 where member_id = $1`, [from, to]);
  await tx.rows('update chain set requester_id = $2 where requester_id = $1', [from, to]);
}

/** A goal's row stays, as its spending names it. */
export async function eraseOrders(tx: TenantTx, authorKey: string): Promise<void> {
  const holders = await tx.rows<{ id: string }>(
    'select member_id as id from schedule union select member_id from hook union select member_id from goal',
  );
  const memberId = holders.find(({ id }) => authorKeyOf(id) === authorKey)?.id;
  if (!memberId) return;
  for (const table of ['schedule', 'hook']) await tx.rows(`delete from ${table} where member_id = $1`, [memberId]);
  for (const goal of await selectGoals(tx, 'member_id = $1', [memberId])) {
    await closeGoal(tx, goal);
    await tx.rows('update goal set charter = charter || $2 where id = $1', [
      goal.id,
      JSON.stringify({ outcome: ERASED, measure: ERASED, mayDo: '', mustAsk: '' }),
    ]);
    await tx.rows(`update goal_entry set text = '', figure = null, is_told = true where goal_id = $1`, [goal.id]);
  }
}
