import { Injectable, Logger, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { Witness } from '#libs/audit';
import { Outbox, Retention } from '#libs/conversations';
import { Expiry, Remover } from '#libs/custody';
import { Indexer } from '#libs/memory';
import { Chores, TurnQueue } from '#libs/turns';

const SWEEP_EVERY_MS = 2000;

/** A timer and not a job, since it has to work when the queue has been lost. */
@Injectable()
export class Sweeper implements OnApplicationBootstrap, OnModuleDestroy {
  private readonly logger = new Logger(Sweeper.name);
  private timers: NodeJS.Timeout[] = [];

  constructor(
    private readonly queue: TurnQueue,
    private readonly outbox: Outbox,
    private readonly retention: Retention,
    private readonly chores: Chores,
    private readonly indexer: Indexer,
    private readonly witness: Witness,
    private readonly expiry: Expiry,
    private readonly remover: Remover,
  ) {}

  onApplicationBootstrap(): void {
    const custody = [this.witness, this.expiry, this.remover];
    this.timers = [this.queue, this.outbox, this.retention, this.chores, this.indexer, ...custody].map((subject) => {
      let running: Promise<unknown> | undefined;
      const sweep = (): void => {
        running ??= subject
          .sweep()
          .catch((err: unknown) => this.logger.warn({ err }, 'a sweep failed'))
          .finally(() => (running = undefined));
      };
      sweep();
      return setInterval(sweep, SWEEP_EVERY_MS);
    });
  }

  onModuleDestroy(): void {
    for (const timer of this.timers) clearInterval(timer);
  }
}
