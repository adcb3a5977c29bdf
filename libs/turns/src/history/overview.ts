import { Injectable } from '@nestjs/common';
import { allBots } from '#libs/bots';
import { type Channel, type Conversation, countGivenUp, healthOf, selectChannels } from '#libs/conversations';
import type { Actor } from '#libs/identity';
import { TenantDb } from '#libs/tenancy';
import type { Turn } from '../turn.js';

const MOST_TURNS = 50;

interface OpenTurn
  extends Pick<Turn, 'id' | 'status' | 'requesterId'>, Pick<Conversation, 'kind' | 'memberId' | 'channelId'> {
  bot: string;
  roomName: string | null;
  requesterName: string;
  createdAt: Date;
}

export interface State {
  /** Of a turn that the actor may not read, only the bot, the kind of room and the time. */
  turns: (Pick<OpenTurn, 'status' | 'bot' | 'kind' | 'createdAt'> &
    Partial<Pick<OpenTurn, 'id' | 'roomName' | 'requesterName'>>)[];
  /** Of the last 24 hours, where the bot has not answered since. */
  failures: { bot: string; code: string; count: number; lastAt: Date }[];
  channels: (Pick<Channel, 'id' | 'platform'> & { bot: string; health: ReturnType<typeof healthOf> })[];
  failedDeliveries: number;
}

/** What is going on and what is broken: the actor's own turns, and all of the bots that they are in charge of. */
@Injectable()
export class Overview {
  constructor(private readonly db: TenantDb) {}

  state(actor: Actor): Promise<State> {
    return this.db.run(actor.tenantId, async (tx) => {
      const bots = await allBots(tx);
      const idsOf = (action: 'use' | 'update' | 'administer'): string[] =>
        bots.filter((bot) => actor.can(action, 'Bot', bot)).map(({ id }) => id);
      const inView = '(t.bot_id = any($1) or (t.bot_id = any($2) and requester_id = $3))';
      const values = [idsOf('update'), idsOf('use'), actor.member.id];
      const [turns, failures, channels, failedDeliveries] = await Promise.all([
        tx.rows<OpenTurn>(
          `select t.id, status, requester_id as "requesterId", kind, member_id as "memberId", channel_id as "channelId",
             t.created_at as "createdAt", (select slug from bot where id = t.bot_id) as bot,
             (select name from conversation where id = coalesce(c.parent_id, c.id)) as "roomName",
             (select name from member where id = requester_id) as "requesterName"
           from turn t join conversation c on c.id = conversation_id where ended_at is null and ${inView} order by position limit ${MOST_TURNS}`,
          values,
        ),
        tx.rows<State['failures'][number]>(
          `select (select slug from bot where id = bot_id) as bot, code, count, "lastAt" from (
             select bot_id, outcome->'error'->>'code' as code, count(*)::int, max(ended_at) as "lastAt", max(id::text)::uuid as last_id
             from turn t where status = 'failed' and ended_at > now() - interval '1 day' and ${inView} group by 1, 2
           ) f where not exists (select from turn where id > last_id and bot_id = f.bot_id and status = 'done') order by "lastAt" desc`,
          values,
        ),
        selectChannels(tx, 'bot_id = any($1) order by id', [idsOf('administer')]),
        countGivenUp(tx, idsOf('administer')),
      ]);
      return {
        turns: turns.map((turn) => {
          const { status, bot, kind, createdAt } = turn;
          return actor.can('read', 'Conversation', turn) ? turn : { status, bot, kind, createdAt };
        }),
        failures,
        channels: channels.map((channel) => ({
          id: channel.id,
          platform: channel.platform,
          bot: bots.find(({ id }) => id === channel.botId)?.slug ?? '',
          health: healthOf(channel),
        })),
        failedDeliveries,
      };
    });
  }
}
