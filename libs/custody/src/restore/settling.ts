import type pg from 'pg';
import type { Manifest, Summary } from '../backup/format.js';
import { enterTenant, tenantIds } from '../database.js';

/** A count leaps by this, and by one for each second since the backup, so that a second restore leaps past the first. */
const LEAP = 100_000;

/**
 * The installation went on after its backup, and its sandboxes and its chats remember that. This makes the restored rows
 * safe beside them. It runs on this version's schema.
 */
export async function settle(db: pg.Client, { madeAt }: Manifest, summary: Summary, catchesUp: boolean): Promise<void> {
  const leap = LEAP + Math.max(0, Math.ceil((Date.now() - Date.parse(madeAt)) / 1000));
  // A new conversation must not get the uid that owns a forgotten one's desk.
  await db.query(`select setval(uids, nextval(uids) + $1) from pg_get_serial_sequence('conversation', 'uid') as uids`, [
    leap,
  ]);
  await db.query('update replica set alive_until = least(alive_until, $1)', [madeAt]);

  for (const tenantId of await tenantIds(db)) {
    await enterTenant(db, tenantId);
    const run = (sql: string, ...values: unknown[]): Promise<unknown> => db.query(sql, [tenantId, ...values]);
    // A runner that is still up refuses a number that it has seen.
    await run(
      `update turn set fence = fence + $2 where tenant_id = $1 and id in (
         select distinct on (conversation_id) id from turn where tenant_id = $1 order by conversation_id, fence desc, position)`,
      leap,
    );
    // An agent's own history is gone, or holds turns that the database does not.
    await run(
      `update session set closed_because = 'resume_failed', closed_at = now()
       where tenant_id = $1 and closed_because is null and agent_session_id is not null`,
    );
    // An open turn may have acted since, so its agent is told to look before it repeats anything.
    await run(
      `update turn set has_acted = true where tenant_id = $1 and ended_at is null and ending is null and not is_stopped`,
    );
    await run(
      `update delivery set doubt_since = coalesce(doubt_since, $2) where tenant_id = $1 and status = 'pending'`,
      madeAt,
    );
    // What was asked in the chats since has most likely been answered.
    if (!catchesUp) await run('update channel set listens_since = now() where tenant_id = $1');
    await run('update storage_use set due_at = now(), lease_until = null where tenant_id = $1');

    const erased = summary.missingAttachments.filter((each) => each.tenantId === tenantId).map(({ id }) => id);
    await run(
      `update attachment set size = null, problem = 'unavailable' where tenant_id = $1 and id = any($2)`,
      erased,
    );
    const deletion = summary.deletions.find(({ id }) => id === tenantId);
    if (!deletion) continue;
    await run('update tenant set suspended = true where id = $1');
    await run(
      'insert into deletion (id, slug, requested_by) select id, slug, $2 from tenant where id = $1 on conflict do nothing',
      deletion.requestedBy,
    );
  }
}
