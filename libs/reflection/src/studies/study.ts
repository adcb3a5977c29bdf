import { reserveSandboxTime, type SandboxTime, settleSandboxTime } from '#libs/billing';
import { Refusal } from '#libs/foundation';
import type { TenantDb, TenantTx } from '#libs/tenancy';

const RENEWALS_PER_LEASE = 3;
const MOST_WAITING = 500;

export interface Claimed {
  id: string;
  kind: 'replay' | 'reflection';
  /** Also its fencing number. */
  attempts: number;
}

/** The study has passed to another worker, or this one is stopping. */
export class Interrupted extends Error {}

export async function addStudy(tx: TenantTx, id: string, kind: Claimed['kind']): Promise<void> {
  const added = await tx.rows(
    `insert into study (id, kind) select $1, $2 where (select count(*) from study) < ${MOST_WAITING} returning 1`,
    [id, kind],
  );
  if (added.length === 0)
    throw new Refusal(
      'conflict',
      'too_many_replays',
      `${MOST_WAITING} replays are waiting already. Try again when some have ended.`,
    );
}

/** A tenant has one of each kind under way at a time. Its last worker's sandbox time is let go. */
export async function claimStudy(tx: TenantTx, leaseMs: number): Promise<Claimed | undefined> {
  await tx.rows(`select pg_advisory_xact_lock(hashtextextended('studies of ' || $1, 0))`, [tx.tenantId]);
  const [claimed] = await tx.rows<Claimed & { time: SandboxTime | null }>(
    `update study set lease_until = now() + $1 * interval '1 millisecond', attempts = attempts + 1
     where id = (select id from study s where not exists (select from study where kind = s.kind and lease_until > now())
       and not (select suspended from tenant) order by id limit 1)
     returning id, kind, attempts, sandbox_time as time`,
    [leaseMs],
  );
  if (claimed?.time) await settleSandboxTime(tx, claimed.time, 0, true);
  return claimed;
}

/** One go at a replay or a reflection, under its lease. */
export class Study {
  private readonly ended = new AbortController();
  readonly signal = this.ended.signal;
  private readonly timer: NodeJS.Timeout;

  constructor(
    private readonly db: TenantDb,
    readonly tenantId: string,
    readonly claimed: Claimed,
    private readonly leaseMs: number,
  ) {
    // A renewal that fails for another reason than a lost lease is made up for by the next one.
    this.timer = setInterval(
      () => void this.write(() => Promise.resolve()).catch(() => undefined),
      leaseMs / RENEWALS_PER_LEASE,
    );
  }

  /** In a transaction that fails once the study has passed to another worker. */
  write<Result>(work: (tx: TenantTx) => Promise<Result>): Promise<Result> {
    return this.db.run(this.tenantId, (tx) => this.keep(tx).then(() => work(tx)));
  }

  async keep(tx: TenantTx, forMs = this.leaseMs): Promise<void> {
    const sql = `update study set lease_until = now() + $3 * interval '1 millisecond' where id = $1 and attempts = $2 returning 1`;
    if ((await tx.rows(sql, [this.claimed.id, this.claimed.attempts, forMs])).length > 0) return;
    this.interrupt();
    this.signal.throwIfAborted();
  }

  /** Reserves all the time that `work` may take, and charges what it took. */
  async metering<Result>(
    terms: Parameters<typeof reserveSandboxTime>[1],
    day: string,
    work: () => Promise<Result>,
  ): Promise<Result> {
    const time = await this.write(async (tx) => {
      const reserved = await reserveSandboxTime(tx, terms, day);
      await tx.rows('update study set sandbox_time = $2 where id = $1', [
        this.claimed.id,
        reserved instanceof Error ? null : JSON.stringify(reserved),
      ]);
      return reserved;
    });
    if (time instanceof Error) throw time;
    const started = performance.now();
    return work().finally(() =>
      this.db.run(this.tenantId, (tx) => settleSandboxTime(tx, time, performance.now() - started)),
    );
  }

  async finish(tx: TenantTx): Promise<void> {
    clearInterval(this.timer);
    await tx.rows('delete from study where id = $1', [this.claimed.id]);
  }

  interrupt(): void {
    clearInterval(this.timer);
    this.ended.abort(new Interrupted());
  }
}
