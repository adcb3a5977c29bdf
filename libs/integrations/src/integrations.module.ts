import { Module } from '@nestjs/common';
import { IntegrationSecrets } from './integration-secrets.js';
import { Integrations } from './integrations.js';
import { Lender } from './lender.js';

@Module({ providers: [Integrations, IntegrationSecrets, Lender], exports: [Integrations, Lender] })
export class IntegrationsModule {}
