import { type DynamicModule, Module, StandardSchemaSerializerInterceptor } from '@nestjs/common';
import { APP_FILTER, APP_GUARD, APP_INTERCEPTOR } from '@nestjs/core';
import { AgentsModule } from '#libs/agents';
import { BillingModule } from '#libs/billing';
import { BotsModule } from '#libs/bots';
import { ChannelsModule } from '#libs/channels';
import { ConnectorsModule, SwitchboardModule } from '#libs/connectors';
import { ConversationsModule, InboxModule } from '#libs/conversations';
import { CustodyModule } from '#libs/custody';
import { type Config, FoundationModule } from '#libs/foundation';
import { EgressModule } from '#libs/gateway';
import { IdentityModule } from '#libs/identity';
import { IntegrationsModule } from '#libs/integrations';
import { KnowledgeModule } from '#libs/knowledge';
import { MemoryByHandModule, MemoryModule } from '#libs/memory';
import { ModelsModule } from '#libs/models';
import { ReflectionModule } from '#libs/reflection';
import { StorageModule } from '#libs/storage';
import { TeamModule } from '#libs/teamwork';
import { TenancyModule } from '#libs/tenancy';
import { TurnGauges, TurnsModule } from '#libs/turns';
import { WorkspacesModule } from '#libs/workspaces';
import { AccessGuard } from './http/access.js';
import { BodyReader } from './http/body-reader.js';
import { Cookies } from './http/browser.js';
import { ProblemFilter } from './http/problems.js';
import { RequestRate } from './http/request-rate.js';
import { TrailRecorder } from './http/trail-recorder.js';
import { AccountsController } from './routes/accounts.controller.js';
import { ApprovalsController } from './routes/approvals.controller.js';
import { AuditController } from './routes/audit.controller.js';
import { BotsController } from './routes/bots.controller.js';
import { BudgetsController } from './routes/budgets.controller.js';
import { ChannelSetUpController } from './routes/channel-set-up.controller.js';
import { ChannelsController } from './routes/channels.controller.js';
import { ChecksController } from './routes/checks.controller.js';
import { CompanyController } from './routes/company.controller.js';
import { ConnectorsController } from './routes/connectors.controller.js';
import { ConversationsController } from './routes/conversations.controller.js';
import { CustodyController } from './routes/custody.controller.js';
import { DeliveriesController } from './routes/deliveries.controller.js';
import { EgressController } from './routes/egress.controller.js';
import { ErasuresController } from './routes/erasures.controller.js';
import { FilesController } from './routes/files.controller.js';
import { HealthController } from './routes/health.controller.js';
import { HistoryController } from './routes/history.controller.js';
import { HoldsController } from './routes/holds.controller.js';
import { IntegrationsController } from './routes/integrations.controller.js';
import { InvitationsController } from './routes/invitations.controller.js';
import { InvoicesController } from './routes/invoices.controller.js';
import { MeController } from './routes/me.controller.js';
import { MembersController } from './routes/members.controller.js';
import { MemoryController } from './routes/memory.controller.js';
import { MessagesController } from './routes/messages.controller.js';
import { OffersController } from './routes/offers.controller.js';
import { OperatorsController } from './routes/operators.controller.js';
import { OverviewController } from './routes/overview.controller.js';
import { PlansController } from './routes/plans.controller.js';
import { ProvidersController } from './routes/providers.controller.js';
import { ReflectionsController } from './routes/reflections.controller.js';
import { ReplaysController } from './routes/replays.controller.js';
import { RoomsController } from './routes/rooms.controller.js';
import { GoalsController } from './routes/goals.controller.js';
import { HooksController } from './routes/hooks.controller.js';
import { SchedulesController } from './routes/schedules.controller.js';
import { TeamController } from './routes/team.controller.js';
import { SessionController } from './routes/session.controller.js';
import { SingleSignOnController } from './routes/single-sign-on.controller.js';
import { StorageController } from './routes/storage.controller.js';
import { TenantsController } from './routes/tenants.controller.js';
import { TokensController } from './routes/tokens.controller.js';
import { TurnControlsController } from './routes/turn-controls.controller.js';
import { TurnsController } from './routes/turns.controller.js';
import { UsageController } from './routes/usage.controller.js';
import { KnowledgeController } from './routes/knowledge.controller.js';
import { WorkspaceSettingsController } from './routes/workspace-settings.controller.js';
import { WorkspacesController } from './routes/workspaces.controller.js';

const INBOX = InboxModule.with(TurnsModule);

@Module({
  imports: [
    TenancyModule,
    IdentityModule,
    BillingModule,
    ModelsModule,
    WorkspacesModule,
    StorageModule,
    AgentsModule,
    BotsModule,
    EgressModule,
    IntegrationsModule,
    KnowledgeModule,
    ChannelsModule,
    TurnsModule,
    ConversationsModule,
    INBOX,
    TeamModule.with(INBOX),
    CustodyModule,
    ConnectorsModule,
    SwitchboardModule,
    MemoryModule,
    ReflectionModule,
    MemoryByHandModule.with(TurnsModule),
  ],
  controllers: [
    HealthController,
    TenantsController,
    OperatorsController,
    SessionController,
    SingleSignOnController,
    MeController,
    InvitationsController,
    MembersController,
    TokensController,
    ProvidersController,
    BotsController,
    EgressController,
    IntegrationsController,
    MessagesController,
    ChannelsController,
    ChannelSetUpController,
    RoomsController,
    ConversationsController,
    DeliveriesController,
    TurnsController,
    TurnControlsController,
    ApprovalsController,
    WorkspacesController,
    WorkspaceSettingsController,
    KnowledgeController,
    FilesController,
    HoldsController,
    StorageController,
    OverviewController,
    UsageController,
    BudgetsController,
    InvoicesController,
    PlansController,
    OffersController,
    AccountsController,
    CompanyController,
    AuditController,
    CustodyController,
    MemoryController,
    ErasuresController,
    HistoryController,
    ReplaysController,
    ChecksController,
    ReflectionsController,
    TeamController,
    SchedulesController,
    HooksController,
    GoalsController,
    ConnectorsController,
  ],
  providers: [
    Cookies,
    RequestRate,
    TurnGauges,
    { provide: APP_GUARD, useClass: AccessGuard },
    { provide: APP_INTERCEPTOR, useClass: BodyReader },
    { provide: APP_INTERCEPTOR, useClass: StandardSchemaSerializerInterceptor },
    { provide: APP_INTERCEPTOR, useClass: TrailRecorder },
    { provide: APP_FILTER, useClass: ProblemFilter },
  ],
})
export class ApiModule {
  static with(config: Config): DynamicModule {
    return { module: ApiModule, imports: [FoundationModule.forApp('api', config)] };
  }
}
