import { Inject, Injectable } from '@nestjs/common';
import { settleAbandonedCalls } from '#libs/billing';
import { type Bot, botById } from '#libs/bots';
import { type Conversation, conversationById, giveObserved, type Message, messagesOfTurn } from '#libs/conversations';
import { CONFIG, type Config, Refusal } from '#libs/foundation';
import { findModel, type ProvidedModel } from '#libs/models';
import { currentSession, OBSERVED_MESSAGES, type Session } from '#libs/sessions';
import { currentTenant, type Tenant, TenantDb, type TenantTx } from '#libs/tenancy';
import { type ConversationRepository, Workspaces } from '#libs/workspaces';
import { type Turn, TURN_COLUMNS } from '../turn.js';
import { type Approach, approachTo } from './recovery.js';

/** A turn that this worker holds the lease of, with all that running it needs. */
export interface Claim {
  turn: Turn & { baseCommit: string };
  approach: Approach;
  tenant: Tenant;
  concurrentTurns: number;
  conversation: Conversation;
  bot: Bot;
  /** A refusal where the bot's model has since been removed; the turn still needs its outcome. */
  model: ProvidedModel | Refusal;
  session: Session;
  messages: Message[];
  repository: ConversationRepository;
}

/** Turns whose worker is gone come first, then the oldest whose conversation is free, if the tenant has room. */
const RUNNABLE = `
  with open as materialized (
    select id as open_id, position as place, status as state, lease_until as lease,
      row_number() over (partition by conversation_id order by position) as rank
    from turn where ended_at is null
  )
  select ${TURN_COLUMNS} from open join turn on id = open_id
  where rank = 1 and (lease < now() or (state = 'queued' and (select count(*) from open where state <> 'queued') < $1))
  order by state = 'queued', place limit 2
  for no key update of turn`;

@Injectable()
export class Claims {
  constructor(
    @Inject(CONFIG) private readonly config: Config,
    private readonly db: TenantDb,
    private readonly workspaces: Workspaces,
  ) {}

  /** `more` says that the tenant may have another turn ready. */
  next(tenantId: string): Promise<{ claim: Claim; more: boolean } | undefined> {
    return this.db.run(tenantId, async (tx) => {
      // One claim at a time for each tenant, or two workers could both take its last free place.
      await tx.rows(`select pg_advisory_xact_lock(hashtextextended('turns of ' || $1, 0))`, [tenantId]);
      const tenant = await currentTenant(tx);
      const concurrentTurns = tenant.concurrentTurns ?? this.config.turns.perTenant;
      // A worker that was thought gone may have ended its turn while this waited for the row.
      const [turn, another] = (await tx.rows<Turn>(RUNNABLE, [concurrentTurns])).filter(({ outcome }) => !outcome);
      return (
        turn && { claim: { tenant, concurrentTurns, ...(await this.take(tx, turn)) }, more: another !== undefined }
      );
    });
  }

  private async take(tx: TenantTx, turn: Turn): Promise<Omit<Claim, 'tenant' | 'concurrentTurns'>> {
    const approach = approachTo(turn);
    const conversation = await conversationById(tx, turn.conversationId);
    // A turn that has had effects stays with the revision and the commit that it began with.
    const bot = await botById(tx, turn.botId, approach === 'start' ? undefined : turn.revision);
    const repository = this.workspaces.conversationRepository(tx.tenantId, bot.workspaceId, conversation.id);
    const baseCommit = (approach !== 'start' && turn.baseCommit) || (await repository.workspace.main());
    const session = await currentSession(tx, conversation.id);
    if (turn.attempts > 0) await settleAbandonedCalls(tx, turn.id);
    else if (conversation.kind === 'group') await giveObserved(tx, conversation.id, turn.id);

    const [leased] = await tx.rows<Claim['turn']>(
      `update turn set status = 'running', attempts = attempts + 1, lease_until = now() + $2 * interval '1 millisecond',
         fence = 1 + (select max(fence) from turn where conversation_id = $3),
         revision = $4, session_id = $5, base_commit = $6, has_continued = has_continued or $7
       where id = $1 returning ${TURN_COLUMNS}`,
      [
        turn.id,
        this.config.turns.leaseMs,
        conversation.id,
        bot.revision,
        session.id,
        baseCommit,
        approach === 'continue',
      ],
    );
    if (!leased) throw new Error('A locked turn has vanished.');
    const model = await findModel(tx, bot.settings.model).catch((error: unknown) => {
      if (error instanceof Refusal) return error;
      throw error;
    });
    const messages = await messagesOfTurn(tx, turn.id, OBSERVED_MESSAGES + 1);
    return { turn: leased, approach, conversation, bot, model, session, messages, repository };
  }
}
