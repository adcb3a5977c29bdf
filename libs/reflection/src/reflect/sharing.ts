import { Injectable, type OnModuleInit } from '@nestjs/common';
import { v5 as namedId } from 'uuid';
import {
  ChatCommands,
  type CommandCall,
  conversationById,
  type Language,
  Outbox,
  redrawCard,
  showCard,
} from '#libs/conversations';
import { Refusal } from '#libs/foundation';
import type { Actor } from '#libs/identity';
import { TenantDb, type TenantTx } from '#libs/tenancy';
import type { Card } from '#libs/turn-view';
import { findTurn, readableTurn, takeRegrets, type Turn } from '#libs/turns';
import { planOfBot, ruleOf } from './plan.js';

/** SQL over `turn t`: its room feeds its bot's memory, or the company reads groups, or its requester has shared it. */
export const IS_READABLE = `(exists (select from shared_turn where turn_id = t.id) or (
  not coalesce((t.terms->>'hasOutsiders')::boolean, false) and exists (
    select from conversation c join conversation room on room.id = coalesce(c.parent_id, c.id)
    where c.id = t.conversation_id and c.home_id is null and room.kind = 'group' and (room.channel_id is null or room.is_private = false
      or t.created_at >= least(room.shared_since, (select reads_groups_since from reflection_rule))))))`;

const WORDS = {
  en: {
    about: 'Lets me learn from your last request; `off` takes that back',
    offer: 'May I learn from this?',
    why: 'If you share this request, I read it and my work on it when I look for ways to do better. My maintainers may see what I conclude from it.',
    share: 'Share',
    shared: 'Shared. I will read that request when I next look for ways to do better.',
    withdrawn: 'That request is no longer shared.',
    nothing: 'You have no finished request here.',
    notYours: 'Only the person who asked can share a request.',
    rule: "In groups, your company's rule is that I may learn from every request.",
  },
  zh: {
    about: '允许我从你的上一个请求中学习；`off` 可撤回',
    offer: '可以让我从这次请求中学习吗？',
    why: '分享后，我在寻找改进办法时会阅读这个请求和我的处理过程。我的维护者可能会看到我由此得出的结论。',
    share: '分享',
    shared: '已分享。下次寻找改进办法时，我会阅读这个请求。',
    withdrawn: '已不再分享这个请求。',
    nothing: '你在这里还没有已结束的请求。',
    notYours: '只有提出请求的人才能分享它。',
    rule: '按你们公司的规定，在群里我可以从每个请求中学习。',
  },
};

const cardIdOf = (turnId: string): string => namedId('offer to share', turnId);

function offerCard(turnId: string, language: Language, answer?: string): Card {
  const words = WORDS[language];
  return answer
    ? { title: answer, tone: 'plain', sections: [], selects: [], buttons: [] }
    : {
        title: words.offer,
        tone: 'asking',
        sections: [{ lines: [words.why] }],
        selects: [],
        buttons: [{ action: `improve:${cardIdOf(turnId)}`, label: words.share }],
      };
}

async function setShared(tx: TenantTx, { id, terms: { language } }: Turn, isShared: boolean): Promise<void> {
  await tx.rows(
    isShared
      ? 'insert into shared_turn (turn_id) values ($1) on conflict do nothing'
      : 'delete from shared_turn where turn_id = $1',
    [id],
  );
  await redrawCard(tx, cardIdOf(id), offerCard(id, language, WORDS[language][isShared ? 'shared' : 'withdrawn']));
}

/** `unused` where its bot does not reflect, and `room` where the turn needs no sharing. */
export type SharingState = 'unused' | 'room' | 'shared' | 'private';

async function stateOf(tx: TenantTx, turn: Turn): Promise<SharingState> {
  const sql = `select exists (select from shared_turn where turn_id = t.id) as "isShared", ${IS_READABLE} as "isReadable" from turn t where id = $1`;
  const [[found], plan] = await Promise.all([
    tx.rows<{ isShared: boolean; isReadable: boolean }>(sql, [turn.id]),
    planOfBot(tx, turn.botId),
  ]);
  return found?.isShared ? 'shared' : !plan ? 'unused' : found?.isReadable ? 'room' : 'private';
}

async function improve({ tx, card, conversation, authorKey, argument, language }: CommandCall): Promise<string> {
  const words = WORDS[language];
  const [newest] = await tx.rows<{ id: string }>(
    `select id from turn where conversation_id = any(array(select id from conversation where id = $1 or parent_id = $1))
       and author_key = $2 and ended_at is not null order by position desc limit 1`,
    [conversation.id, authorKey],
  );
  const id = card?.turnId ?? newest?.id;
  const turn = id ? await findTurn(tx, id) : undefined;
  if (turn && turn.authorKey !== authorKey) throw new Refusal('forbidden', 'forbidden', words.notYours);
  const isShared = !/^(off|no|关|关闭|取消)$/i.test(argument);
  if (turn) await setShared(tx, turn, isShared);
  const rule = conversation.kind === 'group' && (await ruleOf(tx)).readsGroupsSince ? ` ${words.rule}` : '';
  return (turn ? words[isShared ? 'shared' : 'withdrawn'] : words.nothing) + rule;
}

/** Which turns a reflection may read, beyond those of rooms that feed the bot's memory. */
@Injectable()
export class Sharing implements OnModuleInit {
  constructor(
    private readonly db: TenantDb,
    private readonly commands: ChatCommands,
    private readonly outbox: Outbox,
  ) {}

  onModuleInit(): void {
    this.commands.register({ name: 'improve', about: { en: WORDS.en.about, zh: WORDS.zh.about }, run: improve });
  }

  state(actor: Actor, turnId: string): Promise<SharingState> {
    return this.db.run(actor.tenantId, async (tx) => stateOf(tx, await readableTurn(tx, actor, turnId)));
  }

  set(actor: Actor, turnId: string, isShared: boolean): Promise<SharingState> {
    return this.db.run(actor.tenantId, async (tx) => {
      const turn = await readableTurn(tx, actor, turnId);
      if (turn.requesterId !== actor.member.id) throw new Refusal('forbidden', 'forbidden', WORDS.en.notYours);
      await setShared(tx, turn, isShared);
      return stateOf(tx, turn);
    });
  }

  /** Offers it, once for each turn that was stopped, undone or given a thumb down. */
  async sweep(): Promise<void> {
    for (const tenantId of await this.db.lookUp('tenants_with_regrets')) {
      await this.db.run(tenantId, async (tx) => {
        for (const id of await takeRegrets(tx)) {
          const turn = await findTurn(tx, id);
          if (!turn?.attempts || turn.terms.cause || (await stateOf(tx, turn)) !== 'private') continue;
          const conversation = await conversationById(tx, turn.conversationId);
          await showCard(
            tx,
            conversation,
            { ...turn.terms, turnId: id },
            cardIdOf(id),
            offerCard(id, turn.terms.language),
          );
        }
      });
      this.outbox.wake(tenantId);
    }
  }
}
