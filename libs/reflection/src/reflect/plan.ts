import { v7 as newId } from 'uuid';
import type { TenantTx } from '#libs/tenancy';
import { addStudy } from '../studies/study.js';

/** A bot without one does not reflect. */
export interface Plan {
  /** Its own budget, as a decimal string. */
  monthly: string;
  /** Null where it reflects only on request. */
  everyDays: number | null;
  dueAt: Date | null;
  /** Scheduled reflections are billed to this member, and go live in their name. */
  setBy: string;
}

/** What a company allows all its bots. */
export interface Rule {
  /** What is said in any group from then on may be read. */
  readsGroupsSince: Date | null;
  goesLive: boolean;
}

export async function planOfBot(tx: TenantTx, botId: string): Promise<Plan | undefined> {
  const sql =
    'select monthly, every_days as "everyDays", due_at as "dueAt", set_by as "setBy" from reflection_plan where bot_id = $1';
  return (await tx.rows<Plan>(sql, [botId]))[0];
}

export async function setPlan(tx: TenantTx, botId: string, plan: Omit<Plan, 'dueAt'> | null): Promise<void> {
  if (!plan) {
    await tx.rows('delete from reflection_plan where bot_id = $1', [botId]);
    return;
  }
  await tx.rows(
    `insert into reflection_plan as p (bot_id, monthly, every_days, set_by, due_at) values ($1, $2, $3::int, $4, now() + $3::int * interval '1 day')
     on conflict (tenant_id, bot_id) do update set monthly = $2, every_days = $3, set_by = $4,
       due_at = case when p.every_days = $3 then p.due_at else excluded.due_at end`,
    [botId, plan.monthly, plan.everyDays, plan.setBy],
  );
}

export async function ruleOf(tx: TenantTx): Promise<Rule> {
  const [rule] = await tx.rows<Rule>(
    'select reads_groups_since as "readsGroupsSince", goes_live as "goesLive" from reflection_rule',
  );
  return rule ?? { readsGroupsSince: null, goesLive: false };
}

export async function setRule(tx: TenantTx, changes: { readsGroups?: boolean; goesLive?: boolean }): Promise<Rule> {
  const before = await ruleOf(tx);
  const { readsGroups = before.readsGroupsSince !== null, goesLive = before.goesLive } = changes;
  const rule = { readsGroupsSince: readsGroups ? (before.readsGroupsSince ?? new Date()) : null, goesLive };
  await tx.rows(
    `insert into reflection_rule (reads_groups_since, goes_live) values ($1, $2)
     on conflict (tenant_id) do update set reads_groups_since = $1, goes_live = $2`,
    [rule.readsGroupsSince, goesLive],
  );
  return rule;
}

/** Resolves with its id, or with nothing where the bot is reflecting already. */
export async function addReflection(tx: TenantTx, botId: string, memberId: string): Promise<string | undefined> {
  const id = newId();
  const sql =
    'insert into reflection (id, bot_id, requested_by) values ($1, $2, $3) on conflict do nothing returning 1';
  if ((await tx.rows(sql, [id, botId, memberId])).length === 0) return undefined;
  await addStudy(tx, id, 'reflection');
  return id;
}

/** However long nobody has looked, each is due once. */
export async function startDueReflections(tx: TenantTx): Promise<void> {
  const due = await tx.rows<{ botId: string; setBy: string; isRetired: boolean }>(
    `update reflection_plan set due_at = now() + every_days * interval '1 day' where due_at < now()
     returning bot_id as "botId", set_by as "setBy", (select is_retired from bot where id = bot_id) as "isRetired"`,
  );
  for (const { botId, setBy, isRetired } of due) if (!isRetired) await addReflection(tx, botId, setBy);
}
