import { Injectable } from '@nestjs/common';
import { v7 as newId } from 'uuid';
import { formatMoney, spentFrom } from '#libs/billing';
import { enterSideConversation, TurnPort } from '#libs/conversations';
import { notFound, type Page, pageOf, type PageRequest, Refusal } from '#libs/foundation';
import { type Actor, timeZoneOf } from '#libs/identity';
import { TenantDb, type TenantTx } from '#libs/tenancy';
import { stopTurns } from '#libs/turns';
import { stopChains } from '../chains/stopping.js';
import { sightOf } from '../time/schedules.js';
import { placeFor, type Placing } from '../time/standing-order.js';
import { checkedTiming } from '../time/timing.js';
import { WORDS } from '../words.js';
import {
  addEntry,
  type Charter,
  type Entry,
  type Goal,
  nextCheckIn,
  selectEntries,
  selectGoals,
  setStatus,
  soonest,
} from './goal.js';

const MOST_OPEN = 200;

/** SQL for those that the member $1 owns, and those of the bots $2, which they may change. */
const ON_THE_BOARD =
  '(o.member_id = $1 or exists (select from conversation where id = o.conversation_id and bot_id = any($2)))';

export interface GoalStanding extends Goal {
  spent: string;
  /** Its newest progress, and the question that waits. */
  progress: Entry | null;
  question: string | null;
}

export async function withStanding(tx: TenantTx, goals: Goal[]): Promise<GoalStanding[]> {
  const spent = await spentFrom(
    tx,
    goals.map(({ id }) => id),
  );
  const newest = async ({ id }: Goal, kind: Entry['kind']): Promise<Entry | null> =>
    (await selectEntries(tx, 'goal_id = $1 and kind = $2 order by id desc limit 1', [id, kind]))[0] ?? null;
  return Promise.all(
    goals.map(async (goal) => ({
      ...goal,
      spent: formatMoney(spent.get(goal.id) ?? 0n),
      progress: await newest(goal, 'progress'),
      question: goal.status === 'asking' ? ((await newest(goal, 'question'))?.text ?? null) : null,
    })),
  );
}

/** Its next check-in comes at once, outside quiet hours. The goal is locked. */
export async function answerGoal(tx: TenantTx, goal: Goal, text: string): Promise<void> {
  if (goal.status !== 'asking') throw new Refusal('conflict', 'nothing_asked', WORDS[goal.language].goal.nothingAsked);
  await addEntry(tx, goal, { kind: 'answer', text });
  await tx.rows('update goal set idle_check_ins = 0 where id = $1', [goal.id]);
  await setStatus(tx, goal, 'active', soonest(goal.charter));
}

/** With all that is running for it. */
export async function closeGoal(tx: TenantTx, goal: Goal, text = ''): Promise<void> {
  if (goal.status === 'closed') return;
  const last = goal.lastTurnId ? [goal.lastTurnId] : [];
  await stopTurns(tx, [...last, ...((await stopChains(tx, last)) ?? [])]);
  await setStatus(tx, goal, 'closed');
  await addEntry(tx, goal, { kind: 'closed', text });
}

type Changes = { [Name in keyof Charter]?: Charter[Name] | undefined } & { isPaused?: boolean | undefined };

@Injectable()
export class Goals {
  constructor(
    private readonly db: TenantDb,
    private readonly turns: TurnPort,
  ) {}

  /** The actor becomes its owner. */
  add(
    actor: Actor,
    {
      bot: slug,
      conversationId,
      language,
      ...given
    }: Placing & Omit<Charter, 'timeZone'> & Partial<Pick<Charter, 'timeZone'>>,
  ): Promise<GoalStanding> {
    return this.db.run(actor.tenantId, async (tx) => {
      const { bot, conversation } = await placeFor(tx, actor, { bot: slug, conversationId, language });
      const [id, charter] = [
        newId(),
        { ...given, timeZone: given.timeZone ?? (await timeZoneOf(tx, actor.member.id)) },
      ];
      checkRhythm(charter);
      const side = await enterSideConversation(tx, bot.id, conversation, id);
      await tx.rows(`select pg_advisory_xact_lock(hashtextextended('goals of ' || $1, 0))`, [tx.tenantId]);
      const added = await tx.rows(
        `insert into goal (id, conversation_id, member_id, language, charter, due_at, status, number)
         select $1, $2, $3, $4, $5, $6, 'active', coalesce(max(number), 0) + 1 from goal
         having count(*) filter (where status <> 'closed' and member_id = $3) < ${MOST_OPEN} returning 1`,
        [id, side.id, actor.member.id, language, JSON.stringify(charter), nextCheckIn(charter, 0)],
      );
      if (added.length === 0)
        throw new Refusal('conflict', 'too_many_goals', `A member can own ${MOST_OPEN} open goals. Close one first.`);
      return this.shown(tx, actor, id);
    });
  }

