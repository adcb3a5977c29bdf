import { Injectable } from '@nestjs/common';
import { TenantDb, type TenantTx } from '#libs/tenancy';
import { AttachmentStore } from './attachments.js';
import { ERASED } from './erasing.js';
import { DEFAULT_SETTINGS } from './room-settings.js';

const AT_ONCE = 2000;

/** After `keepDays` has changed anywhere for a bot, applies it to what was received before. */
export async function rescheduleExpiry(tx: TenantTx, botId: string): Promise<void> {
  await tx.rows(
    `update message m set expires_at = due.at from (
       select m.id, m.created_at + interval '1 day' *
         coalesce((room.settings->>'keepDays')::int, (channel.settings->>'keepDays')::int, $2) as at
       from conversation c join conversation room on room.id = coalesce(c.parent_id, c.id)
         left join channel on channel.id = c.channel_id join message m on m.conversation_id = c.id
       where c.bot_id = $1 and m.expires_at is not null
     ) due where m.id = due.id and m.expires_at <> due.at`,
    [botId, DEFAULT_SETTINGS.keepDays],
  );
}

/** Whatever kind they are, but for the requests of turns that have not ended. The sweep then takes their files. */
export async function eraseTalkBefore(tx: TenantTx, conversationId: string, before: Date): Promise<void> {
  await Promise.all([
    tx.rows(
      `delete from message m where conversation_id = $1 and created_at < $2
         and not exists (select from turn where id = m.turn_id and ended_at is null)`,
      [conversationId, before],
    ),
    tx.rows(
      `update delivery set text = $3, progress = null where conversation_id = $1 and status <> 'pending' and text <> $3
         and queued_at < $2`,
      [conversationId, before, ERASED],
    ),
  ]);
}

/** Erases observed messages whose time is up, and the files of messages that are gone. */
@Injectable()
export class Retention {
  constructor(
    private readonly db: TenantDb,
    private readonly store: AttachmentStore,
  ) {}

  async sweep(): Promise<void> {
    for (const tenantId of await this.db.lookUp('tenants_with_expired_talk'))
      await this.db.run(tenantId, (tx) => this.erase(tx));
  }

  private async erase(tx: TenantTx): Promise<void> {
    const [, , orphans] = await Promise.all([
      tx.rows(
        'delete from message where id in (select id from message where expires_at < now() limit $1 for update skip locked)',
        [AT_ONCE],
      ),
      tx.rows('delete from seen_event where ctid in (select ctid from seen_event where expires_at < now() limit $1)', [
        AT_ONCE,
      ]),
      tx.rows<{ id: string }>('delete from attachment where message_id is null and turn_id is null returning id'),
    ]);
    for (const { id } of orphans) await this.store.erase(tx.tenantId, id);
  }
}
