import { type Cause, type Conversation, conversationById, tell } from '#libs/conversations';
import type { TenantTx } from '#libs/tenancy';
import type { Turn } from '#libs/turns';
import { WORDS } from '../words.js';
import { type Distance, type Limit, limitsOf, type Move, moved, type Tally, type TeamLimits } from './limits.js';

export interface Step extends Distance {
  turnId: string;
  parentId: string | null;
  taskId: string | null;
}

interface Row {
  id: string;
  conversationId: string;
  isStopped: boolean;
  reached: Limit | null;
}

/** SQL over `turn`, which says the same as {@link chainIdOf}. */
export const CHAIN_ID = `coalesce(terms->'cause'->>'chainId', terms->>'floor', turn.id::text)::uuid`;

export const chainIdOf = ({ id, terms }: Turn): string => terms.cause?.chainId ?? terms.floor ?? id;

/** A chain under its lock, which is taken after those of conversations and before those of turns. */
export class Chain {
  private constructor(
    private readonly tx: TenantTx,
    private readonly row: Row,
    private readonly turn: Turn,
    readonly limits: TeamLimits,
  ) {}

  /** That of `turn`. Most turns have none until they hand something on. */
  static async lock(tx: TenantTx, turn: Turn): Promise<Chain> {
    const [[row], limits] = await Promise.all([
      tx.rows<Row>(
        `insert into chain (id, conversation_id, requester_id) select $1, coalesce(home_id, id), $3 from conversation where id = $2
         on conflict (tenant_id, id) do update set reached = chain.reached
         returning id, conversation_id as "conversationId", is_stopped as "isStopped", reached`,
        [chainIdOf(turn), turn.conversationId, turn.requesterId],
      ),
      limitsOf(tx),
    ]);
    if (!row) throw new Error('A chain was not stored.');
    await tx.rows(
      `insert into chain_step (turn_id, chain_id, hops, rounds, waiting_bots)
       select id, $1::text::uuid, 0, 0, array[bot_id] from turn where id = $2 or (terms ? 'floor' and terms->>'floor' = $1)
       on conflict do nothing`,
      [row.id, turn.id],
    );
    return new Chain(tx, row, turn, limits);
  }

  get id(): string {
    return this.row.id;
  }

  /** It starts no further turn. */
  get isOver(): boolean {
    return this.row.isStopped || this.row.reached === 'money';
  }

  get isStopped(): boolean {
    return this.row.isStopped;
  }

  home(): Promise<Conversation> {
    return conversationById(this.tx, this.row.conversationId);
  }

  /** For a turn that follows from this one. A goal's budget and its silence go on to hold for it. */
  cause(kind: Cause['kind']): Cause {
    const { pots = [], isMuted } = this.turn.terms.cause ?? {};
    const own = { id: this.id, scope: 'chain', amount: this.limits.money } as const;
    return { kind, chainId: this.id, isMuted, pots: [...pots.filter(({ scope }) => scope !== 'chain'), own] };
  }

  async step(turnId = this.turn.id): Promise<Step> {
    const [step] = await this.tx.rows<Step>(
      `select turn_id as "turnId", parent_id as "parentId", task_id as "taskId", hops, rounds, waiting_bots as "waitingBots"
       from chain_step where turn_id = $1`,
      [turnId],
    );
    if (!step) throw new Error('A turn is missing from its chain.');
    return step;
  }

  /** Where a move from this turn leads. One that a limit forbids is noted in the room. */
  async move(move: Move, botId: string): Promise<Distance | Limit> {
    const [tally] = await this.tx.rows<Tally>(
      `select (count(*) + count(*) filter (where task_id = turn_id and not is_answered))::int as turns,
         (count(*) filter (where task_id = turn_id and parent_id = $2))::int as delegations
       from chain_step where chain_id = $1`,
      [this.id, this.turn.id],
    );
    if (!tally) throw new Error('A count returned no row.');
    const result = this.row.reached === 'money' ? 'money' : moved(this.limits, tally, await this.step(), move, botId);
    if (typeof result === 'string') await this.reach(result);
    return result;
  }

  async add({ turnId, parentId, taskId, hops, rounds, waitingBots }: Step, fingerprint?: string): Promise<void> {
    await this.tx.rows(
      `insert into chain_step (turn_id, chain_id, parent_id, task_id, hops, rounds, waiting_bots, fingerprint)
       values ($1, $2, $3, $4, $5, $6, $7, $8)`,
      [turnId, this.id, parentId, taskId, hops, rounds, waitingBots, fingerprint],
    );
  }

  /** The room hears of a chain's first limit only. */
  async reach(limit: Limit): Promise<void> {
    const { language } = this.turn.terms;
    if (!this.row.reached)
      await tell(this.tx, await this.home(), language, WORDS[language].reached(limit, this.limits));
    if (!this.row.reached || limit === 'money') this.row.reached = limit;
    await this.tx.rows('update chain set reached = $2 where id = $1', [this.id, this.row.reached]);
  }
}
