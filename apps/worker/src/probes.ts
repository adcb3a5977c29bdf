import { once } from 'node:events';
import { createServer } from 'node:http';
import { Inject, Injectable, type OnApplicationBootstrap, type OnApplicationShutdown } from '@nestjs/common';
import { DataSource } from 'typeorm';
import { CONFIG, type Config } from '#libs/foundation';

/** `/healthz` and `/readyz` as the API has them. They answer until the last turn has drained. */
@Injectable()
export class Probes implements OnApplicationBootstrap, OnApplicationShutdown {
  private readonly server = createServer(
    ({ url }, response) => void this.statusOf(url).then((status) => response.writeHead(status).end()),
  );

  constructor(
    @Inject(CONFIG) private readonly config: Config,
    private readonly database: DataSource,
  ) {}

  async onApplicationBootstrap(): Promise<void> {
    const { probePort, host } = this.config;
    if (probePort !== undefined) await once(this.server.listen(probePort, host), 'listening');
  }

  onApplicationShutdown(): void {
    this.server.close().closeAllConnections();
  }

  private async statusOf(path: string | undefined): Promise<number> {
    if (path === '/healthz') return 200;
    if (path !== '/readyz') return 404;
    return this.database.query('select').then(
      () => 200,
      () => 503,
    );
  }
}
