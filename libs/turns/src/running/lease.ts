import type { TenantDb, TenantTx } from '#libs/tenancy';
import type { Turn } from '../turn.js';

/** This attempt ends without an outcome; another one has the turn, or will take it up. */
export class CutOff extends Error {}

/** Someone has asked for the turn to stop. */
export class Stopped extends Error {}

const RENEWALS_PER_LEASE = 3;

/** A worker's right to a turn. Whoever claims the turn next gets a higher fencing number, and this one's writes are refused. */
export class Lease {
  private readonly lost = new AbortController();
  private readonly stop = new AbortController();
  private readonly timer: NodeJS.Timeout;

  constructor(
    private readonly db: TenantDb,
    private readonly tenantId: string,
    private readonly turn: Pick<Turn, 'id' | 'fence'>,
    private readonly durationMs: number,
  ) {
    this.timer = setInterval(() => this.refresh(), durationMs / RENEWALS_PER_LEASE);
  }

  get signal(): AbortSignal {
    return this.lost.signal;
  }

  /** Aborts at the first renewal after someone has asked for the turn to stop. */
  get stopSignal(): AbortSignal {
    return this.stop.signal;
  }

  /** A renewal that fails for another reason than a lost lease is made up for by the next one. */
  refresh(): void {
    this.db.run(this.tenantId, (tx) => this.renew(tx)).catch(() => undefined);
  }

  /** Opens every write of the turn. It locks the turn's row, so no claim can come between it and the commit. */
  async renew(tx: TenantTx, durationMs = this.durationMs): Promise<void> {
    const [held] = await tx.rows<{ isStopped: boolean }>(
      `update turn set lease_until = now() + $3 * interval '1 millisecond' where id = $1 and fence = $2 and ended_at is null
       returning is_stopped as "isStopped"`,
      [this.turn.id, this.turn.fence, durationMs],
    );
    if (held?.isStopped) this.stop.abort(new Stopped());
    if (held) return;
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
