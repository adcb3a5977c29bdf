import { recordOncePerHour, recordTranscriptRead } from '#libs/audit';
import { type Bot, botById } from '#libs/bots';
import { notFound } from '#libs/foundation';
import type { Actor } from '#libs/identity';
import type { TenantTx } from '#libs/tenancy';
import { type Conversation, conversationById } from './conversation.js';

/** `requesterId` is that of the part that is to be read. Reading someone else's direct chat is recorded. */
export async function mayRead(
  tx: TenantTx,
  actor: Actor,
  conversation: Conversation,
  bot: Bot,
  requesterId?: string,
): Promise<boolean> {
  if (!actor.can('use', 'Bot', bot)) return false;
  if (conversation.homeId) {
    const home = await conversationById(tx, conversation.homeId);
    if (!actor.can('use', 'Bot', await botById(tx, home.botId))) return false;
  }
  if (actor.can('read', 'Conversation', { ...conversation, requesterId })) {
    if (requesterId !== actor.member.id) await recordTranscriptRead(tx, actor.member.id, conversation, bot.slug);
    return true;
  }
  if (!actor.can('oversee', 'Conversation', conversation)) return false;
  await recordOncePerHour(tx, {
    action: 'direct_chat_read',
    actorId: actor.member.id,
    memberId: conversation.memberId,
    data: { conversationId: conversation.id, bot: bot.slug },
  });
  return true;
}

/** One that the actor may read as a whole. */
export async function readableConversation(
  tx: TenantTx,
  actor: Actor,
  id: string,
): Promise<{ conversation: Conversation; bot: Bot }> {
  const conversation = await conversationById(tx, id);
  const bot = await botById(tx, conversation.botId);
  if (!(await mayRead(tx, actor, conversation, bot))) throw notFound('conversation');
  return { conversation, bot };
}
