import { Module } from '@nestjs/common';
import { Integrations } from './integrations.js';
import { Lender } from './lender.js';

@Module({ providers: [Integrations, Lender], exports: [Integrations, Lender] })
export class IntegrationsModule {}
