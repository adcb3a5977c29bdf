import { Module, type OnModuleInit } from '@nestjs/common';
import { AgentsModule, Runtimes } from '#libs/agents';
import { BotsModule } from '#libs/bots';
import { TurnExtensions, TurnsModule } from '#libs/turns';
import { Connectors } from './connectors.js';
import { Machines } from './machines.js';
import { Switchboard } from './switchboard.js';

@Module({ imports: [AgentsModule, BotsModule, TurnsModule], providers: [Connectors, Machines], exports: [Connectors] })
export class ConnectorsModule implements OnModuleInit {
  constructor(
    private readonly runtimes: Runtimes,
    private readonly machines: Machines,
    private readonly extensions: TurnExtensions,
  ) {}

  onModuleInit(): void {
    this.runtimes.register(this.machines);
    this.extensions.register({
      async passOn(tx, from, to) {
        await tx.rows('update connector set owner_id = $2 where owner_id = $1', [from, to]);
      },
    });
  }
}

/** Only for the API. */
@Module({ imports: [TurnsModule], providers: [Switchboard] })
export class SwitchboardModule {}
