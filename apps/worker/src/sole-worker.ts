import { Inject, Injectable, type OnModuleInit } from '@nestjs/common';
import { DataSource } from 'typeorm';
import { CodedError, CONFIG, type Config } from '#libs/foundation';

/** Only its parent can reach a sandbox that is a child process, so two workers could run two agents in one folder. */
@Injectable()
export class SoleWorker implements OnModuleInit {
  constructor(
    @Inject(CONFIG) private readonly config: Config,
    private readonly database: DataSource,
  ) {}

  async onModuleInit(): Promise<void> {
    const { kind } = this.config.sandbox;
    if (kind === 'docker' || kind === 'kubernetes') return;
    // The connection is never released; the lock ends with it.
    const locked = await this.database
      .createQueryRunner()
      .query(`select where pg_try_advisory_lock(hashtext('workmate sole worker'))`, [], true);
    if (locked.records.length === 0)
      throw new CodedError(
        'worker_running',
        `Another worker is running, and with --sandbox ${kind} there can be only one.`,
      );
  }
}
