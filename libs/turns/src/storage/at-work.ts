import type { TenantTx } from '#libs/tenancy';

/** Those with a turn that has not ended, which may still need their files. */
export async function conversationsAtWork(tx: TenantTx): Promise<string[]> {
  const rows = await tx.rows<{ id: string }>('select distinct conversation_id as id from turn where ended_at is null');
  return rows.map(({ id }) => id);
}
