import { BullModule } from '@nestjs/bullmq';
import { Module } from '@nestjs/common';
import { AgentsModule, bundledPrograms } from '#libs/agents';
import { CONFIG, type Config } from '#libs/foundation';
import { GatewayModule } from '#libs/gateway';
import { createDriver, Sandboxes } from '#libs/sandbox';
import { WorkspacesModule } from '#libs/workspaces';
import { Intake } from './intake.js';
import { Attempts } from './running/attempt.js';
import { Claims } from './running/claim.js';
import { TurnRunner } from './running/turn-runner.js';
import { TURN_QUEUE, TurnQueue } from './turn-queue.js';
import { TurnReader } from './turn-reader.js';

/** Asking for turns and reading them. */
@Module({
  imports: [BullModule.registerQueue({ name: TURN_QUEUE, forceDisconnectOnShutdown: true })],
  providers: [Intake, TurnQueue, TurnReader],
  exports: [Intake, TurnQueue, TurnReader],
})
export class TurnsModule {}

/** Running them, which only workers do. */
@Module({
  imports: [TurnsModule, AgentsModule, GatewayModule, WorkspacesModule],
  providers: [
    Attempts,
    Claims,
    TurnRunner,
    {
      provide: Sandboxes,
      inject: [CONFIG],
      useFactory: async (config: Config): Promise<Sandboxes> =>
        new Sandboxes(await createDriver(config, bundledPrograms()), config.sandbox.maxIdle),
    },
  ],
  exports: [TurnRunner],
})
export class TurnRunnerModule {}
