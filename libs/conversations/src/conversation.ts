import { v7 as newId } from 'uuid';
import { notFound, storableKey } from '#libs/foundation';
import type { TenantTx } from '#libs/tenancy';

export type RoomKind = 'direct' | 'group';

/** One bot in one room. */
export interface Conversation {
  id: string;
  botId: string;
  kind: RoomKind;
  /** Whose direct chat it is. */
  memberId: string | null;
  /** What its processes run as. */
  uid: number;
}

/** A room of the built-in channel, as its caller names it. */
export interface RoomAddress {
  kind: RoomKind;
  room: string;
  memberId: string;
  /** The person in another chat system for whom the member speaks. */
  bridgedAuthorId?: string | undefined;
}

const COLUMNS = 'id, bot_id as "botId", kind, member_id as "memberId", uid';

/** A group's key is shared by the company. A direct chat's is its person's own, so guessing it opens nothing. */
function roomKey({ kind, room, memberId, bridgedAuthorId }: RoomAddress): string {
  return kind === 'group' ? storableKey(kind, room) : storableKey(kind, room, memberId, bridgedAuthorId ?? null);
}

export async function findConversation(
  tx: TenantTx,
  botId: string,
  address: RoomAddress,
): Promise<Conversation | undefined> {
  return (
    await tx.rows<Conversation>(`select ${COLUMNS} from conversation where bot_id = $1 and room = $2`, [
      botId,
      roomKey(address),
    ])
  )[0];
}

/** Makes it if it is new, and locks it, so that its messages are taken in one at a time. */
export async function enterConversation(tx: TenantTx, botId: string, address: RoomAddress): Promise<Conversation> {
  const room = roomKey(address);
  const [known] = await tx.rows<Conversation>(
    `select ${COLUMNS} from conversation where bot_id = $1 and room = $2 for no key update`,
    [botId, room],
  );
  if (known) return known;
  const [made] = await tx.rows<Conversation>(
    `insert into conversation (id, bot_id, room, kind, member_id) values ($1, $2, $3, $4, $5) on conflict do nothing returning ${COLUMNS}`,
    [newId(), botId, room, address.kind, address.kind === 'direct' ? address.memberId : null],
  );
  return made ?? enterConversation(tx, botId, address);
}

export async function conversationById(tx: TenantTx, id: string): Promise<Conversation> {
  const [conversation] = await tx.rows<Conversation>(`select ${COLUMNS} from conversation where id = $1`, [id]);
  if (!conversation) throw notFound('conversation');
  return conversation;
}