  /** Newest first. */
  list(actor: Actor, { after, limit }: PageRequest): Promise<Page<GoalStanding>> {
    return this.db.run(actor.tenantId, async (tx) => {
      const condition = `${ON_THE_BOARD} and coalesce(id < $3, true) order by id desc limit $4`;
      return pageOf(
        await withStanding(tx, await selectGoals(tx, condition, [...(await sightOf(tx, actor)), after, limit + 1])),
        limit,
      );
    });
  }

  /** Newest first. */
  record(actor: Actor, id: string, { after, limit }: PageRequest): Promise<Page<Entry>> {
    return this.db.run(actor.tenantId, async (tx) => {
      await this.find(tx, actor, id);
      return pageOf(
        await selectEntries(tx, 'goal_id = $1 and coalesce(id < $2, true) order by id desc limit $3', [
          id,
          after,
          limit + 1,
        ]),
        limit,
      );
    });
  }

  /** A new budget lets one go on that had run out. A maintainer of its bot can only pause it. */
  change(actor: Actor, id: string, { isPaused, ...changes }: Changes): Promise<GoalStanding> {
    return this.steer(actor, id, isPaused === true && Object.keys(changes).length === 0, async (tx, goal) => {
      const charter = { ...goal.charter, ...changes } as Charter;
      checkRhythm(charter);
      await tx.rows('update goal set charter = $2, idle_check_ins = 0 where id = $1', [id, JSON.stringify(charter)]);
      const goesOn =
        (goal.status === 'paused' && isPaused === false) ||
        (goal.status === 'out_of_budget' && charter.budget !== goal.charter.budget);
      if (isPaused) await setStatus(tx, goal, 'paused');
      else if (goesOn) await setStatus(tx, goal, 'active', soonest(charter));
      else if (goal.status === 'active') await setStatus(tx, goal, 'active', nextCheckIn(charter, 0));
    });
  }

  answer(actor: Actor, id: string, text: string): Promise<GoalStanding> {
    return this.steer(actor, id, false, (tx, goal) => answerGoal(tx, goal, text));
  }

  async close(actor: Actor, id: string, text?: string): Promise<GoalStanding> {
    const closed = await this.db.run(actor.tenantId, async (tx) => {
      await closeGoal(tx, ownedBy(actor, await this.find(tx, actor, id)), text);
      return this.shown(tx, actor, id);
    });
    this.turns.wake(actor.tenantId);
    return closed;
  }

  private steer(
    actor: Actor,
    id: string,
    isForMaintainersToo: boolean,
    act: (tx: TenantTx, goal: Goal) => Promise<void>,
  ): Promise<GoalStanding> {
    return this.db.run(actor.tenantId, async (tx) => {
      const goal = await this.find(tx, actor, id, 'for no key update of o');
      if (goal.status === 'closed') throw new Refusal('conflict', 'goal_closed', 'The goal has been closed.');
      await act(tx, isForMaintainersToo ? goal : ownedBy(actor, goal));
      return this.shown(tx, actor, id);
    });
  }

  private async find(tx: TenantTx, actor: Actor, id: string, lock = ''): Promise<Goal> {
    const [goal] = await selectGoals(tx, `${ON_THE_BOARD} and id = $3 ${lock}`, [...(await sightOf(tx, actor)), id]);
    if (!goal) throw notFound('goal');
    return goal;
  }

  private async shown(tx: TenantTx, actor: Actor, id: string): Promise<GoalStanding> {
    const [standing] = await withStanding(tx, [await this.find(tx, actor, id)]);
    if (!standing) throw notFound('goal');
    return standing;
  }
}

function ownedBy({ member }: Actor, goal: Goal): Goal {
  if (goal.memberId !== member.id) throw new Refusal('forbidden', 'forbidden', WORDS.en.goal.onlyOwner);
  return goal;
}

function checkRhythm({ rhythm, timeZone }: Charter): void {
  checkedTiming({ cron: rhythm, timeZone }, new Date(), 'rhythm');
}
