import { v7 as newId } from 'uuid';
import { z } from 'zod';
import { type Page, pageOf, type PageRequest, storableJson } from '#libs/foundation';
import type { TenantTx } from '#libs/tenancy';

export const TrailAction = z.enum([
  'signed_in',
  'member_invited',
  'password_set',
  'member_changed',
  'member_renamed',
  'member_removed',
  'chat_linked',
  'direct_chat_read',
  'transcript_read',
  'approval_answered',
  'settings_changed',
  'trail_exported',
  'company_exported',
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
  'team_changed',
  'connector_paired',
]);

/** Who did what to a company's people, settings and data. */
export interface Act {
  action: z.infer<typeof TrailAction>;
  /** Null for the operator, whom `data.operator` then names, and for Workmate itself. */
  actorId: string | null;
  /** Whom it is about. They can see it too. */
  memberId?: string | null;
  /** Ids, slugs and codes, since the trail is never erased. */
  data?: Record<string, string | number | boolean>;
}

export interface TrailEntry extends Required<Act> {
  id: string;
  /** Its place in the chain. Null only if the chain was tampered with. */
  position: number | null;
  actorName: string;
  memberName: string | null;
  at: Date;
}

export interface TrailFilter extends PageRequest {
  action?: Act['action'] | undefined;
  actorId?: string | undefined;
}

/** SQL over `trail`. Names are looked up and never stored, since they can be erased. */
export const NAMES = `coalesce((select name from member where id = actor_id),
    case when data ? 'operator' then 'Operator' else 'Workmate' end) as "actorName",
  (select name from member where id = member_id) as "memberName"`;

const ADD = 'insert into trail (id, action, actor_id, member_id, data) select $1, $2, $3, $4, $5';
const valuesOf = ({ action, actorId, memberId, data = {} }: Act): unknown[] => [
  newId(),
  action,
  actorId,
  memberId,
  storableJson(data),
];

/** In the act's own transaction, so that neither stands without the other. The database chains it at the commit. */
export async function record(tx: TenantTx, act: Act): Promise<void> {
  await tx.rows(ADD, valuesOf(act));
}

/** For an act that takes many requests, as reading does. */
export async function recordOncePerHour(tx: TenantTx, act: Act): Promise<void> {
  const doer = act.actorId ?? `${tx.tenantId} ${act.action}`;
  await tx.rows(`select pg_advisory_xact_lock(hashtextextended('trail of ' || $1, 0))`, [doer]);
  await tx.rows(
    `${ADD} where not exists (select from trail where action = $2 and at > now() - interval '1 hour'
       and actor_id is not distinct from $3 and member_id is not distinct from $4 and data = $5)`,
    valuesOf(act),
  );
}

/** Only a platform's group counts, which the reader may not be in. Everyone who can read a built-in group is part of it. */
export async function recordTranscriptRead(
  tx: TenantTx,
  actorId: string,
  { id, kind, channelId }: { id: string; kind: string; channelId: string | null },
  bot: string,
): Promise<void> {
  if (kind === 'group' && channelId !== null)
    await recordOncePerHour(tx, { action: 'transcript_read', actorId, data: { conversationId: id, bot } });
}

/**
 * Newest first. What is about a member includes the chat identities that they have linked, and every export of the
 * company, which holds their direct chats.
 */
export async function readTrail(
  tx: TenantTx,
  { after, limit, action, actorId }: TrailFilter,
  aboutMember?: string,
): Promise<Page<TrailEntry>> {
  const rows = await tx.rows<TrailEntry>(
    `select id, action, actor_id as "actorId", member_id as "memberId", data, at, ${NAMES},
       (select position::float8 from trail_link where entry_id = trail.id) as position
     from trail where ($1::uuid is null or action = 'company_exported'
         or member_id = any(array(select id from member where $1 in (id, merged_into))))
       and ($2::uuid is null or id < $2) and ($4::text is null or action = $4) and ($5::uuid is null or actor_id = $5)
     order by id desc limit $3`,
    [aboutMember, after, limit + 1, action, actorId],
  );
  return pageOf(rows, limit);
}
