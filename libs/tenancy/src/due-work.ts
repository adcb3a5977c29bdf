import { Logger, type OnModuleDestroy } from '@nestjs/common';
import type { TenantDb, TenantTx } from './tenant-db.js';
import { isSuspended } from './tenants.js';

const AT_ONCE = 4;
const RETRY_AFTER_MS = 60_000;

export interface Duty {
  /** Has the columns `id`, `due_at` and `leased_until`. Both of these are constants. */
  table: string;
  /** The SQL function that finds the tenants with a row that is due and not leased. */
  lookUp: string;
  leaseMs: number;
}

/** Does slow work for the rows of a table as they fall due: a few at once, and one for each tenant. */
export abstract class DueWork implements OnModuleDestroy {
  private readonly logger = new Logger(DueWork.name);
  private readonly running = new Map<string, Promise<void>>();
  private readonly stopping = new AbortController();

  constructor(
    protected readonly db: TenantDb,
    private readonly duty: Duty,
  ) {}

  /** In no fixed order, so that no tenant is always last. */
  async sweep(): Promise<void> {
    const due = await this.db.lookUp(this.duty.lookUp);
    const from = Math.floor(Math.random() * due.length);
    for (const tenantId of [...due.slice(from), ...due.slice(0, from)]) this.wake(tenantId);
  }

  wake(tenantId: string): void {
    if (this.running.size >= AT_ONCE || this.running.has(tenantId) || this.stopping.signal.aborted) return;
    const done = this.doOne(tenantId)
      .finally(() => this.running.delete(tenantId))
      // A backlog does not wait for the next sweep.
      .then((hasWorked) => (hasWorked && !this.stopping.signal.aborted ? this.sweep() : undefined))
      .catch((err: unknown) => this.logger.warn({ err, tenantId, table: this.duty.table }, 'due work failed'));
    this.running.set(tenantId, done);
  }

  async onModuleDestroy(): Promise<void> {
    this.stopping.abort();
    await Promise.all(this.running.values());
  }

  /** Resolves with how soon the row is due again, if ever. It may be cut off and done again. */
  protected abstract work(tenantId: string, id: string, signal: AbortSignal): Promise<number | undefined>;

  private async doOne(tenantId: string): Promise<boolean> {
    const { table, leaseMs } = this.duty;
    const claimed = await this.db.run(tenantId, (tx) => this.claim(tx));
    if (!claimed) return false;
    const write = (sql: string, ...values: unknown[]): Promise<unknown> =>
      this.db.run(tenantId, (tx) => tx.rows(sql, [claimed.id, ...values]));
    const renewal = `update ${table} set leased_until = now() + $2 * interval '1 millisecond'
      where id = $1 and leased_until is not null`;
    const heartbeat = setInterval(() => void write(renewal, leaseMs).catch(() => undefined), leaseMs / 3);
    let againMs: number | undefined = RETRY_AFTER_MS;
    try {
      againMs = await this.work(tenantId, claimed.id, this.stopping.signal);
    } catch (error) {
      if (!this.stopping.signal.aborted) throw error;
      againMs = 0;
    } finally {
      clearInterval(heartbeat);
      // Whoever has asked for it meanwhile wants it done once more.
      await write(
        `update ${table} set leased_until = null,
           due_at = case when due_at::text = $2 then now() + $3 * interval '1 millisecond' else due_at end where id = $1`,
        claimed.dueAt,
        againMs,
      );
    }
    return true;
  }

  private async claim(tx: TenantTx): Promise<{ id: string; dueAt: string } | undefined> {
    const { table, leaseMs } = this.duty;
    const isIdle = await isSuspended(tx);
    const [claimed] = await tx.rows<{ id: string; dueAt: string }>(
      `update ${table} set leased_until = now() + $1 * interval '1 millisecond' where id = (
         select id from ${table} where due_at <= now() and coalesce(leased_until < now(), true)
         order by due_at limit 1 for no key update skip locked)
       returning id, due_at::text as "dueAt"`,
      [isIdle ? RETRY_AFTER_MS : leaseMs],
    );
    return isIdle ? undefined : claimed;
  }
}
