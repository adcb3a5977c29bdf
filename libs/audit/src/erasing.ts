import type { TenantTx } from '#libs/tenancy';

/** Their events stay. A chain only ever grows at its end, so what is left of one has no gaps. */
export async function erasePayloads(tx: TenantTx, conversationId: string, since: Date): Promise<void> {
  await tx.rows('delete from payload where conversation_id = $1 and created_at >= $2', [conversationId, since]);
}
