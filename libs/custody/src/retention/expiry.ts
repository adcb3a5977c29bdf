import { Injectable, Logger } from '@nestjs/common';
import { v7 as newId } from 'uuid';
import { eraseQuestions } from '#libs/approvals';
import { erasePayloadsExcept } from '#libs/audit';
import { AttachmentStore, eraseCards, ERASED, eraseSentFiles, eraseTalkBefore } from '#libs/conversations';
import { TenantDb, type TenantTx } from '#libs/tenancy';
import { addChore, lockClaims } from '#libs/turns';
import { policyOf } from './policies.js';

const DAY_MS = 24 * 3600_000;
/** For one tenant in one sweep, so that a first, large erasure holds up no other tenant's. */
const CONVERSATIONS_AT_ONCE = 50;
/** An erasure from this time on finds nothing that was said, and only ends the sessions and empties the desk. */
const NEVER = '9999-01-01T00:00:00Z';

/** What is older goes. Null where nothing does. */
interface Cutoffs {
  talk: Date | null;
  log: Date | null;
}

/** SQL over a conversation's `id`. Its log may be in the middle of being written. */
const IS_BUSY = `(exists (select from turn where conversation_id = due.id and status in ('running', 'waiting'))
  or exists (select from chore where conversation_id = due.id and lease_until is not null))`;

/** Erases what has outlived its tenant's retention policy. */
@Injectable()
export class Expiry {
  private readonly logger = new Logger(Expiry.name);

  constructor(
    private readonly db: TenantDb,
    private readonly store: AttachmentStore,
  ) {}

  async sweep(): Promise<void> {
    for (const tenantId of await this.db.lookUp('tenants_with_due_retention'))
      await this.expire(tenantId).catch((err: unknown) => this.logger.warn({ err, tenantId }, 'an expiry failed'));
  }

  private async expire(tenantId: string): Promise<void> {
    const due = await this.db.run(tenantId, async (tx) => {
      // If this worker dies, or finds a conversation busy, it is looked at again in a minute.
      const claimed = await tx.rows(
        `update retention set due_at = now() + interval '1 minute' where due_at < now() returning 1`,
      );
      if (claimed.length === 0) return [];
      const found = await dueConversations(tx, await cutoffsOf(tx));
      if (found.length === 0) await tx.rows(`update retention set due_at = now() + interval '1 hour'`);
      return found.filter(({ isBusy }) => !isBusy);
    });
    for (const { id } of due) await this.db.run(tenantId, (tx) => this.expireConversation(tx, id));
    if (due.length > 0) await this.db.run(tenantId, (tx) => tx.rows('update retention set due_at = now()'));
  }

  private async expireConversation(tx: TenantTx, conversationId: string): Promise<void> {
    // No turn or chore can begin until this has committed.
    await lockClaims(tx);
    if ((await tx.rows(`select from (select $1::uuid as id) due where ${IS_BUSY}`, [conversationId])).length > 0)
      return;
    // Read again, since an admin may just have taken a mistake back.
    const { talk, log } = await cutoffsOf(tx);
    if (log) await expireLog(tx, conversationId, log);
    if (!talk) return;
    await Promise.all([eraseTalkBefore(tx, conversationId, talk), expireSessions(tx, conversationId, talk)]);
    for (const id of await expireTurns(tx, conversationId, talk)) await this.store.erase(tx.tenantId, id);
  }
}

async function cutoffsOf(tx: TenantTx): Promise<Cutoffs> {
  const { conversationDays, logDays } = await policyOf(tx);
  const before = (days: number): Date | null => (days === Infinity ? null : new Date(Date.now() - days * DAY_MS));
  const talkDays = conversationDays ?? Infinity;
  return { talk: before(talkDays), log: before(Math.min(talkDays, logDays ?? Infinity)) };
}

function dueConversations(tx: TenantTx, { talk, log }: Cutoffs): Promise<{ id: string; isBusy: boolean }[]> {
  return tx.rows(
    `select id, ${IS_BUSY} as "isBusy" from (
       select conversation_id as id from turn where (ended_at < $1 and not is_expired) or (ended_at < $2 and not is_log_expired)
       union select conversation_id from session where created_at < $1 and not is_expired
       union select conversation_id from delivery where queued_at < $1 and status <> 'pending' and text <> $4
       union select conversation_id from message m where created_at < $1
         and not exists (select from turn where id = m.turn_id and ended_at is null)
     ) due order by 2 limit $3`,
    [talk, log, CONVERSATIONS_AT_ONCE, ERASED],
  );
}

async function expireLog(tx: TenantTx, conversationId: string, before: Date): Promise<void> {
  const [expired, kept] = await Promise.all([
    tx.rows(
      'update turn set is_log_expired = true where conversation_id = $1 and ended_at < $2 and not is_log_expired returning 1',
      [conversationId, before],
    ),
    tx.rows<{ id: string }>('select id from turn where conversation_id = $1 and not is_log_expired', [conversationId]),
  ]);
  const keptIds = kept.map(({ id }) => id);
  if (expired.length > 0) await erasePayloadsExcept(tx, conversationId, keptIds);
}

/** Their rows stay, as the bills name them. Resolves with the files that they sent. */
async function expireTurns(tx: TenantTx, conversationId: string, before: Date): Promise<string[]> {
  const turns = await tx.rows<{ id: string }>(
    `update turn set is_expired = true, choice = null, outcome = outcome - '{choice,sentFiles}'::text[]
       || jsonb_strip_nulls(jsonb_build_object('reply', case when outcome ? 'reply' then $3 end))
     where conversation_id = $1 and ended_at < $2 and not is_expired returning id`,
    [conversationId, before, ERASED],
  );
  const ids = turns.map(({ id }) => id);
  // A choice stays open until its person writes again, which they may never do.
  await tx.rows(
    `update question set status = 'withdrawn' where turn_id = any($1) and status = 'open' and kind = 'choice'`,
    [ids],
  );
  const [files] = await Promise.all([eraseSentFiles(tx, ids), eraseCards(tx, ids), eraseQuestions(tx, ids, ERASED)]);
  return files;
}

/** An agent's context, its transcripts and each summary of them hold what was said, so all go once the oldest is too old. */
async function expireSessions(tx: TenantTx, conversationId: string, before: Date): Promise<void> {
  const expired = await tx.rows(
    `update session set is_expired = true, handover = null where conversation_id = $1
       and exists (select from session where conversation_id = $1 and created_at < $2 and not is_expired)
       and (not is_expired or handover is not null) returning 1`,
    [conversationId, before],
  );
  const details = { erasureId: newId(), since: NEVER, clues: { phrases: [], gists: [] } };
  if (expired.length > 0) await addChore(tx, { conversationId, kind: 'erasure', turnId: null, details });
}
