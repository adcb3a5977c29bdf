import { Module } from '@nestjs/common';
import { WorkspacesModule } from '#libs/workspaces';
import { PullRequests } from './forges/pull-requests.js';
import { IntegrationSecrets } from './integration-secrets.js';
import { Integrations } from './integrations.js';
import { Lender } from './lender.js';

@Module({
  imports: [WorkspacesModule],
  providers: [Integrations, IntegrationSecrets, Lender, PullRequests],
  exports: [Integrations, Lender, PullRequests],
})
export class IntegrationsModule {}
