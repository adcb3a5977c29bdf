import type { TenantTx } from '#libs/tenancy';
import { authorKeyOf } from './named-room.js';

/** A list of members in a room's or a channel's settings, with $2 in the place of $1. */
const RENAMED = `settings = jsonb_set(settings, '{members}', ((settings->'members') - $1::text - $2::text) || to_jsonb($2::text))
  where settings->'members' ? $1`;

/** Gives one member another's direct chats, words and places on lists. */
export async function passOnConversations(tx: TenantTx, from: string, to: string): Promise<void> {
  await Promise.all([
    // Where both have a chat under one key, the older identity's stays readable and is no longer written to.
    tx.rows(
      `update conversation c set member_id = $2::text::uuid, room = case
         when exists (select from conversation where bot_id = c.bot_id and room = replace(c.room, $1, $2)) then room
         else replace(room, $1, $2) end
       where member_id = $1::text::uuid`,
      [from, to],
    ),
    tx.rows('update message set member_id = $2, author_key = $4 where member_id = $1 and author_key = $3', [
      from,
      to,
      authorKeyOf(from),
      authorKeyOf(to),
    ]),
    tx.rows(`update conversation set ${RENAMED}`, [from, to]),
    tx.rows(`update channel set ${RENAMED}`, [from, to]),
  ]);
}
