import { v7 as newId } from 'uuid';
import { z } from 'zod';
import { type Page, pageOf, type PageRequest, storableJson } from '#libs/foundation';
import type { TenantTx } from '#libs/tenancy';

export const TrailAction = z.enum([
  'signed_in',
  'member_invited',
  'member_changed',
  'member_removed',
  'chat_linked',
  'direct_chat_read',
  'single_sign_on_changed',
  'workspace_imported',
  'workspace_pushed',
  'hosts_changed',
  'integration_added',
  'integration_changed',
  'integration_removed',
  'integration_granted',
  'integration_revoked',
  'secret_used',
  'attachments_removed',
]);

/** Who did what to a company's people and their access. */
interface Act {
  action: z.infer<typeof TrailAction>;
  actorId: string;
  /** Whom it is about. They can see it too. */
  memberId?: string | null;
  /** Ids, slugs and codes, since the trail is never erased. */
  data?: Record<string, string | boolean>;
}

export interface TrailEntry extends Required<Act> {
  id: string;
  actorName: string;
  memberName: string | null;
  at: Date;
}

const ADD = 'insert into trail (id, action, actor_id, member_id, data) select $1, $2, $3, $4, $5';
const valuesOf = ({ action, actorId, memberId, data = {} }: Act): unknown[] => [
  newId(),
  action,
  actorId,
  memberId,
  storableJson(data),
];

/** In the act's own transaction, so that neither stands without the other. */
export async function record(tx: TenantTx, act: Act): Promise<void> {
  await tx.rows(ADD, valuesOf(act));
}

/** For an act that takes many requests, as reading does. */
export async function recordOncePerHour(tx: TenantTx, act: Act): Promise<void> {
  await tx.rows(`select pg_advisory_xact_lock(hashtextextended('trail of ' || $1, 0))`, [act.actorId]);
  await tx.rows(
    `${ADD} where not exists (select from trail where actor_id = $3 and at > now() - interval '1 hour' and action = $2 and data = $5)`,
    valuesOf(act),
  );
}

/** Newest first. What is about a member includes the chat identities that they have linked. */
export async function readTrail(
  tx: TenantTx,
  { after, limit }: PageRequest,
  aboutMember?: string,
): Promise<Page<TrailEntry>> {
  const rows = await tx.rows<TrailEntry>(
    `select id, action, actor_id as "actorId", member_id as "memberId", data, at,
       (select name from member where id = actor_id) as "actorName", (select name from member where id = member_id) as "memberName"
     from trail where ($1::uuid is null or member_id = any(array(select id from member where $1 in (id, merged_into))))
       and ($2::uuid is null or id < $2) order by id desc limit $3`,
    [aboutMember, after, limit + 1],
  );
  return pageOf(rows, limit);
}
