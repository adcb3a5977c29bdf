import { type DynamicModule, Module } from '@nestjs/common';
import { BillingModule } from '#libs/billing';
import { ChannelsModule } from '#libs/channels';
import { ConnectorsModule } from '#libs/connectors';
import { ConversationsModule } from '#libs/conversations';
import { CustodySweepsModule } from '#libs/custody';
import { type Config, FoundationModule } from '#libs/foundation';
import { KnowledgeModule } from '#libs/knowledge';
import { MemoryModule } from '#libs/memory';
import { ReflectionModule, StudiesModule } from '#libs/reflection';
import { TeamworkModule } from '#libs/teamwork';
import { TenancyModule } from '#libs/tenancy';
import { TurnRunnerModule, TurnsModule } from '#libs/turns';
import { WorkspacesModule } from '#libs/workspaces';
import { Probes } from './probes.js';
import { SoleWorker } from './sole-worker.js';
import { Sweeper } from './sweeper.js';
import { TurnProcessor } from './turn.processor.js';

@Module({
  imports: [
    TenancyModule,
    BillingModule,
    ChannelsModule,
    ConversationsModule,
    MemoryModule,
    TurnsModule,
    TurnRunnerModule,
    CustodySweepsModule,
    ReflectionModule,
    StudiesModule,
    TeamworkModule,
    ConnectorsModule,
    KnowledgeModule,
    WorkspacesModule,
  ],
  providers: [Probes, SoleWorker, Sweeper, TurnProcessor],
})
export class WorkerModule {
  static with(config: Config): DynamicModule {
    return { module: WorkerModule, imports: [FoundationModule.forApp('worker', config)] };
  }
}
