import { Injectable, Logger, type OnModuleInit } from '@nestjs/common';
import { Outbox, TurnPort } from '#libs/conversations';
import { TenantDb, type TenantTx } from '#libs/tenancy';
import {
  type Equipment,
  findTurn,
  type TurnAtWork,
  type TurnEnd,
  type TurnExtension,
  TurnExtensions,
} from '#libs/turns';
import { Chain } from './chains/chain.js';
import { Chief } from './delegation/chief.js';
import { Delegations } from './delegation/delegations.js';
import { Results } from './delegation/results.js';
import { CheckIns } from './goals/check-ins.js';
import { goalTools } from './goals/goal-tools.js';
import { selectGoals } from './goals/goal.js';
import { othersInRoom, passReplyOn, Rounds } from './groups/hearing.js';
import { causeNote, companyNote } from './notes.js';
import { ScheduleRuns } from './time/schedule-runs.js';
import { scheduleTool } from './time/schedules-in-chat.js';

/** Of each kind, for one tenant in one sweep. */
const AT_ONCE = 100;

const DUE = `
  (select 'followUp' as kind, turn_id as id, null::uuid as "conversationId" from follow_up order by turn_id limit ${AT_ONCE})
  union all (select 'schedule', id, conversation_id from schedule where due_at <= now() order by due_at limit ${AT_ONCE})
  union all (select 'checkIn', id, conversation_id from goal where due_at <= now() order by due_at limit ${AT_ONCE})`;

interface Due {
  kind: 'followUp' | 'schedule' | 'checkIn';
  id: string;
  conversationId: string;
}

/** A worker's part: it equips turns, and starts those that follow from others or from the clock. */
@Injectable()
export class Teamwork implements TurnExtension, OnModuleInit {
  private readonly logger = new Logger(Teamwork.name);
  private readonly toFollowUp = new WeakSet<TurnAtWork['turn']>();

  constructor(
    private readonly db: TenantDb,
    private readonly extensions: TurnExtensions,
    private readonly turns: TurnPort,
    private readonly outbox: Outbox,
    private readonly delegations: Delegations,
    private readonly chief: Chief,
    private readonly results: Results,
    private readonly rounds: Rounds,
    private readonly runs: ScheduleRuns,
    private readonly checkIns: CheckIns,
  ) {}

  onModuleInit(): void {
    this.extensions.register(this);
  }

  async equip(at: TurnAtWork, ask: Parameters<Chief['tools']>[1]): Promise<Equipment> {
    const { tenantId, turn, bot, conversation } = at;
    const { cause } = turn.terms;
    const notes = cause ? [causeNote(cause)] : [];
    const tools = this.delegations.tools(at);
    if (conversation.homeId) {
      const goals = await this.db.run(tenantId, (tx) => selectGoals(tx, 'conversation_id = $1', [conversation.id]));
      return { notes, tools: [...tools, ...(goals.length > 0 ? goalTools(this.db, at) : [])] };
    }
    const others = conversation.kind === 'group' ? await this.db.run(tenantId, (tx) => othersInRoom(tx, at)) : [];
    return {
      notes: others.length > 0 ? [...notes, companyNote(others.map((other) => other.bot))] : notes,
      tools: [...tools, scheduleTool(this.db, at), ...(bot.settings.isChief ? this.chief.tools(at, ask) : [])],
    };
  }

  async ended(tx: TenantTx, at: TurnAtWork, { reply, shortfall }: TurnEnd): Promise<void> {
    const callsOnAnother = reply !== undefined && (await passReplyOn(tx, at, reply));
    if (!callsOnAnother && !at.turn.terms.cause) return;
    await tx.rows('insert into follow_up (turn_id, short_of) values ($1, $2)', [at.turn.id, shortfall?.scope]);
    this.toFollowUp.add(at.turn);
  }

  afterwards({ tenantId, turn }: TurnAtWork): void {
    if (this.toFollowUp.has(turn)) this.attend(tenantId).catch((err: unknown) => this.warn(err, tenantId));
  }

  async sweep(): Promise<void> {
    for (const tenantId of await this.db.lookUp('tenants_with_due_teamwork')) await this.attend(tenantId);
  }

  /** Each piece has a transaction of its own, and one that fails is tried again by the next sweep. */
  private async attend(tenantId: string): Promise<void> {
    const attempt = (work: (tx: TenantTx) => Promise<void>): Promise<void> =>
      this.db.run(tenantId, work).catch((err: unknown) => this.warn(err, tenantId));
    const due = await this.db.run(tenantId, (tx) => tx.rows<Due>(DUE));
    for (const each of due) await attempt((tx) => this.take(tx, each));
    if (due.length > 0) this.turns.wake(tenantId);
    const reports = await this.db.run(tenantId, (tx) =>
      tx.rows<{ id: string }>(`select id from goal where tell_at <= now() limit ${AT_ONCE}`),
    );
    for (const { id } of reports) await attempt((tx) => this.checkIns.report(tx, id));
    if (due.length + reports.length > 0) this.outbox.wake(tenantId);
  }

  private take(tx: TenantTx, { kind, id, conversationId }: Due): Promise<void> {
    return kind === 'followUp'
      ? this.followUp(tx, id)
      : (kind === 'schedule' ? this.runs : this.checkIns).start(tx, id, conversationId);
  }

  private async followUp(tx: TenantTx, turnId: string): Promise<void> {
    const sql =
      'delete from follow_up where turn_id = (select turn_id from follow_up where turn_id = $1 for update skip locked) returning short_of as "shortOf"';
    const [taken] = await tx.rows<{ shortOf: string | null }>(sql, [turnId]);
    const turn = taken && (await findTurn(tx, turnId));
    if (!turn) return;
    if (turn.terms.cause?.kind === 'schedule') await this.runs.afterTurn(tx, turn);
    // A turn in a side conversation has a result to bring back, and one in a room may have called on another bot there.
    await this.results.afterTurn(tx, turn, taken.shortOf !== null && ['chain', 'goal'].includes(taken.shortOf));
    await this.rounds.afterTurn(tx, turn);
    if (taken.shortOf === 'chain') await (await Chain.lock(tx, turn)).reach('money');
    await this.checkIns.afterTurn(tx, turn, taken.shortOf);
  }

  private warn(err: unknown, tenantId: string): void {
    this.logger.warn({ err, tenantId }, 'a turn could not be followed up or started');
  }
}
