import { InjectQueue } from '@nestjs/bullmq';
import { Injectable, Logger } from '@nestjs/common';
import { Queue } from 'bullmq';
import { z } from 'zod';
import { TenantDb } from '#libs/tenancy';

export const TURN_QUEUE = 'turns';
/** A worker that dies just after taking a wake-up holds back the tenant's next for no longer than this. */
const PLACE_KEPT_MS = 5000;
const HEAD_START_EVERY_MS = 2000;

/** A job says only that a tenant may have a turn to run. Which one, if any, the database decides. */
export const WakeUp = z.object({
  tenantId: z.uuid(),
  /** Set where no turn is due, but one is expected in this conversation. */
  ahead: z.uuid().optional(),
});

@Injectable()
export class TurnQueue {
  private readonly logger = new Logger(TurnQueue.name);

  constructor(
    @InjectQueue(TURN_QUEUE) private readonly queue: Queue<z.infer<typeof WakeUp>>,
    private readonly db: TenantDb,
  ) {
    queue.on('error', (err) => this.logger.warn({ err }, 'the queue is in trouble'));
  }

  /** Nobody waits for it, and it cannot fail its caller: the sweep makes up for a wake-up that is lost. */
  wake(tenantId: string): void {
    // With one place in the queue for each tenant, tenants take turns however much one of them sends.
    this.add({ tenantId }, { id: tenantId, ttl: PLACE_KEPT_MS });
  }

  /** Of a member who asks for them in quick succession, all but the first are dropped. */
  askForHeadStart(tenantId: string, conversationId: string, memberId: string): void {
    this.add({ tenantId, ahead: conversationId }, { id: `ahead-${memberId}`, ttl: HEAD_START_EVERY_MS });
  }

  /** Before looking for the tenant's turn, since whatever comes after that look needs a wake-up of its own. */
  async taken(tenantId: string): Promise<void> {
    await this.queue.removeDeduplicationKey(tenantId);
  }

  /** Wakes every tenant with a turn that has been waiting, or whose lease has run out. */
  async sweep(): Promise<void> {
    for (const tenantId of await this.db.lookUp('tenants_with_due_turns')) this.wake(tenantId);
  }

  private add(job: z.infer<typeof WakeUp>, deduplication: { id: string; ttl: number }): void {
    this.queue
      .add('wake', job, { removeOnComplete: true, removeOnFail: true, deduplication })
      .catch((err: unknown) => this.logger.warn({ err, tenantId: job.tenantId }, 'a wake-up was lost'));
  }
}
