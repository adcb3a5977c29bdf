import { Injectable } from '@nestjs/common';
import { formatMoney, reflectionSpending, today } from '#libs/billing';
import { type Bot, botById, Bots, findBot } from '#libs/bots';
import { notFound, Notifications, type Page, pageOf, type PageRequest, Refusal } from '#libs/foundation';
import type { Actor } from '#libs/identity';
import { currentTenant, TenantDb, type TenantTx } from '#libs/tenancy';
import { diffBetween, Workspaces } from '#libs/workspaces';
import type { Verdict } from '../replay/report.js';
import { addReflection, type Plan, planOfBot, type Rule, ruleOf, setPlan, setRule } from './plan.js';
import { type Proposal, putLive, selectProposals } from './proposal.js';
import { NO_PLAN } from './reflector.js';
import { type TrackRecord, trackRecordsOf } from './track-record.js';

export interface Reflection {
  id: string;
  status: 'queued' | 'running' | 'done' | 'failed';
  turnsRead: number;
  error: Verdict['error'] | null;
  createdAt: Date;
}

export interface Standing {
  plan: Plan | null;
  spent: string;
  last: Reflection | null;
}

export type ShownProposal = Proposal & { diff: string; isOutdated: boolean };

function selectReflections(
  tx: TenantTx,
  condition: string,
  values: unknown[],
): Promise<(Reflection & { botId: string })[]> {
  const sql = `select id, bot_id as "botId", status, cardinality(turn_ids) as "turnsRead", error, created_at as "createdAt" from reflection where ${condition}`;
  return tx.rows(sql, values);
}

/** Reflection as people see and steer it. */
@Injectable()
export class Reflections {
  constructor(
    private readonly db: TenantDb,
    private readonly notifications: Notifications,
    private readonly bots: Bots,
    private readonly workspaces: Workspaces,
  ) {}

  rule(actor: Actor, changes?: Parameters<typeof setRule>[1]): Promise<Rule> {
    return this.db.run(actor.tenantId, (tx) => (changes ? setRule(tx, changes) : ruleOf(tx)));
  }

  /** With `plan`, which only an admin can give, it is set first. Null ends reflection. */
  standing(actor: Actor, slug: string, plan?: Pick<Plan, 'monthly' | 'everyDays'> | null): Promise<Standing> {
    return this.db.run(actor.tenantId, async (tx) => {
      const { id } = await findBot(tx, actor, slug, plan === undefined ? 'update' : 'administer');
      if (plan !== undefined) await setPlan(tx, id, plan && { ...plan, setBy: actor.member.id });
      const [last] = await selectReflections(tx, 'bot_id = $1 order by id desc limit 1', [id]);
      const spent = await reflectionSpending(tx, id, today((await currentTenant(tx)).timeZone));
      return { plan: (await planOfBot(tx, id)) ?? null, spent: formatMoney(spent), last: last ?? null };
    });
  }

  ask(actor: Actor, slug: string): Promise<Reflection> {
    return this.db.run(actor.tenantId, async (tx) => {
      const bot = await findBot(tx, actor, slug, 'update');
      if (!(await planOfBot(tx, bot.id))) throw NO_PLAN;
      const id = await addReflection(tx, bot.id, actor.member.id);
      if (!id) throw new Refusal('conflict', 'reflection_running', 'The bot is reflecting already.');
      return { id, status: 'queued', turnsRead: 0, error: null, createdAt: new Date() };
    });
  }

  /** Answers when it has ended, or else when `patience` aborts. */
  async get(actor: Actor, id: string, patience: AbortSignal): Promise<Reflection & { proposals: ShownProposal[] }> {
    const read = async (tx: TenantTx): Promise<Reflection & { proposals: ShownProposal[] }> => {
      const [reflection] = await selectReflections(tx, 'id = $1', [id]);
      const bot = await maintained(tx, actor, reflection?.botId, 'reflection');
      const proposals = await this.shown(tx, bot, await selectProposals(tx, 'reflection_id = $1 order by id', [id]));
      return { ...(reflection as Reflection), proposals };
    };
    for await (const _ of this.notifications.watch(id, patience)) {
      const reflection = await this.db.run(actor.tenantId, read);
      if (patience.aborted || reflection.status === 'done' || reflection.status === 'failed') return reflection;
    }
    return this.db.run(actor.tenantId, read);
  }

  /** Newest first. */
  proposals(actor: Actor, slug: string, { after, limit }: PageRequest): Promise<Page<ShownProposal>> {
    return this.db.run(actor.tenantId, async (tx) => {
      const bot = await findBot(tx, actor, slug, 'update');
      const condition = 'bot_id = $1 and coalesce(id < $2, true) order by id desc limit $3';
      return pageOf(await this.shown(tx, bot, await selectProposals(tx, condition, [bot.id, after, limit + 1])), limit);
    });
  }

  trackRecords(actor: Actor, slug: string): Promise<TrackRecord[]> {
    return this.db.run(actor.tenantId, async (tx) => trackRecordsOf(tx, (await findBot(tx, actor, slug, 'update')).id));
  }

  /** A maintainer can also take up one for which the turns were too few. */
  decide(actor: Actor, id: string, decision: 'accept' | 'decline'): Promise<ShownProposal | undefined> {
    return this.db.run(actor.tenantId, async (tx) => {
      const [proposal] = await selectProposals(tx, 'id = $1 for no key update', [id]);
      await maintained(tx, actor, proposal?.botId, 'proposal');
      if (!proposal?.candidate || !['proposed', 'undecided'].includes(proposal.status))
        throw new Refusal('conflict', 'proposal_decided', `The proposal is ${proposal?.status}, and no longer open.`);
      if (decision === 'accept') await putLive(tx, this.bots, actor, proposal, proposal.candidate, actor.member.id);
      else
        await tx.rows(`update proposal set status = 'declined', decided_by = $2 where id = $1`, [id, actor.member.id]);
      return (await this.shown(tx, await botById(tx, proposal.botId), await selectProposals(tx, 'id = $1', [id])))[0];
    });
  }

  private async shown(tx: TenantTx, bot: Bot, proposals: Proposal[]): Promise<ShownProposal[]> {
    const shown: ShownProposal[] = [];
    for (const proposal of proposals) {
      const { candidate, revision } = proposal;
      const repository = this.workspaces.repository(tx.tenantId, (await botById(tx, bot.id, revision)).workspaceId);
      const diff =
        candidate && candidate.commit !== candidate.base
          ? await diffBetween(repository, candidate.base, candidate.commit)
          : '';
      shown.push({ ...proposal, diff, isOutdated: revision !== bot.revision });
    }
    return shown;
  }
}

async function maintained(tx: TenantTx, actor: Actor, botId: string | undefined, what: string): Promise<Bot> {
  const bot = botId && (await botById(tx, botId));
  if (!bot || !actor.can('update', 'Bot', bot)) throw notFound(what);
  return bot;
}
