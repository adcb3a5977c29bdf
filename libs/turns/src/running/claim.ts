import { setTimeout as sleep } from 'node:timers/promises';
import { Inject, Injectable } from '@nestjs/common';
import pLimit, { type LimitFunction } from 'p-limit';
import { type Runtime, Runtimes } from '#libs/agents';
import { type BudgetExceeded, type Plan, planOf, TURNS_AT_ONCE } from '#libs/billing';
import { type Bot, botById } from '#libs/bots';
import {
  authorKeyOf,
  type Conversation,
  conversationById,
  giveObserved,
  type Message,
  messagesOfTurn,
} from '#libs/conversations';
import { CodedError, CONFIG, type Config } from '#libs/foundation';
import { type HostRules, hostRulesOf } from '#libs/gateway';
import { type Integration, integrationsOf } from '#libs/integrations';
import type { Mask } from '#libs/masking';
import { entriesOf, type Entry, ownersIn } from '#libs/memory';
import { narrower } from '#libs/runtimes';
import { type Note, type Session, successorOf, untoldNotes } from '#libs/sessions';
import { Storage, type StorageUse } from '#libs/storage';
import { currentTenant, KnownSecrets, type Tenant, TenantDb, type TenantTx } from '#libs/tenancy';
import { type ConversationRepository, settingsOf, Workspaces, type WorkspaceSettings } from '#libs/workspaces';
import { lockClaims, WAITS_FOR_A_CHORE } from '../afterwards/chore.js';
import { withdrawQuestions } from '../control/questions.js';
import { findPausedWork, type PausedWork } from '../spending/paused-work.js';
import { SandboxMeter, settleLastAttempt } from '../spending/sandbox-meter.js';
import { type Turn, TURN_COLUMNS } from '../turn.js';
import { findFooting, type Footing } from './footing.js';
import { Pace } from './pace.js';
import { type Approach, approachTo } from './recovery.js';

/** A turn that this worker holds the lease of, with all that running it needs. */
export interface Claim {
  turn: Turn;
  approach: Approach;
  tenant: Tenant;
  concurrentTurns: number;
  conversation: Conversation;
  bot: Bot;
  /** An error where the bot's model, runtime or repository is not to be had; the turn still needs its outcome. */
  footing: Footing | CodedError;
  session: Session;
  messages: Message[];
  notes: Note[];
  /** The entries that apply here. */
  memory: Entry[];
  repository: ConversationRepository;
  workspace: WorkspaceSettings;
  pausedWork: PausedWork | undefined;
  /** An error where its sandbox time does not fit a budget, and nothing where no agent is to run. */
  meter: SandboxMeter | BudgetExceeded | undefined;
  mask: Mask;
  storage: StorageUse;
  hostRules: HostRules;
  integrations: Integration[];
  /** These two are set as the attempt goes on, for its outcome. */
  hasAsked?: boolean;
  hasExpiredQuestion?: boolean;
}

interface Claimed {
  claim: Claim;
  /** The tenant may have another turn ready. */
  more: boolean;
}

/** Turns whose worker is gone come first, then the oldest whose conversation is free, if the tenant has room and no other bot has its floor. A stopped one needs neither. */
const RUNNABLE = `
  with open as materialized (
    select id as open_id, position as place, status as state, lease_until as lease, terms->>'floor' as floor,
      coalesce(parked_until > now(), false) as is_parked,
      row_number() over (partition by conversation_id order by position) as rank
    from turn where ended_at is null
  )
  select ${TURN_COLUMNS} from open join turn on id = open_id
  where rank = 1 and (lease < now() or (state = 'queued' and (is_stopped or (not is_parked and (select count(*) from open where state <> 'queued')
    < (select coalesce(${TURNS_AT_ONCE}, $1) from tenant where not suspended) and not ${WAITS_FOR_A_CHORE}
    and (floor is null or not exists (select from open other where other.floor = open.floor
      and (other.state = 'running' or (other.state = 'queued' and other.rank = 1 and not other.is_parked and other.place < open.place))))))))
  order by state = 'queued', place limit 2
  for no key update of turn skip locked`;

@Injectable()
export class Claims {
  /** A stall can make a lease run out, but a worker knows that it is not gone itself. */
  private readonly held = new Set<string>();
  /** A tenant's claims take one lock. Waiting for it in the database would tie up the connections that others need. */
  private readonly lines = new Map<string, LimitFunction>();
  private readonly pace = new Pace();

  constructor(
    @Inject(CONFIG) private readonly config: Config,
    private readonly db: TenantDb,
    private readonly workspaces: Workspaces,
    private readonly secrets: KnownSecrets,
    private readonly storage: Storage,
    private readonly runtimes: Runtimes,
  ) {}

  async next(tenantId: string): Promise<Claimed | undefined> {
    const line = this.lines.get(tenantId) ?? pLimit(1);
    // The one that is waiting will see all that this one would.
    if (line.pendingCount > 0) return undefined;
    this.lines.set(tenantId, line);
    return line(async () => {
      try {
        const pauseMs = this.pace.pauseFor(tenantId, Date.now());
        if (pauseMs > 0) await sleep(pauseMs);
        return await this.claim(tenantId);
      } finally {
        if (line.pendingCount === 0) this.lines.delete(tenantId);
      }
    });
  }

  release(turnId: string): void {
    this.held.delete(turnId);
  }

