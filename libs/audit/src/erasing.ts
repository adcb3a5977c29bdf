import type { TenantTx } from '#libs/tenancy';

/** Their events stay. A chain only ever grows at its end, so what is left of one has no gaps. */
export async function erasePayloads(tx: TenantTx, conversationId: string, since: Date): Promise<void> {
  await tx.rows('delete from payload where conversation_id = $1 and created_at >= $2', [conversationId, since]);
}

/** Erases a conversation's payloads that no event of the `keptTurnIds` needs. A later request repeats the earlier ones, so its whole chain stays. */
export async function erasePayloadsExcept(tx: TenantTx, conversationId: string, keptTurnIds: string[]): Promise<void> {
  await tx.rows(
    `with recursive kept as materialized (select payload_hash, data->'lists' as lists from event where turn_id = any($2)),
     needed (hash) as (
       select payload_hash from kept union select value from kept, jsonb_each_text(lists) where jsonb_typeof(lists) = 'object'
       union select previous_hash from needed join payload p on p.conversation_id = $1 and p.hash = needed.hash
     )
     delete from payload where conversation_id = $1 and hash = any(array(
       select hash from payload where conversation_id = $1 except select hash from needed))`,
    [conversationId, keptTurnIds],
  );
}
