import { Injectable, Logger, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { TurnQueue } from '#libs/turns';

const SWEEP_EVERY_MS = 2000;

/** A timer and not a job, since it has to work when the queue has been lost. */
@Injectable()
export class Sweeper implements OnApplicationBootstrap, OnModuleDestroy {
  private readonly logger = new Logger(Sweeper.name);
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly queue: TurnQueue) {}

  onApplicationBootstrap(): void {
    const sweep = (): void =>
      void this.queue.sweep().catch((err: unknown) => this.logger.warn({ err }, 'a sweep failed'));
    this.timer = setInterval(sweep, SWEEP_EVERY_MS);
    sweep();
  }

  onModuleDestroy(): void {
    clearInterval(this.timer);
  }
}
