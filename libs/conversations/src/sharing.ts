import { Injectable } from '@nestjs/common';
import { TenantDb, type TenantTx } from '#libs/tenancy';
import { OpenChannels } from './channels/open-channels.js';
import { patiently } from './channels/platform-error.js';
import type { Conversation } from './conversation.js';
import type { Language } from './language.js';
import { addDelivery } from './outbox/delivery.js';
import { Outbox } from './outbox/outbox.js';
import { WORDS } from './words.js';

const PATIENCE_MS = 15_000;

/** Whether what is said in a group may be remembered beyond it. Resolves with the words that the group has to be told. */
export async function setShared(tx: TenantTx, roomId: string, isShared: boolean, language: Language): Promise<string> {
  await tx.rows(
    'update conversation set shared_since = case when $2 then coalesce(shared_since, now()) end where id = $1',
    [roomId, isShared],
  );
  return WORDS[language][isShared ? 'shared' : 'notShared'];
}

/** Asks a group's platform whether it is private. */
@Injectable()
export class Privacy {
  constructor(
    private readonly db: TenantDb,
    private readonly channels: OpenChannels,
    private readonly outbox: Outbox,
  ) {}

  /** Stores the answer with the group. One that the platform does not tell about counts as private. */
  async check(tenantId: string, { id, channelId, chat }: Conversation): Promise<boolean> {
    const channel = channelId && (await this.channels.current(tenantId, channelId));
    const isPrivate =
      !channel ||
      (await patiently(() => channel.adapter.isPrivate(chat ?? ''), AbortSignal.timeout(PATIENCE_MS)).catch(
        () => true,
      ));
    await this.db.run(tenantId, (tx) =>
      tx.rows('update conversation set is_private = $2 where id = $1', [id, isPrivate]),
    );
    return isPrivate;
  }

  /** For a group that the bot has just joined. A private one is told, once, that it can be shared. */
  async offerSharing(tenantId: string, room: Conversation, language: Language, prefix: string): Promise<void> {
    if (!(await this.check(tenantId, room))) return;
    await this.db.run(tenantId, async (tx) => {
      const sql =
        'update conversation set was_offered_sharing = true where id = $1 and not was_offered_sharing and shared_since is null returning 1';
      if ((await tx.rows(sql, [room.id])).length > 0)
        await addDelivery(tx, room, { language }, { kind: 'text', text: WORDS[language].offerSharing(prefix) });
    });
    this.outbox.wake(tenantId);
  }
}
