import type { TenantDb, TenantTx } from '#libs/tenancy';
import type { Turn } from '../turn.js';

/** This attempt ends without an outcome; another one has the turn, or will take it up. */
export class CutOff extends Error {}

const RENEWALS_PER_LEASE = 3;

/** A worker's right to a turn. Whoever claims the turn next gets a higher fencing number, and this one's writes are refused. */
export class Lease {
  private readonly lost = new AbortController();
  private readonly timer: NodeJS.Timeout;

  constructor(
    private readonly db: TenantDb,
    private readonly tenantId: string,
    private readonly turn: Pick<Turn, 'id' | 'fence'>,
    private readonly durationMs: number,
  ) {
    // A renewal that fails for another reason is made up for by the next one.
    this.timer = setInterval(
      () => void db.run(tenantId, (tx) => this.renew(tx)).catch(() => undefined),
      durationMs / RENEWALS_PER_LEASE,
    );
  }

  get signal(): AbortSignal {
    return this.lost.signal;
  }

  /** Opens every write of the turn. It locks the turn's row, so no claim can come between it and the commit. */
  async renew(tx: TenantTx, durationMs = this.durationMs): Promise<void> {
    const held = await tx.rows(
      `update turn set lease_until = now() + $3 * interval '1 millisecond' where id = $1 and fence = $2 and ended_at is null returning id`,
      [this.turn.id, this.turn.fence, durationMs],
    );
    if (held.length > 0) return;
    this.lost.abort(new CutOff('The lease has passed to another worker.'));
    this.lost.signal.throwIfAborted();
  }

  stopRenewing(): void {
    clearInterval(this.timer);
  }

  /** Lets the turn be claimed again at once. */
  async giveBack(): Promise<void> {
    this.stopRenewing();
    await this.db.run(this.tenantId, (tx) => this.renew(tx, 0));
  }
}
