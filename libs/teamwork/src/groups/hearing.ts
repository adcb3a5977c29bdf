import { Injectable } from '@nestjs/common';
import { allBots, type Bot, botById, isOpenToUsersOf } from '#libs/bots';
import {
  addMessage,
  type Conversation,
  CONVERSATION_COLUMNS,
  conversationById,
  enterConversation,
  findConversation,
  lockConversation,
  settingsIn,
  threadAddress,
} from '#libs/conversations';
import { Refusal, shorten, storableKey } from '#libs/foundation';
import type { TenantTx } from '#libs/tenancy';
import type { Turn, TurnAtWork } from '#libs/turns';
import { Chain } from '../chains/chain.js';
import { botAuthor, Summons, warrantFor } from '../summons.js';
import { GROUP_OF, namedIn } from './group.js';

const LONGEST_HEARD = 20_000;

const heardKey = (turnId: string): string => storableKey('heard', turnId);

/** No platform says who is in a room, so a bot counts as present if it has heard one of the last things that people said there. */
const ON_A_PLATFORM = `select coalesce(c.parent_id, c.id) from channel other, message heard join conversation c on c.id = heard.conversation_id
  where other.id <> $2 and other.removed_at is null and heard.sender_key = any(array(
    select replace(sender_key, $2::text, other.id::text) from message
    where conversation_id = $1 and member_id is not null and sender_key is not null order by position desc limit 5))`;

const IN_A_GROUP = `select c.id from conversation own, conversation c, ${GROUP_OF('own')}
  and own.id = $1 and c.room = own.room and c.bot_id = any(bot_ids) and c.id <> own.id and $2::uuid is null`;

/** The other bots' conversations for the same group, and not for its threads. */
export async function othersInRoom(
  tx: TenantTx,
  { bot, conversation }: TurnAtWork,
): Promise<{ bot: Bot; room: Conversation }[]> {
  const { id, kind, channelId, homeId } = conversation;
  if (kind !== 'group' || homeId) return [];
  const sql = `select ${CONVERSATION_COLUMNS} from conversation where id = any(array(${channelId ? ON_A_PLATFORM : IN_A_GROUP})) order by id`;
  const rooms = await tx.rows<Conversation>(sql, [id, channelId]);
  const bots = rooms.length > 0 ? await allBots(tx) : [];
  return rooms.flatMap((room) =>
    bots
      .filter(
        (other) =>
          other.id === room.botId &&
          other.id !== bot.id &&
          !other.isRetired &&
          (channelId || isOpenToUsersOf(bot, other)),
      )
      .map((other) => ({ bot: other, room })),
  );
}

/** Gives a reply to the other bots in its room. True if it calls on one of them. */
export async function passReplyOn(tx: TenantTx, at: TurnAtWork, reply: string): Promise<boolean> {
  const others = await othersInRoom(tx, at);
  const { thread } = at.conversation;
  for (const { room } of others) {
    const address = thread && threadAddress(room, thread);
    const { id } = address ? ((await findConversation(tx, address)) ?? (await enterConversation(tx, address))) : room;
    const { keepDays } = (await settingsIn(tx, room)) ?? {};
    const content = { text: shorten(reply, LONGEST_HEARD) };
    addMessage(tx, {
      conversationId: id,
      kind: 'observe',
      ...botAuthor(at.bot),
      content,
      senderKey: heardKey(at.turn.id),
      sentAt: new Date(),
      keepDays,
    });
  }
  return (
    namedIn(
      reply,
      others.map(({ bot }) => bot),
    ).length > 0
  );
}

/** Lets the bots speak that a colleague has called on. */
@Injectable()
export class Rounds {
  constructor(private readonly summons: Summons) {}

  async afterTurn(tx: TenantTx, turn: Turn): Promise<void> {
    const heard = await tx.rows<{ conversationId: string; text: string }>(
      'select conversation_id as "conversationId", text from message where sender_key = $1 order by conversation_id',
      [heardKey(turn.id)],
    );
    const called: { conversation: Conversation; text: string }[] = [];
    for (const { conversationId, text } of heard) {
      const bot = await botById(tx, (await conversationById(tx, conversationId)).botId);
      if (namedIn(text, [bot]).length > 0)
        called.push({ conversation: await lockConversation(tx, conversationId), text });
    }
    if (called.length === 0) return;
    const [chain, speaker] = [await Chain.lock(tx, turn), await botById(tx, turn.botId)];
    for (const { conversation, text } of called) {
      const warrant = await warrantFor(tx, { ...turn, language: turn.terms.language }, conversation);
      if (
        chain.isOver ||
        warrant instanceof Refusal ||
        (await this.getsItAnyway(tx, conversation.id, turn.id, chain.id))
      )
        continue;
      const distance = await chain.move('round', warrant.bot.id);
      if (typeof distance === 'string') return;
      const summoning = {
        cause: chain.cause('round'),
        speaker,
        content: { text },
        senderKey: heardKey(turn.id),
        replyTo: turn.terms.replyTo,
        floor: chain.id,
      };
      const { turnId } = await this.summons.start(tx, warrant, summoning);
      await chain.add({ ...distance, turnId, parentId: turn.id, taskId: null });
    }
  }

  /** A turn has been given those words already, or is about to be. */
  private async getsItAnyway(tx: TenantTx, conversationId: string, turnId: string, floor: string): Promise<boolean> {
    const sql = `select from message where conversation_id = $1 and sender_key = $2 and turn_id is not null
      union all select from turn where conversation_id = $1 and ended_at is null and status = 'queued' and terms->>'floor' = $3`;
    return (await tx.rows(sql, [conversationId, heardKey(turnId), floor])).length > 0;
  }
}
