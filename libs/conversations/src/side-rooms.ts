import { storableKey } from '#libs/foundation';
import type { TenantTx } from '#libs/tenancy';
import { type Conversation, enterConversation } from './conversation.js';
import type { Language } from './language.js';
import { addMessage } from './messages.js';
import { addDelivery } from './outbox/delivery.js';
import { DEFAULT_SETTINGS, type OwnSettings, type RoomSettings } from './room-settings.js';

/** SQL for the ids of the conversation $1, of its threads, and of the side conversations that post into it. */
export const HEREABOUTS = 'array(select id from conversation where id = $1 or parent_id = $1 or home_id = $1)';

/**
 * A conversation in which a bot works for the people of `home`, apart from their talk. It has their audience, and
 * what it posts goes into their room, through the app that is there. It is made if it is new, and locked.
 */
export function enterSideConversation(
  tx: TenantTx,
  botId: string,
  home: Conversation,
  subject = home.id,
): Promise<Conversation> {
  const { id, kind, memberId, channelId, chat, thread, parentId } = home;
  const key = storableKey('side', subject);
  return enterConversation(tx, {
    botId,
    key,
    kind,
    memberId,
    channelId,
    chat,
    thread,
    parentId: parentId ?? id,
    homeId: id,
  });
}

/** What is handed over may have come from a file, and is no less private for that. `side` is locked. */
export async function inheritPrivacy(tx: TenantTx, side: Conversation, from: Conversation): Promise<void> {
  await tx.rows(
    'update conversation set holds_work = holds_work or $2, has_taken_files = has_taken_files or $3 where id = $1',
    [side.id, from.holdsWork, from.hasTakenFiles],
  );
}

/** Those of its room, as they are now. Undefined where its channel has been removed. */
export async function settingsIn(
  tx: TenantTx,
  { id, parentId, channelId }: Conversation,
): Promise<RoomSettings | undefined> {
  const [own] = await tx.rows<{ room: OwnSettings; channel: OwnSettings | null }>(
    `select settings as room, (select settings from channel where id = $2 and removed_at is null) as channel
     from conversation where id = $1`,
    [parentId ?? id, channelId],
  );
  return channelId && !own?.channel ? undefined : { ...DEFAULT_SETTINGS, ...own?.channel, ...own?.room };
}

/** Workmate's own words in a room, outside any turn. No agent sees them. */
export async function tell(tx: TenantTx, conversation: Conversation, language: Language, text: string): Promise<void> {
  const settings = await settingsIn(tx, conversation);
  if (!settings) return;
  const author = { authorKey: 'workmate', authorName: 'Workmate' };
  addMessage(tx, {
    conversationId: conversation.id,
    kind: 'answer',
    ...author,
    content: { text },
    sentAt: new Date(),
    keepDays: settings.keepDays,
  });
  await addDelivery(tx, conversation, { language }, { kind: 'text', text });
}
