/** A turn that has waited this long is part of a backlog. */
const BACKLOG_MS = 2000;
const BETWEEN_STARTS_MS = 150;
/** After a tenant's turn has started, its next one is expected for this long. */
const PRESENT_MS = 10_000;

/**
 * Places are shared fairly by the queue, but a flood of quick turns would use up the processor from a few of them.
 * So a backlog is worked off at a measured pace, for as long as other tenants use the worker.
 */
export class Pace {
  /** In the order of these starts. */
  private readonly lastStarts = new Map<string, { at: number; isOfBacklog: boolean }>();

  noteStart(tenantId: string, askedAt: number, now: number): void {
    this.lastStarts.delete(tenantId);
    this.lastStarts.set(tenantId, { at: now, isOfBacklog: now - askedAt >= BACKLOG_MS });
    for (const [id, { at }] of this.lastStarts) {
      if (now - at < PRESENT_MS) break;
      this.lastStarts.delete(id);
    }
  }

  /** The milliseconds until the tenant's next turn may start. */
  pauseFor(tenantId: string, now: number): number {
    const last = this.lastStarts.get(tenantId);
    return last?.isOfBacklog && this.lastStarts.size > 1 ? Math.max(0, last.at + BETWEEN_STARTS_MS - now) : 0;
  }
}
