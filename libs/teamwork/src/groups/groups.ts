import { Injectable } from '@nestjs/common';
import { v5 as derivedId, v7 as newId } from 'uuid';
import { allBots } from '#libs/bots';
import {
  builtInAddress,
  BuiltInChannel,
  ChatCommands,
  type Language,
  type Message,
  MESSAGE_COLUMNS,
  TurnPort,
} from '#libs/conversations';
import { notFound, type Page, pageOf, type PageRequest, Refusal, storableKey } from '#libs/foundation';
import type { Actor } from '#libs/identity';
import { TenantDb, type TenantTx } from '#libs/tenancy';
import { checkedMembers, type Group, namedIn, roomOfGroup } from './group.js';

const MOST_GROUPS = 200;

/** Those of which the actor may use every bot. */
async function groupsOf(tx: TenantTx, actor: Actor, id?: string): Promise<Group[]> {
  const sql = 'select id, name, bot_ids as "botIds" from bot_group where coalesce(id = $1, true) order by id';
  const [rows, bots] = await Promise.all([tx.rows<Omit<Group, 'bots'> & { botIds: string[] }>(sql, [id]), allBots(tx)]);
  return rows
    .map(({ botIds, ...group }) => ({
      ...group,
      bots: botIds.flatMap((botId) => bots.filter((bot) => bot.id === botId)),
    }))
    .filter((group) => group.bots.every((bot) => actor.can('use', 'Bot', bot)));
}

async function findGroup(tx: TenantTx, actor: Actor, id: string): Promise<Group> {
  const [group] = await groupsOf(tx, actor, id);
  if (!group) throw notFound('group');
  return group;
}

@Injectable()
export class Groups {
  constructor(private readonly db: TenantDb) {}

  /** For whoever may change all its bots. */
  form(actor: Actor, name: string, slugs: string[]): Promise<Group> {
    return this.db.run(actor.tenantId, async (tx) => {
      const group = { id: newId(), name, bots: await checkedMembers(tx, actor, slugs) };
      const added = await tx.rows(
        `insert into bot_group (id, name, bot_ids, created_by) select $1, $2, $3, $4 where (select count(*) from bot_group) < ${MOST_GROUPS} returning 1`,
        [group.id, name, group.bots.map(({ id }) => id), actor.member.id],
      );
      if (added.length === 0)
        throw new Refusal('conflict', 'too_many_groups', `A company can have ${MOST_GROUPS} groups of bots.`);
      return group;
    });
  }

  list(actor: Actor): Promise<Group[]> {
    return this.db.run(actor.tenantId, (tx) => groupsOf(tx, actor));
  }

  /** What was said stays, in each bot's conversation. */
  dissolve(actor: Actor, id: string): Promise<void> {
    return this.db.run(actor.tenantId, async (tx) => {
      for (const bot of (await findGroup(tx, actor, id)).bots) actor.require('update', 'Bot', bot);
      await tx.rows('delete from bot_group where id = $1', [id]);
    });
  }
}

export interface GroupMessage {
  text: string;
  id?: string | undefined;
  language?: Language | undefined;
  timeZone?: string | undefined;
}

export interface GroupTranscript extends Page<Message> {
  /** The bots that are at work, or wait for their turn. */
  busy: { turnId: string; bot: string; status: string }[];
}

/** Talking in one. */
@Injectable()
export class GroupTalk {
  constructor(
    private readonly db: TenantDb,
    private readonly channel: BuiltInChannel,
    private readonly commands: ChatCommands,
    private readonly turns: TurnPort,
  ) {}

  /** The bots that it names answer, or else all. A command that names none goes to the first. */
  async say(
    actor: Actor,
    groupId: string,
    { id = newId(), ...said }: GroupMessage,
  ): Promise<{ turnIds: string[]; replies: string[] }> {
    const receipts = await this.db.run(actor.tenantId, async (tx) => {
      const bots = (await findGroup(tx, actor, groupId)).bots.filter(({ isRetired }) => !isRetired);
      const named = namedIn(said.text, bots);
      const isCommand = this.commands.find(said.text.replace(/^\s*@\S+\s+/, '')) !== undefined;
      const addressed = named.length > 0 ? named : isCommand ? bots.slice(0, 1) : bots;
      const message = {
        ...said,
        id,
        kind: 'group',
        room: roomOfGroup(groupId),
        floor: derivedId(storableKey(actor.member.id, id), groupId),
      } as const;
      const all = [];
      for (const bot of isCommand ? addressed : bots)
        all.push(await this.channel.admit(tx, actor, bot, { ...message, mentioned: addressed.includes(bot) }));
      return all;
    });
    this.turns.wake(actor.tenantId);
    return {
      turnIds: receipts.flatMap(({ turnId }) => turnId ?? []),
      replies: receipts.flatMap(({ reply }) => reply ?? []),
    };
  }

  /** Newest first, with each message once. */
  transcript(actor: Actor, groupId: string, { after, limit }: PageRequest): Promise<GroupTranscript> {
    return this.db.run(actor.tenantId, async (tx) => {
      const { bots } = await findGroup(tx, actor, groupId);
      const { key } = builtInAddress('', { kind: 'group', room: roomOfGroup(groupId), memberId: '' });
      const own = 'array(select id from conversation where bot_id = any($1) and room = $2)';
      const values = [bots.map(({ id }) => id), key];
      const [messages, busy] = await Promise.all([
        tx.rows<Message>(
          `select ${MESSAGE_COLUMNS} from message m where conversation_id = any(${own})
             and ($3::uuid is null or id < $3) and not coalesce(starts_with(sender_key, '["heard"'), false)
             and not exists (select from message where sender_key = m.sender_key and conversation_id = any(${own}) and id < m.id)
           order by id desc limit $4`,
          [...values, after, limit + 1],
        ),
        tx.rows<GroupTranscript['busy'][number]>(
          `select t.id as "turnId", (select settings->>'name' from bot_revision where bot_id = t.bot_id and revision = t.revision) as bot, status
           from turn t join conversation c on c.id = conversation_id where ended_at is null and coalesce(home_id, c.id) = any(${own}) order by position`,
          values,
        ),
      ]);
      return { ...pageOf(messages, limit), busy };
    });
  }
}
