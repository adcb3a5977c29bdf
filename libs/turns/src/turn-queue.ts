import { InjectQueue } from '@nestjs/bullmq';
import { Injectable, Logger } from '@nestjs/common';
import { Queue } from 'bullmq';
import { z } from 'zod';
import { TenantDb } from '#libs/tenancy';

export const TURN_QUEUE = 'turns';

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
    this.queue
      .add('wake', { tenantId }, { removeOnComplete: true, removeOnFail: true })
      .catch((err: unknown) => this.logger.warn({ err, tenantId }, 'a wake-up was lost'));
  }

  /** Wakes every tenant with a turn that has been waiting, or whose lease has run out. */
  async sweep(): Promise<void> {
    // Workers that are all busy have wake-ups enough; more would only pile up.
    if ((await this.queue.getWaitingCount()) > 0) return;
    for (const tenantId of await this.db.lookUp('tenants_with_due_turns')) this.wake(tenantId);
  }
}
