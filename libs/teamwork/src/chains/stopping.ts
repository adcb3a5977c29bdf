import { type Conversation, HEREABOUTS } from '#libs/conversations';
import type { TenantTx } from '#libs/tenancy';
import { IS_BOT_GROUP } from '../groups/group.js';
import { CHAIN_ID } from './chain.js';

/** SQL for the turns that are open, or whose ending has not been followed up. */
const UNFINISHED = `(select * from turn where ended_at is null and not is_stopped
  union all select turn.* from follow_up join turn on id = turn_id) as turn`;

/** What `/stop` means beyond the turns that people have asked for in this conversation: the caller's own, or else anyone's. */
async function chainsAround(tx: TenantTx, { id }: Conversation, authorKey: string): Promise<string[]> {
  const rows = await tx.rows<{ id: string; isOwn: boolean }>(
    `select ${CHAIN_ID} as id, author_key = $2 as "isOwn" from ${UNFINISHED} join conversation c on c.id = conversation_id
     where case when c.id = any(${HEREABOUTS})
       then (terms ? 'cause' or ended_at is not null) and (author_key = $2 or $1 in (c.id, home_id))
       else exists (select from conversation here, conversation there
         where here.id = $1 and there.id = coalesce(c.home_id, c.id) and there.room = here.room and ${IS_BOT_GROUP('here')}) end`,
    [id, authorKey],
  );
  return (rows.some(({ isOwn }) => isOwn) ? rows.filter(({ isOwn }) => isOwn) : rows).map((row) => row.id);
}

/** Marks their chains, so that nothing more follows. Resolves with those chains' open turns, or with nothing if none was going on. */
export async function stopChains(
  tx: TenantTx,
  turnIds: string[],
  from?: { conversation: Conversation; authorKey: string },
): Promise<string[] | undefined> {
  const own = await tx.rows<{ id: string }>(`select ${CHAIN_ID} as id from turn where id = any($1)`, [turnIds]);
  const ids = [...own.map(({ id }) => id), ...(from ? await chainsAround(tx, from.conversation, from.authorKey) : [])];
  // This waits for whoever is adding a turn, so the next statement sees that one too.
  await tx.rows(
    `insert into chain (id, conversation_id, requester_id, is_stopped)
     select distinct on (1) ${CHAIN_ID}, conversation_id, requester_id, true from ${UNFINISHED} where ${CHAIN_ID} = any($1) order by 1
     on conflict (tenant_id, id) do update set is_stopped = true`,
    [ids],
  );
  const sql = `select id from ${UNFINISHED} where ${CHAIN_ID} = any($1) and (id <> all($2) or ended_at is not null)`;
  const others = await tx.rows<{ id: string }>(sql, [ids, turnIds]);
  return others.length > 0 ? others.map(({ id }) => id) : undefined;
}