  private claim(tenantId: string): Promise<Claimed | undefined> {
    let heldId: string | undefined;
    const claimed = this.db.run(tenantId, async (tx) => {
      const { perTenant } = this.config.turns;
      const [, runnable, tenant, plan] = await Promise.all([
        lockClaims(tx),
        tx.rows<Turn>(RUNNABLE, [perTenant]),
        currentTenant(tx),
        planOf(tx),
      ]);
      // A worker that was thought gone may have ended its turn at this very moment.
      const [turn, another] = runnable.filter(({ id, outcome }) => !outcome && !this.held.has(id));
      if (!turn) return undefined;
      heldId = turn.id;
      this.held.add(heldId);
      this.pace.noteStart(tenantId, turn.createdAt.getTime(), Date.now());
      const [mask, storage, hostRules, integrations, taken] = await Promise.all([
        this.secrets.maskOf(tx, tenant),
        this.storage.inUse(tx),
        hostRulesOf(tx, turn.botId),
        integrationsOf(tx, turn.botId),
        this.take(tx, turn, tenant, plan),
      ]);
      const concurrentTurns = tenant.concurrentTurns ?? plan?.concurrentTurns ?? perTenant;
      const claim = { tenant, concurrentTurns, mask, storage, hostRules, integrations, ...taken };
      return { claim, more: another !== undefined };
    });
    return claimed.catch((error: unknown) => {
      if (heldId) this.release(heldId);
      throw error;
    });
  }

  private async take(
    tx: TenantTx,
    turn: Turn,
    tenant: Tenant,
    plan: Plan | null,
  ): Promise<Omit<Claim, 'tenant' | 'concurrentTurns' | 'mask' | 'storage' | 'hostRules' | 'integrations'>> {
    const { conversationId, terms } = turn;
    const approach = approachTo(turn);
    // A turn that has had effects stays with the revision and the commit that it began with.
    const [revision, earlierBase] = approach === 'start' ? [undefined, null] : [turn.revision, turn.baseCommit];
    const [conversation, bot, session, notes] = await Promise.all([
      conversationById(tx, conversationId),
      botById(tx, turn.botId, revision),
      successorOf(tx, conversationId, turn.sessionId),
      untoldNotes(tx, conversationId),
    ]);
    const repository = this.workspaces.conversationRepository(tx.tenantId, bot.workspaceId, conversation.id);
    const workspace = await settingsOf(tx, bot.workspaceId);
    const footing = await findFooting(tx, this.runtimes, { bot, conversation, repository, workspace }, earlierBase)
      .then((found) => {
        requireLeave(found.runtime, turn);
        return found;
      })
      .catch((error: unknown) => (error instanceof CodedError ? error : Promise.reject(error as Error)));
    const machine = footing instanceof CodedError ? undefined : footing.runtime.machine;
    if (turn.attempts > 0)
      await Promise.all([settleLastAttempt(tx, turn, this.config.turns), withdrawQuestions(tx, turn.id)]);
    // On a platform, what is observed is given once the briefing has fetched what was missing.
    else if (conversation.kind === 'group' && !conversation.channelId && approach === 'start')
      await giveObserved(tx, conversationId, turn.id);

    const baseCommit = footing instanceof CodedError ? earlierBase : footing.baseCommit;
    const [[leased], messages, memory, pausedWork, meter] = await Promise.all([
      tx.rows<Turn>(
        `update turn set status = 'running', attempts = attempts + 1, lease_until = now() + $2 * interval '1 millisecond',
           fence = 1 + (select max(fence) from turn where conversation_id = $3),
           revision = $4, session_id = $5, base_commit = $6, has_continued = has_continued or $7, parked_until = null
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
      ),
      messagesOfTurn(tx, conversationId, turn.id, terms.maxMessages + 1),
      entriesOf(
        tx,
        ownersIn({ bot, conversation, authorKey: turn.authorKey, hasOutsiders: terms.hasOutsiders ?? false }),
      ),
      findPausedWork(tx, turn, bot.workspaceId),
      !machine && (approach === 'start' || approach === 'continue')
        ? SandboxMeter.start(tx, tenant, turn, plan, this.config.turns.timeLimitMs)
        : undefined,
    ]);
    if (!leased) throw new Error('A locked turn has vanished.');
    const isRecalled = approach === 'start' && !messages.some(({ kind }) => kind === 'trigger');
    return {
      turn: leased,
      approach: isRecalled ? 'cancel' : approach,
      conversation,
      bot: machine ? within(bot, machine.tier) : bot,
      footing,
      session,
      messages,
      notes,
      memory,
      repository,
      workspace,
      pausedWork,
      meter,
    };
  }
}

function requireLeave({ machine }: Runtime, { authorKey }: Turn): void {
  // By the author, since the owner's token can speak for others.
  if (machine && !machine.isShared && authorKey !== authorKeyOf(machine.ownerId))
    throw new CodedError(
      'connector_private',
      `This bot works on the machine of ${machine.ownerName}, who has not opened it to others.`,
    );
}

/** A maintainer's list of safe commands is no part of what a machine's owner has allowed. */
function within(bot: Bot, widest: Bot['settings']['tier']): Bot {
  if (widest === 'auto') return bot;
  const { safeCommands: _safeCommands, ...settings } = bot.settings;
  return { ...bot, settings: { ...settings, tier: narrower(settings.tier, widest) } };
}
