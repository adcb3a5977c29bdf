import { formatStored } from '#libs/billing';
import type { TenantTx } from '#libs/tenancy';

/** How one revision's turns have gone. */
export interface TrackRecord {
  revision: number;
  turns: number;
  failed: number;
  stopped: number;
  /** Those that changed files, which are all that can be undone. */
  withChanges: number;
  undone: number;
  thumbsUp: number;
  thumbsDown: number;
  costPerTurn: string;
}

/** Only of revisions that have had a turn, oldest first. */
export async function trackRecordsOf(tx: TenantTx, botId: string): Promise<TrackRecord[]> {
  const thumbs = (direction: string): string =>
    `sum((select count(*) from feedback where turn_id = t.id and direction = '${direction}'))::int`;
  const rows = await tx.rows<TrackRecord>(
    `select revision, count(*)::int as turns, count(*) filter (where status = 'failed')::int as failed,
       count(*) filter (where status = 'cancelled')::int as stopped, count(work)::int as "withChanges",
       count(*) filter (where work->>'state' = 'undone')::int as undone, ${thumbs('up')} as "thumbsUp", ${thumbs('down')} as "thumbsDown",
       round(avg((select coalesce(sum(cost), 0) from usage_entry where turn_id = t.id))) as "costPerTurn"
     from turn t where bot_id = $1 and ended_at is not null group by revision order by revision`,
    [botId],
  );
  return rows.map((row) => ({ ...row, costPerTurn: formatStored(row.costPerTurn) }));
}
