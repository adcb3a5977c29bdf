import { BullModule } from '@nestjs/bullmq';
import { Module } from '@nestjs/common';
import { AgentsModule, bundledPrograms } from '#libs/agents';
import { BotsModule } from '#libs/bots';
import { ConversationsModule, TurnPort } from '#libs/conversations';
import { CONFIG, type Config } from '#libs/foundation';
import { EgressModule, GatewayModule } from '#libs/gateway';
import { IdentityModule } from '#libs/identity';
import { IntegrationsModule } from '#libs/integrations';
import { KnowledgeIndexer, KnowledgeModule } from '#libs/knowledge';
import { ErasurePort, MemoryModule } from '#libs/memory';
import { ModelsModule } from '#libs/models';
import { createDriver, Sandboxes } from '#libs/sandbox';
import { StorageModule } from '#libs/storage';
import { WorkspacesModule } from '#libs/workspaces';
import { Chores } from './afterwards/chores.js';
import { Erasures } from './afterwards/erasures.js';
import { Renewals } from './afterwards/renewals.js';
import { Reviews } from './afterwards/reviews.js';
import { TraceEraser } from './afterwards/trace-eraser.js';
import { TurnCommands } from './commands/turn-commands.js';
import { Approvals } from './control/approvals.js';
import { HeldWork } from './control/held-work.js';
import { TurnChanges } from './control/turn-changes.js';
import { TurnControls } from './control/turn-controls.js';
import { TurnExtensions } from './extension.js';
import { Histories } from './history/histories.js';
import { Overview } from './history/overview.js';
import { Linking } from './linking.js';
import { Attempts } from './running/attempt.js';
import { Claims } from './running/claim.js';
import { Failures } from './running/failure.js';
import { HeadStarts } from './running/head-start.js';
import { Materials } from './running/material.js';
import { Parking } from './running/parking.js';
import { Reaches } from './running/reach.js';
import { SetUps } from './running/set-up.js';
import { TurnRunner } from './running/turn-runner.js';
import { TurnTelemetry } from './running/turn-telemetry.js';
import { TurnTools } from './running/turn-tools.js';
import { BudgetWarnings } from './spending/budget-warnings.js';
import { StorageKeeper } from './storage/storage-keeper.js';
import { StorageWatch } from './storage/storage-watch.js';
import { TURN_QUEUE, TurnQueue } from './turn-queue.js';
import { TurnStarter } from './turn-starter.js';
import { TurnReader } from './turn-reader.js';

const ENTRANCES = [
  Approvals,
  Erasures,
  HeldWork,
  Histories,
  Linking,
  Overview,
  TurnControls,
  TurnExtensions,
  TurnQueue,
  TurnReader,
];

/** Asking for turns, reading them and steering them. */
@Module({
  imports: [
    BullModule.registerQueue({ name: TURN_QUEUE, forceDisconnectOnShutdown: true }),
    BotsModule,
    ConversationsModule,
    IdentityModule,
    WorkspacesModule,
  ],
  providers: [
    { provide: TurnPort, useClass: TurnStarter },
    { provide: ErasurePort, useExisting: Erasures },
    TurnCommands,
    TurnChanges,
    ...ENTRANCES,
  ],
  exports: [TurnPort, ErasurePort, ...ENTRANCES],
})
export class TurnsModule {}

/** Running them, which only workers do. */
@Module({
  imports: [
    TurnsModule,
    ConversationsModule,
    AgentsModule,
    EgressModule,
    GatewayModule,
    IntegrationsModule,
    KnowledgeModule,
    MemoryModule,
    ModelsModule,
    StorageModule,
    WorkspacesModule,
  ],
  providers: [
    Attempts,
    BudgetWarnings,
    Chores,
    Claims,
    Failures,
    HeadStarts,
    KnowledgeIndexer,
    Materials,
    Parking,
    Reaches,
    Renewals,
    Reviews,
    SetUps,
    StorageKeeper,
    StorageWatch,
    TraceEraser,
    TurnRunner,
    TurnTelemetry,
    TurnTools,
    {
      provide: Sandboxes,
      inject: [CONFIG],
      useFactory: async (config: Config): Promise<Sandboxes> =>
        new Sandboxes(await createDriver(config, bundledPrograms()), config.sandbox.maxIdle),
    },
  ],
  exports: [BudgetWarnings, Chores, HeadStarts, KnowledgeIndexer, Sandboxes, StorageKeeper, TurnRunner],
})
export class TurnRunnerModule {}
