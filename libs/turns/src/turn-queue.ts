import { InjectQueue } from '@nestjs/bullmq';
import { Injectable, Logger } from '@nestjs/common';
import { Queue } from 'bullmq';
import { z } from 'zod';
import { TenantDb } from '#libs/tenancy';

export const TURN_QUEUE = 'turns';
/** A worker that dies just after taking a wake-up holds back the tenant's next for no longer than this. */
const PLACE_KEPT_MS = 5000;

/** A job says only that a tenant may have a turn to run. Which one, if any, the database decides. */
export const WakeUp = z.object({ tenantId: z.uuid() });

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
    const deduplication = { id: tenantId, ttl: PLACE_KEPT_MS };
    this.queue
      .add('wake', { tenantId }, { removeOnComplete: true, removeOnFail: true, deduplication })
      .catch((err: unknown) => this.logger.warn({ err, tenantId }, 'a wake-up was lost'));
  }

  /** Before looking for the tenant's turn, since whatever comes after that look needs a wake-up of its own. */
  async taken(tenantId: string): Promise<void> {
    await this.queue.removeDeduplicationKey(tenantId);
  }

  /** Wakes every tenant with a turn that has been waiting, or whose lease has run out. */
  async sweep(): Promise<void> {
    for (const tenantId of await this.db.lookUp('tenants_with_due_turns')) this.wake(tenantId);
  }
}
