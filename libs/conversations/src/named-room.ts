import { validate as isUuid } from 'uuid';
import { recordTranscriptRead } from '#libs/audit';
import type { Bot } from '#libs/bots';
import { storableKey } from '#libs/foundation';
import type { Actor } from '#libs/identity';
import type { TenantTx } from '#libs/tenancy';
import {
  builtInAddress,
  type Conversation,
  CONVERSATION_COLUMNS,
  findConversation,
  type RoomKind,
} from './conversation.js';

/** How a caller of the API names a room: by their own key for it, or by its id. */
export interface RoomName {
  room?: string | undefined;
  /** Without it, the caller's direct chat comes before a group with the same key. */
  kind?: RoomKind | undefined;
  /** The id of a bridged author, for their direct chat. */
  author?: string | undefined;
}

export const authorKeyOf = (memberId: string, bridgedId?: string): string => storableKey(memberId, bridgedId ?? null);

/** Undefined where there is none that the actor may read. */
export async function findNamedRoom(
  tx: TenantTx,
  actor: Actor,
  bot: Bot,
  { room, kind, author }: RoomName,
): Promise<Conversation | undefined> {
  if (room === undefined) return undefined;
  const byKey = (kind ? [kind] : (['direct', 'group'] as const)).map((each) =>
    findConversation(
      tx,
      builtInAddress(bot.id, { kind: each, room, memberId: actor.member.id, bridgedAuthorId: author }),
    ),
  );
  const byId = isUuid(room)
    ? tx.rows<Conversation>(`select ${CONVERSATION_COLUMNS} from conversation where id = $1 and bot_id = $2`, [
        room,
        bot.id,
      ])
    : [];
  const named = (await Promise.all([...byKey, byId]))
    .flat()
    .find((found) => found && actor.can('read', 'Conversation', found));
  if (named) await recordTranscriptRead(tx, actor.member.id, named, bot.slug);
  return named;
}
