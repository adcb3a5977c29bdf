import { Injectable } from '@nestjs/common';
import { v7 as newId } from 'uuid';
import { formatMoney, spentFrom } from '#libs/billing';
import { conversationById, literally, lockConversation, tell } from '#libs/conversations';
import { Refusal, shorten } from '#libs/foundation';
import { localDate, type TenantTx } from '#libs/tenancy';
import { findTurn, type Turn } from '#libs/turns';
import { chainIdOf } from '../chains/chain.js';
import { homeOf } from '../delegation/delegations.js';
import { Summons, warrantFor } from '../summons.js';
import { botOf, isStillAtWork, principalOf } from '../time/standing-order.js';
import { WORDS } from '../words.js';
import {
  addEntry,
  type Goal,
  nextCheckIn,
  selectEntries,
  selectGoals,
  setStatus,
  soonest,
  STALLED_AFTER,
} from './goal.js';

const ENTRIES_TOLD = 20;

/** All that a check-in needs, as its session may have been renewed since the last. */
async function briefOf(tx: TenantTx, { id, charter, memberName }: Goal): Promise<string> {
  const [spent, entries] = await Promise.all([
    spentFrom(tx, [id]),
    selectEntries(tx, 'goal_id = $1 order by id desc limit $2', [id, ENTRIES_TOLD]),
  ]);
  const { outcome, measure, deadline, budget, mayDo, mustAsk, timeZone } = charter;
  const record = entries.toReversed().map(({ createdAt, kind, text, figure, commit }) => ({
    day: localDate(createdAt, timeZone),
    kind,
    text: shorten(text, 1000),
    ...(figure && { figure }),
    ...(commit && { commit }),
  }));
  const facts = {
    today: localDate(new Date(), timeZone),
    owner: memberName,
    outcome,
    measure,
    deadline,
    budget,
    spent: formatMoney(spent.get(id) ?? 0n),
    mayDo,
    mustAsk,
    record,
  };
  return JSON.stringify(facts, undefined, 1);
}

@Injectable()
export class CheckIns {
  constructor(private readonly summons: Summons) {}

  async start(tx: TenantTx, id: string, conversationId: string): Promise<void> {
    const conversation = await lockConversation(tx, conversationId);
    const [goal] = await selectGoals(tx, 'id = $1 and due_at <= now() for no key update of o', [id]);
    if (!goal?.dueAt) return;
    const { charter } = goal;
    const now = new Date(Math.max(Date.now(), goal.dueAt.getTime()));
    const last = goal.lastTurnId ? await findTurn(tx, goal.lastTurnId) : undefined;
    if (last && (await isStillAtWork(tx, chainIdOf(last))))
      return setStatus(tx, goal, 'active', soonest(charter, new Date(now.getTime() + 60_000)));
    if (soonest(charter, now) > now) return setStatus(tx, goal, 'active', soonest(charter, now));

    const warrant = await warrantFor(tx, principalOf(goal), conversation);
    if (warrant instanceof Refusal && warrant.code !== 'suspended') {
      await setStatus(tx, goal, 'paused');
      await addEntry(tx, goal, { kind: 'paused', text: warrant.message });
      return this.tellSoon(tx, goal);
    }
    await setStatus(tx, goal, 'active', nextCheckIn(charter, goal.idleCheckIns, now));
    if (warrant instanceof Refusal) return;
    const cause = {
      kind: 'goal' as const,
      chainId: newId(),
      pots: [{ id, scope: 'goal' as const, amount: charter.budget }],
      isMuted: true,
    };
    const { turnId } = await this.summons.start(tx, warrant, { cause, content: { text: await briefOf(tx, goal) } });
    await tx.rows('update goal set last_turn_id = $2 where id = $1', [id, turnId]);
  }

  /** For any turn that a check-in has led to. The check-in is judged when the last of them has ended. */
  async afterTurn(tx: TenantTx, turn: Turn, shortOf: string | null): Promise<void> {
    const pot = turn.terms.cause?.pots.find(({ scope }) => scope === 'goal');
    const [goal] = pot ? await selectGoals(tx, 'id = $1 for no key update of o', [pot.id]) : [];
    if (!goal) return;
    if (shortOf === 'goal' && goal.status === 'active' && pot?.amount === goal.charter.budget) {
      await setStatus(tx, goal, 'out_of_budget');
      await addEntry(tx, goal, { kind: 'out_of_budget' });
    } else if (goal.status === 'active' && !(await isStillAtWork(tx, chainIdOf(turn)))) await this.judge(tx, goal);
    await this.tellSoon(tx, goal);
  }

  /** Posts what the owner has not been told. */
  async report(tx: TenantTx, id: string): Promise<void> {
    const [goal] = await selectGoals(tx, 'id = $1 and tell_at <= now() for no key update of o', [id]);
    if (!goal) return;
    const now = new Date();
    if (soonest(goal.charter, now) > now) return this.tellSoon(tx, goal);
    const entries = await selectEntries(tx, 'goal_id = $1 and not is_told order by id', [id]);
    await tx.rows('update goal_entry set is_told = true where id = any($1)', [entries.map((entry) => entry.id)]);
    await tx.rows('update goal set tell_at = null where id = $1', [id]);
    if (entries.length === 0) return;
    const [words, bot] = [WORDS[goal.language].goal, await botOf(tx, goal)];
    const lines = entries.map(({ kind, text, figure, commit }) =>
      [
        words.entry[kind](literally(text.replace(/\s+/g, ' ')), goal.number),
        figure && literally(figure),
        commit && `\`${commit.slice(0, 8)}\``,
      ]
        .filter(Boolean)
        .join(' · '),
    );
    const heading = words.heading(literally(bot.settings.name), goal.number, literally(goal.charter.outcome));
    await tell(
      tx,
      await homeOf(tx, await conversationById(tx, goal.conversationId)),
      goal.language,
      [heading, ...lines].join('\n\n'),
    );
  }

  private async judge(tx: TenantTx, goal: Goal): Promise<void> {
    const news = await selectEntries(
      tx,
      `goal_id = $1 and kind in ('progress', 'question') and turn_id >= $2 limit 1`,
      [goal.id, goal.lastTurnId],
    );
    const idle = news.length > 0 ? 0 : goal.idleCheckIns + 1;
    await tx.rows('update goal set idle_check_ins = $2 where id = $1', [goal.id, idle]);
    if (idle === STALLED_AFTER) await addEntry(tx, goal, { kind: 'stalled' });
    if (Math.max(idle, goal.idleCheckIns) >= STALLED_AFTER)
      await setStatus(tx, goal, 'active', nextCheckIn(goal.charter, idle));
  }

  private async tellSoon(tx: TenantTx, { id, charter }: Goal): Promise<void> {
    const now = new Date();
    const later = soonest(charter, now);
    await tx.rows('update goal set tell_at = coalesce($2, now()) where id = $1', [id, later > now ? later : null]);
  }
}
