import { Inject, Injectable, Logger, type OnModuleDestroy } from '@nestjs/common';
import { AttachmentStore } from '#libs/conversations';
import { CHANGES, CONFIG, type Config } from '#libs/foundation';
import { Sandboxes } from '#libs/sandbox';
import {
  claimMeasurement,
  type DeskUse,
  finishMeasurement,
  keepMeasurement,
  type Measurement,
  noteMeasured,
  planRelief,
  Storage,
} from '#libs/storage';
import { currentTenant, TenantDb, type TenantTx } from '#libs/tenancy';
import { Workspaces } from '#libs/workspaces';
import { conversationsAtWork } from './at-work.js';
import { overLimitTopic } from './storage-watch.js';

const AT_ONCE = 4;
const RENEWALS_PER_LEASE = 3;
/** By then a stopped turn has emptied its desk, or has to be told again. */
const AFTER_STOP_MS = 3000;
/** From this share of the limit on, repositories are packed without being asked. */
const NEARLY_FULL = 0.9;

interface Desk extends DeskUse {
  conversationId: string;
  uid: number;
}

function desksOf(tx: TenantTx, sizes: Map<string, number>): Promise<Desk[]> {
  return tx.rows<Desk>(
    `select c.id as "conversationId", c.uid, desk.bytes,
       (select id from turn where conversation_id = c.id and ended_at is null and attempts > 0 limit 1) as "turnId",
       1000 * extract(epoch from now() - coalesce(
         (select coalesce(ended_at, now()) from turn where conversation_id = c.id order by id desc limit 1), c.created_at))::float8 as "idleMs"
     from unnest($1::uuid[], $2::float8[]) as desk (id, bytes) join conversation c using (id)`,
    [[...sizes.keys()], [...sizes.values()]],
  );
}

const sum = (sizes: Map<string, number>): number => sizes.values().reduce((total, bytes) => total + bytes, 0);

/** Measures the tenants that are due, and brings each back under its limit as far as its caches allow. All of it can be done twice. */
@Injectable()
export class StorageKeeper implements OnModuleDestroy {
  private readonly logger = new Logger(StorageKeeper.name);
  private readonly underWay = new Set<string>();
  private isStopping = false;

  constructor(
    @Inject(CONFIG) private readonly config: Config,
    private readonly db: TenantDb,
    private readonly storage: Storage,
    private readonly sandboxes: Sandboxes,
    private readonly workspaces: Workspaces,
    private readonly attachments: AttachmentStore,
  ) {}

  /** It does not wait for them, so that one large tenant holds up no other. */
  async sweep(): Promise<void> {
    for (const tenantId of await this.db.lookUp('tenants_with_due_measurements')) {
      if (this.underWay.size >= AT_ONCE || this.underWay.has(tenantId)) continue;
      this.underWay.add(tenantId);
      void this.attend(tenantId)
        .catch((err: unknown) => this.warn(err, tenantId))
        .finally(() => this.underWay.delete(tenantId));
    }
  }

  /** What is cut short is taken up when its lease has run out. */
  onModuleDestroy(): void {
    this.isStopping = true;
  }

  private async attend(tenantId: string): Promise<void> {
    const { leaseMs } = this.config.turns;
    const { measureEveryMs } = this.config.storage;
    const [measurement, atWork] = await this.db.run(tenantId, (tx) =>
      Promise.all([claimMeasurement(tx, leaseMs), conversationsAtWork(tx)]),
    );
    if (!measurement) return;
    const renewal = setInterval(
      () => void this.db.run(tenantId, (tx) => keepMeasurement(tx, leaseMs)).catch(() => undefined),
      leaseMs / RENEWALS_PER_LEASE,
    );
    const wantedInMs = await this.measure(tenantId, measurement)
      .catch((err: unknown) => {
        this.warn(err, tenantId);
        return measureEveryMs;
      })
      .finally(() => clearInterval(renewal));
    // A turn that was open at the start may write after it.
    const againInMs = Math.min(wantedInMs, atWork.length > 0 ? measureEveryMs : Infinity);
    if (!this.isStopping)
      await this.db.run(tenantId, (tx) =>
        finishMeasurement(tx, measurement, Number.isFinite(againInMs) ? againInMs : undefined),
      );
  }

  /** Resolves with when to look again even if nothing is written. */
  private async measure(tenantId: string, { clearingAskedAt }: Measurement): Promise<number> {
    const { measureEveryMs, keepDesksMs } = this.config.storage;
    const [before, tenant] = await this.db.run(tenantId, (tx) =>
      Promise.all([this.storage.read(tx), currentTenant(tx)]),
    );
    const attachments = await this.attachments.bytesOf(tenantId);
    let repositories = await this.workspaces.bytesOf(tenantId);
    if (
      clearingAskedAt ||
      (repositories + attachments > before.limit * NEARLY_FULL && repositories !== before.repositories)
    ) {
      await this.workspaces.pack(tenantId).catch((err: unknown) => this.warn(err, tenantId));
      repositories = await this.workspaces.bytesOf(tenantId);
    }
    const note = (tx: TenantTx, sandboxes: number): Promise<void> =>
      noteMeasured(tx, { repositories, attachments, sandboxes });
    const sizes = await this.sandboxes.measure(tenantId).catch(async (error: unknown) => {
      await this.db.run(tenantId, (tx) => note(tx, before.sandboxes));
      throw error;
    });

    const { desks, stop, clear } = await this.db.run(tenantId, async (tx) => {
      const [all] = await Promise.all([desksOf(tx, sizes), note(tx, sum(sizes))]);
      const relief = planRelief(
        all,
        before.limit - repositories - attachments,
        clearingAskedAt ? -Infinity : keepDesksMs,
      );
      for (const { turnId } of relief.stop)
        tx.withCommit(tx.rows(`select pg_notify('${CHANGES}', $1)`, [overLimitTopic(turnId ?? '')]));
      return { desks: all, ...relief };
    });
    const concurrentTurns = tenant.concurrentTurns ?? this.config.turns.perTenant;
    for (const { conversationId, uid } of clear) {
      if (this.isStopping) break;
      const isWiped = await this.sandboxes
        .wipe({ tenantId, conversationId, uid, concurrentTurns })
        .catch((err: unknown) => this.warn(err, tenantId));
      if (isWiped) sizes.delete(conversationId);
    }
    if (clear.length > 0) await this.db.run(tenantId, (tx) => note(tx, sum(sizes)));

    if (stop.length > 0) return Math.min(AFTER_STOP_MS, measureEveryMs);
    if (clear.some(({ conversationId }) => sizes.has(conversationId))) return measureEveryMs;
    const left = desks.filter(({ conversationId }) => sizes.has(conversationId));
    return left.reduce((soonest, { idleMs }) => Math.min(soonest, keepDesksMs - idleMs), Infinity);
  }

  private warn(err: unknown, tenantId: string): void {
    if (!this.isStopping) this.logger.warn({ err, tenantId }, "a tenant's storage could not be measured or cleared");
  }
}
