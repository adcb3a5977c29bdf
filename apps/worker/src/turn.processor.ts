import { OnWorkerEvent, Processor, WorkerHost } from '@nestjs/bullmq';
import { Inject, Logger, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import type { Job } from 'bullmq';
import { CONFIG, type Config } from '#libs/foundation';
import { HeadStarts, TURN_QUEUE, TurnQueue, TurnRunner, WakeUp } from '#libs/turns';

// A wake-up can do no harm however often it runs, so one whose worker keeps dying is no failure.
@Processor(TURN_QUEUE, { autorun: false, maxStalledCount: 1000 })
export class TurnProcessor extends WorkerHost implements OnApplicationBootstrap, OnModuleDestroy {
  private readonly logger = new Logger(TurnProcessor.name);

  constructor(
    @Inject(CONFIG) private readonly config: Config,
    private readonly queue: TurnQueue,
    private readonly runner: TurnRunner,
    private readonly headStarts: HeadStarts,
  ) {
    super();
  }

  /** Not before now, when every check made at start has passed. */
  onApplicationBootstrap(): void {
    this.worker.concurrency = this.config.turns.perWorker;
    void this.worker.run();
  }

  async process(job: Job<unknown>): Promise<void> {
    const { tenantId, ahead } = WakeUp.parse(job.data);
    if (ahead) return this.headStarts.give(tenantId, ahead);
    await this.queue.taken(tenantId);
    await this.runner.runNext(tenantId);
  }

  /** The first phase of shutdown, so running turns finish while the database and the sandboxes are still there. */
  onModuleDestroy(): Promise<void> {
    const closed = this.worker.close();
    this.runner.stopWaiting();
    return closed;
  }

  @OnWorkerEvent('failed')
  onFailed(_job: Job | undefined, err: Error): void {
    this.logger.error({ err }, 'a wake-up failed');
  }

  @OnWorkerEvent('error')
  onError(err: Error): void {
    this.logger.warn({ err }, 'the queue is in trouble');
  }
}
