import { LogWriter } from '#libs/audit';
import { settleAbandonedCalls } from '#libs/billing';
import { type Bot, botById } from '#libs/bots';
import { type Conversation, conversationById } from '#libs/conversations';
import { currentTenant, type KnownSecrets, type Tenant, type TenantDb, type TenantTx } from '#libs/tenancy';
import { CutOff } from '../running/lease.js';
import { findTurn, type Turn } from '../turn.js';
import { type Chore, keepChore } from './chore.js';

const RENEWALS_PER_LEASE = 3;

/** A turn that work is done for, and whose log and bill that work goes to. */
export interface Subject {
  tenant: Tenant;
  bot: Bot;
  conversation: Conversation;
  turn: Turn;
  log: LogWriter;
}

/** One go at a chore, under its lease. */
export class Errand {
  private readonly ended = new AbortController();
  readonly signal = this.ended.signal;
  private readonly timer: NodeJS.Timeout;
  private log: LogWriter | undefined;

  constructor(
    private readonly db: TenantDb,
    readonly tenantId: string,
    readonly chore: Chore,
    private readonly leaseMs: number,
    private readonly secrets: KnownSecrets,
  ) {
    // A renewal that fails for another reason than a lost lease is made up for by the next one.
    this.timer = setInterval(
      () => void this.write(() => Promise.resolve()).catch(() => undefined),
      leaseMs / RENEWALS_PER_LEASE,
    );
  }

  /** In a transaction that fails once the chore has passed to another worker. */
  write<Result>(work: (tx: TenantTx) => Promise<Result>): Promise<Result> {
    return this.db.run(this.tenantId, (tx) => this.keep(tx).then(() => work(tx)));
  }

  subject(): Promise<Subject> {
    const { conversationId, kind, turnId, attempts } = this.chore;
    return this.db.run(this.tenantId, async (tx) => {
      const [tenant, conversation, turn] = await Promise.all([
        currentTenant(tx),
        conversationById(tx, conversationId),
        turnId ? findTurn(tx, turnId) : undefined,
      ]);
      if (!turn) throw new Error("A chore's turn has vanished.");
      if (attempts > 1) await settleAbandonedCalls(tx, turn.id, kind === 'review' ? ['review'] : ['judge', 'summary']);
      const [bot, mask] = await Promise.all([botById(tx, turn.botId), this.secrets.maskOf(tx, tenant)]);
      const scope = { tenantId: tenant.id, conversationId, turnId: turn.id };
      this.log = new LogWriter(this.db, scope, (within) => this.keep(within), mask);
      return { tenant, conversation, turn, bot, log: this.log };
    });
  }

  /** What has been logged so far is stored, if it still may be. */
  async flush(): Promise<void> {
    await this.log?.write(() => undefined).catch(() => undefined);
  }

  cutOff(why: string): void {
    this.ended.abort(new CutOff(why));
  }

  dispose(): void {
    clearInterval(this.timer);
    this.log?.close();
  }

  private async keep(tx: TenantTx): Promise<void> {
    if (await keepChore(tx, this.chore, this.leaseMs)) return;
    this.cutOff('The chore has passed to another worker.');
    this.signal.throwIfAborted();
  }
}
