import { storableKey } from '#libs/foundation';
import type { TenantTx } from '#libs/tenancy';
import type { ChatEvent, ChatMessage } from './port.js';

/** How a message of a platform is found in every conversation that holds it. */
export function senderKeyOf(channelId: string, { chat, id }: Pick<ChatMessage, 'chat' | 'id'>): string {
  return storableKey(channelId, chat, id);
}

/** An event is known by what it is about, never by its delivery: platforms repeat a message under new event ids. */
export function keysOf(event: Extract<ChatEvent, { type: 'message' | 'edit' | 'recall' }>): string[] {
  if (event.type === 'recall') return [storableKey(event.chat, event.id, 'recalled')];
  const { chat, id, fingerprint } = event.message;
  if (event.type === 'edit') return [storableKey(chat, id, event.at.toISOString())];
  return [storableKey(chat, id), ...(fingerprint ? [fingerprint] : [])];
}

/** False if any key was there before. A second delivery waits here for the first one's commit. */
export async function markSeen(tx: TenantTx, channelId: string, keys: string[]): Promise<boolean> {
  const added = await tx.rows(
    'insert into seen_event (channel_id, key) values ($1, unnest($2::text[])) on conflict do nothing returning 1',
    [channelId, keys],
  );
  return added.length === keys.length;
}

export async function seenAmong(tx: TenantTx, channelId: string, keys: string[]): Promise<Set<string>> {
  const sql = 'select key from seen_event where channel_id = $1 and key = any($2)';
  return new Set((await tx.rows<{ key: string }>(sql, [channelId, keys])).map(({ key }) => key));
}
