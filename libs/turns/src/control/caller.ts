import type { Decider } from '#libs/approvals';
import { type Bot, botById } from '#libs/bots';
import { type CommandCall, conversationById, type Language } from '#libs/conversations';
import { storableKey } from '#libs/foundation';
import { Actor } from '#libs/identity';

/** Someone who steers a turn, by a button, a command or the API. */
export interface Caller extends Decider {
  language: Language;
}

export function callerOf(actor: Actor, bot: Bot): Caller {
  return {
    memberId: actor.member.id,
    name: actor.member.name,
    maintains: actor.can('update', 'Bot', bot),
    language: 'en',
  };
}

/** Someone for whom an admin's token speaks has none of that admin's rights. */
export function callerIn({ tx, member, bot, authorKey, authorName, language }: CommandCall): Caller {
  const { memberId, maintains } = callerOf(new Actor(tx.tenantId, member), bot);
  return {
    memberId,
    name: authorName,
    authorKey,
    maintains: maintains && authorKey === storableKey(member.id, null),
    language,
  };
}

/** For what lies in a conversation that may be a colleague's: a maintainer of the bot in the room is none of that one. */
export async function callerAbout(call: CommandCall, { conversationId }: { conversationId: string }): Promise<Caller> {
  if (conversationId === call.conversation.id) return callerIn(call);
  const { botId } = await conversationById(call.tx, conversationId);
  return callerIn({ ...call, bot: await botById(call.tx, botId) });
}
