import { Injectable } from '@nestjs/common';
import { formatStored } from '#libs/billing';
import { allBots } from '#libs/bots';
import { type Cause, type ChatCommand, HEREABOUTS, literally } from '#libs/conversations';
import { type Page, pageOf, type PageRequest, shorten } from '#libs/foundation';
import type { Actor } from '#libs/identity';
import { TenantDb, type TenantTx } from '#libs/tenancy';
import type { TurnStatus } from '#libs/turns';
import { about, WORDS } from '../words.js';
import { changeLimits, type Limit, limitsOf, type TeamLimits } from './limits.js';

const CHAINS_IN_CHAT = 3;

export interface Task {
  turnId: string;
  /** The turn that it follows from. */
  parentId: string | null;
  depth: number;
  cause: Cause['kind'] | 'person';
  bot: string;
  botName: string;
  request: string;
  status: TurnStatus;
  cost: string;
}

export interface TaskTree {
  id: string;
  isStopped: boolean;
  reached: Limit | null;
  createdAt: Date;
  cost: string;
  /** Each after the one that it follows from. */
  tasks: Task[];
}

function inOrder(tasks: Omit<Task, 'depth'>[], parentId: string | null = null, depth = 0): Task[] {
  return tasks
    .filter((task) => task.parentId === parentId)
    .flatMap((task) => [{ ...task, depth, cost: formatStored(task.cost) }, ...inOrder(tasks, task.turnId, depth + 1)]);
}

/** Newest first, of those in which something was handed on. `condition` is constant SQL over `chain`. */
async function selectTrees(tx: TenantTx, condition: string, values: unknown[], limit: number): Promise<TaskTree[]> {
  const rows = await tx.rows<Omit<TaskTree, 'cost' | 'tasks'> & { tasks: Omit<Task, 'depth'>[] }>(
    `select id, is_stopped as "isStopped", reached, created_at as "createdAt", array(
       select json_build_object('turnId', t.id, 'parentId', parent_id, 'cause', coalesce(terms->'cause'->>'kind', 'person'), 'status', status,
         'bot', (select slug from bot where id = t.bot_id),
         'botName', (select settings->>'name' from bot_revision where bot_id = t.bot_id and revision = t.revision),
         'request', coalesce((select left(text, 300) from message where turn_id = t.id and kind = 'trigger' order by position limit 1), ''),
         'cost', (select coalesce(sum(cost), 0)::text from usage_entry where turn_id = t.id))
       from chain_step join turn t on t.id = turn_id where chain_id = chain.id order by position) as tasks
     from chain where ${condition} and exists (select from chain_step where chain_id = chain.id and parent_id is not null)
     order by created_at desc, id desc limit ${limit}`,
    values,
  );
  return rows.map(({ tasks, ...chain }) => {
    const cost = tasks.reduce((sum, task) => sum + BigInt(task.cost), 0n);
    return { ...chain, cost: formatStored(cost.toString()), tasks: inOrder(tasks) };
  });
}

export const inCents = (cost: string): string => Number(cost).toFixed(Number(cost) < 0.1 ? 4 : 2);

export const tasksCommand: ChatCommand = {
  name: 'tasks',
  about: about('tasks'),
  async run({ tx, conversation, member, language }) {
    const words = WORDS[language];
    const here = `exists (select from chain_step join turn t on t.id = turn_id where chain_id = chain.id
      and (t.conversation_id = $1 or (t.requester_id = $2 and t.conversation_id = any(${HEREABOUTS}))))`;
    const trees = await selectTrees(tx, here, [conversation.id, member.id], CHAINS_IN_CHAT);
    const line = ({ depth, botName, request, cause, status, cost }: Task): string =>
      `${'  '.repeat(depth)}- **${literally(botName)}** ${cause === 'result' ? words.takesResult : literally(shorten(request.replace(/\s+/g, ' '), 60))} · ${words.status[status]} · ${inCents(cost)}`;
    return (
      trees.map(({ tasks, cost }) => [...tasks.map(line), '', words.together(inCents(cost))].join('\n')).join('\n\n') ||
      words.noTasks
    );
  },
};

@Injectable()
export class Tasks {
  constructor(private readonly db: TenantDb) {}

  /** The actor's own, and for an admin those of groups. Of a bot that they may not use, they see only the cost. */
  list(actor: Actor, { after, limit }: PageRequest): Promise<Page<TaskTree>> {
    return this.db.run(actor.tenantId, async (tx) => {
      const readsGroups = actor.can('read', 'Conversation', { kind: 'group', memberId: null, channelId: 'any' });
      const trees = await selectTrees(
        tx,
        `(requester_id = $1 or ($2 and (select kind from conversation where id = conversation_id) = 'group'))
         and ($3::uuid is null or (created_at, id) < (select created_at, id from chain where id = $3))`,
        [actor.member.id, readsGroups, after],
        limit + 1,
      );
      const usable = new Set((await allBots(tx)).flatMap((bot) => (actor.can('use', 'Bot', bot) ? bot.slug : [])));
      const shown = ({ tasks, ...tree }: TaskTree): TaskTree => ({
        ...tree,
        tasks: tasks.every(({ bot }) => usable.has(bot)) ? tasks : tasks.map((task) => ({ ...task, request: '' })),
      });
      return pageOf(trees.map(shown), limit);
    });
  }

  limits(actor: Actor, changes?: object): Promise<TeamLimits> {
    return this.db.run(actor.tenantId, (tx) => (changes ? changeLimits(tx, changes) : limitsOf(tx)));
  }
}
