import type { TenantTx } from '#libs/tenancy';

/** For turns that someone has stopped, undone or given a thumb down. */
export async function noteRegret(tx: TenantTx, turnIds: string[]): Promise<void> {
  await tx.rows('insert into regret (turn_id) select unnest($1::uuid[]) on conflict do nothing', [turnIds]);
}

/** Those that have ended, each once. */
export async function takeRegrets(tx: TenantTx): Promise<string[]> {
  const rows = await tx.rows<{ id: string }>(
    'delete from regret using turn where turn.id = turn_id and ended_at is not null returning turn.id',
  );
  return rows.map(({ id }) => id);
}
