import { Inject, Injectable, Logger } from '@nestjs/common';
import { Runtimes } from '#libs/agents';
import { planOf } from '#libs/billing';
import { type Bot, botById } from '#libs/bots';
import { conversationById } from '#libs/conversations';
import { CONFIG, type Config, sha256 } from '#libs/foundation';
import { Gateway } from '#libs/gateway';
import type { Launch } from '#libs/runner-protocol';
import { seatingAt } from '#libs/runtimes';
import { Sandboxes, type Seat } from '#libs/sandbox';
import { keptBytes, Storage } from '#libs/storage';
import { currentTenant, TenantDb, type TenantTx } from '#libs/tenancy';
import { type ConversationRepository, settingsOf, Workspaces } from '#libs/workspaces';
import { CheckoutSync } from './checkout-sync.js';
import { findFooting, type Footing, seatOf } from './footing.js';
import { launchModelOf } from './launch-model.js';

const PATIENCE_MS = 60_000;

interface Prospect {
  bot: Bot;
  repository: ConversationRepository;
  footing: Footing;
  /** With the fencing number of the conversation's last turn. */
  seat: Seat;
}

/** Names an agent that was started after the turn with this fencing number, and has been told nothing yet. */
export function aheadKey(fence: number, instructions: string, launch: Launch): string {
  return sha256(JSON.stringify(['ahead', fence, instructions, launch]));
}

/**
 * Starts a conversation's agent while someone is still writing to it. Such an agent has no gateway, so it can neither
 * spend nor act. The turn takes it only if it would have started the very same.
 */
@Injectable()
export class HeadStarts {
  private readonly logger = new Logger(HeadStarts.name);
  private readonly underWay = new Map<string, Promise<void>>();

  constructor(
    @Inject(CONFIG) private readonly config: Config,
    private readonly db: TenantDb,
    private readonly workspaces: Workspaces,
    private readonly runtimes: Runtimes,
    private readonly storage: Storage,
    private readonly sandboxes: Sandboxes,
    private readonly gateway: Gateway,
  ) {}

  /** Never fails: the turn will meet the same trouble, and tell of it. */
  give(tenantId: string, conversationId: string): Promise<void> {
    const given =
      this.underWay.get(conversationId) ??
      this.db
        .run(tenantId, (tx) => this.prospectOf(tx, conversationId))
        .then((prospect) => prospect && this.start(prospect))
        .catch((err: unknown) => this.logger.debug({ err, tenantId, conversationId }, 'a head start came to nothing'))
        .finally(() => this.underWay.delete(conversationId));
    this.underWay.set(conversationId, given);
    return given;
  }

  /** A turn would have to do the same work again if it took the desk now. */
  async settled(conversationId: string): Promise<void> {
    await this.underWay.get(conversationId);
  }

  private async prospectOf(tx: TenantTx, conversationId: string): Promise<Prospect | undefined> {
    const [conversation, tenant, plan, storage, [turns]] = await Promise.all([
      conversationById(tx, conversationId),
      currentTenant(tx),
      planOf(tx),
      this.storage.inUse(tx),
      tx.rows<{ fence: number }>(
        `select coalesce(max(fence), 0) as fence from turn where conversation_id = $1
         having count(*) filter (where ended_at is null) = 0`,
        [conversationId],
      ),
    ]);
    if (!turns || tenant.suspended || keptBytes(storage) >= storage.limit) return undefined;
    const bot = await botById(tx, conversation.botId);
    const workspace = await settingsOf(tx, bot.workspaceId);
    // Its first run is cached for other conversations, and so needs a desk where no agent has been.
    if (workspace.setUp && turns.fence === 0) return undefined;
    const repository = this.workspaces.conversationRepository(tenant.id, bot.workspaceId, conversationId);
    const footing = await findFooting(tx, this.runtimes, { bot, conversation, repository, workspace }, null);
    if (!footing.runtime.startsAhead || footing.runtime.machine) return undefined;
    const concurrentTurns = tenant.concurrentTurns ?? plan?.concurrentTurns ?? this.config.turns.perTenant;
    const seat = seatOf({ tenant, conversation, concurrentTurns, storage }, footing.runtime, turns.fence);
    return { bot, repository, footing, seat };
  }

  private async start({ bot, repository, footing, seat }: Prospect): Promise<void> {
    const desk = await this.sandboxes.takeIfCold(seat);
    if (!desk) return;
    const { model, runtime, baseCommit, startCommit } = footing;
    const signal = AbortSignal.timeout(PATIENCE_MS);
    try {
      await new CheckoutSync(desk, repository, footing).toStart(signal);
      // Only a look at the files lets the turn find them clean.
      await desk.hasChanges({ base: startCommit, stopAgent: false }, signal);
      await desk.approve(await repository.workspace.approvedArchive(baseCommit), signal);
      const { launch } = seatingAt({ found: desk.found, ...desk.folders }, runtime, {
        token: this.gateway.tokenOf(seat.conversationId),
        model: launchModelOf(model),
        tier: bot.settings.tier,
        servers: [],
      });
      const key = aheadKey(seat.fence, await repository.workspace.approvedDigest(baseCommit), launch);
      await desk.leaveStarting(launch, key, signal);
    } catch (error) {
      await desk.release(null);
      throw error;
    }
  }
}
