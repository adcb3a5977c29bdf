import { EventEmitter } from 'node:events';
import { Inject, Injectable, Logger, type OnApplicationShutdown } from '@nestjs/common';
import pg from 'pg';
import { CONFIG, type Config } from './config.js';

/** `pg_notify(CHANGES, id)` wakes whoever watches that id, in any process. */
export const CHANGES = 'workmate_changes';

const LOOK_AGAIN_MS = 1000;

/** A notification is only a hint to look now: watchers also look every second, so a lost one costs no more than that. */
@Injectable()
export class Notifications implements OnApplicationShutdown {
  private readonly logger = new Logger(Notifications.name);
  private readonly watchers = new EventEmitter().setMaxListeners(0);
  private client: pg.Client | undefined;

  constructor(@Inject(CONFIG) private readonly config: Config) {}

  /** Yields at once, whenever `id` may have changed, and a last time when `signal` aborts. */
  async *watch(id: string, signal: AbortSignal): AsyncGenerator<void> {
    let changed = Promise.withResolvers<void>();
    const wake = (): void => changed.resolve();
    const timer = setInterval(wake, LOOK_AGAIN_MS);
    this.watchers.on(id, wake);
    signal.addEventListener('abort', wake);
    try {
      while (!signal.aborted) {
        this.client ??= this.listen();
        yield;
        await changed.promise;
        changed = Promise.withResolvers();
      }
      yield;
    } finally {
      clearInterval(timer);
      this.watchers.off(id, wake);
      signal.removeEventListener('abort', wake);
    }
  }

  /** Calls `listener` when `id` is notified, until the function that it returns is called. A lost one is not made up for. */
  on(id: string, listener: () => void): () => void {
    this.client ??= this.listen();
    this.watchers.on(id, listener);
    return () => this.watchers.off(id, listener);
  }

  async onApplicationShutdown(): Promise<void> {
    await this.client?.end();
  }

  private listen(): pg.Client {
    const client = new pg.Client({ connectionString: this.config.databaseUrl, keepAlive: true });
    const drop = (err: unknown): void => {
      if (this.client !== client) return;
      this.logger.warn({ err }, 'lost the connection for notifications');
      this.client = undefined;
      void client.end();
    };
    client.on('error', drop).on('notification', ({ payload }) => this.watchers.emit(`${payload}`));
    client
      .connect()
      .then(() => client.query(`listen ${CHANGES}`))
      .catch(drop);
    return client;
  }
}
