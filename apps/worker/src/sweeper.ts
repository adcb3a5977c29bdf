import { Injectable, Logger, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { Witness } from '#libs/audit';
import { Invoices, LapsedCalls } from '#libs/billing';
import { Outbox, Retention } from '#libs/conversations';
import { Expiry, Remover } from '#libs/custody';
import { KnowledgeIndexer, Syncer } from '#libs/knowledge';
import { Indexer } from '#libs/memory';
import { Sharing, Studies } from '#libs/reflection';
import { Teamwork } from '#libs/teamwork';
import { BudgetWarnings, Chores, StorageKeeper, TurnQueue } from '#libs/turns';
import { Follower } from '#libs/workspaces';

const SWEEP_EVERY_MS = 2000;

/** A timer and not a job, since it has to work when the queue has been lost. */
@Injectable()
export class Sweeper implements OnApplicationBootstrap, OnModuleDestroy {
  private readonly logger = new Logger(Sweeper.name);
  private timers: NodeJS.Timeout[] = [];
  private readonly subjects: { sweep(): Promise<unknown> }[];

  constructor(
    queue: TurnQueue,
    outbox: Outbox,
    retention: Retention,
    chores: Chores,
    indexer: Indexer,
    lapsedCalls: LapsedCalls,
    warnings: BudgetWarnings,
    invoices: Invoices,
    storage: StorageKeeper,
    witness: Witness,
    expiry: Expiry,
    remover: Remover,
    studies: Studies,
    sharing: Sharing,
    teamwork: Teamwork,
    follower: Follower,
    syncer: Syncer,
    knowledge: KnowledgeIndexer,
  ) {
    const billing = [lapsedCalls, warnings, invoices];
    const custody = [storage, witness, expiry, remover];
    const talk = [queue, outbox, retention, chores, indexer];
    const files = [follower, syncer, knowledge];
    this.subjects = [...talk, ...billing, ...custody, ...files, studies, sharing, teamwork];
  }

  onApplicationBootstrap(): void {
    this.timers = this.subjects.map((subject) => {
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
