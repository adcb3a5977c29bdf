import { Module } from '@nestjs/common';
import { AgentsModule } from '#libs/agents';
import { WorkspacesModule } from '#libs/workspaces';
import { Bots } from './bots.js';
import { WorkspaceAccess } from './workspace-access.js';

@Module({
  imports: [AgentsModule, WorkspacesModule],
  providers: [Bots, WorkspaceAccess],
  exports: [Bots, WorkspaceAccess],
})
export class BotsModule {}
