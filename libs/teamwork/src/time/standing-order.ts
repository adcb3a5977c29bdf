import { type Bot, botById, findBot } from '#libs/bots';
import {
  authorKeyOf,
  builtInAddress,
  type Conversation,
  conversationById,
  enterConversation,
  type Language,
  lockConversation,
  readableConversation,
} from '#libs/conversations';
import { Refusal } from '#libs/foundation';
import type { Actor } from '#libs/identity';
import type { TenantTx } from '#libs/tenancy';
import { type Principal, warrantFor } from '../summons.js';

/** The room of the console's chat. */
const WEB_ROOM = 'workmate-web';

/** What schedules, hooks and goals have in common: a bot works in a conversation, in someone's name, while they are away. */
export interface StandingOrder {
  id: string;
  conversationId: string;
  memberId: string;
  language: Language;
}

export interface Listed {
  bot: string;
  memberName: string;
  /** Null for a direct chat, and for a group whose name is not known. */
  roomName: string | null;
}

/** Of a table of those, as `o`. */
export const ORDER_COLUMNS = `o.id, o.conversation_id as "conversationId", o.member_id as "memberId", o.language,
  (select name from member where id = o.member_id) as "memberName",
  (select slug from bot where id = (select bot_id from conversation where id = o.conversation_id)) as bot,
  (select name from conversation where id = (select coalesce(parent_id, id) from conversation where id = o.conversation_id)) as "roomName"`;

/** SQL for those that the member $1 may see: their own, and those in groups of the bots $2, which they may change. */
export const IS_IN_SIGHT = `(o.member_id = $1 or exists (select from conversation where id = o.conversation_id and kind = 'group' and bot_id = any($2)))`;

export const principalOf = ({ memberId, language }: Pick<StandingOrder, 'memberId' | 'language'>): Principal => ({
  requesterId: memberId,
  authorKey: authorKeyOf(memberId),
  language,
});

export interface Placing {
  bot: string;
  /** By default the actor's own web chat with the bot. */
  conversationId?: string | undefined;
  language: Language;
}

/** Locked. It refuses one in which the bot would not work for the actor now. */
export async function placeFor(
  tx: TenantTx,
  actor: Actor,
  { bot: slug, conversationId, language }: Placing,
): Promise<{ bot: Bot; conversation: Conversation }> {
  const [bot, memberId] = [await findBot(tx, actor, slug, 'use'), actor.member.id];
  const conversation = conversationId
    ? await lockConversation(tx, (await readableConversation(tx, actor, conversationId)).conversation.id)
    : await enterConversation(tx, builtInAddress(bot.id, { kind: 'direct', room: WEB_ROOM, memberId }));
  if (
    conversation.botId !== bot.id ||
    conversation.homeId ||
    (conversation.kind === 'direct' && conversation.memberId !== memberId)
  )
    throw new Refusal(
      'invalid',
      'invalid_input',
      "conversationId: must be one of this bot's groups, or your own direct chat with it.",
    );
  if (!conversationId) await tx.rows('update conversation set holds_work = true where id = $1', [conversation.id]);
  const warrant = await warrantFor(tx, principalOf({ memberId, language }), conversation);
  if (warrant instanceof Refusal) throw warrant;
  return { bot, conversation };
}

export async function botOf(tx: TenantTx, { conversationId }: StandingOrder): Promise<Bot> {
  return botById(tx, (await conversationById(tx, conversationId)).botId);
}

export async function isStillAtWork(tx: TenantTx, chainId: string): Promise<boolean> {
  return (
    (await tx.rows(`select from turn where ended_at is null and terms->'cause'->>'chainId' = $1 limit 1`, [chainId]))
      .length > 0
  );
}
