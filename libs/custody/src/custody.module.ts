import { Module } from '@nestjs/common';
import { AuditModule } from '#libs/audit';
import { BillingModule } from '#libs/billing';
import { ConversationsModule } from '#libs/conversations';
import { IdentityModule } from '#libs/identity';
import { TurnRunnerModule } from '#libs/turns';
import { WorkspacesModule } from '#libs/workspaces';
import { Deletions } from './deletion/deletions.js';
import { Remover } from './deletion/remover.js';
import { Exports } from './export/exports.js';
import { Expiry } from './retention/expiry.js';
import { RetentionPolicies } from './retention/policies.js';

const ENTRANCES = [Deletions, Exports, RetentionPolicies];

/** What people ask for. */
@Module({
  imports: [AuditModule, ConversationsModule, IdentityModule, WorkspacesModule],
  providers: ENTRANCES,
  exports: [AuditModule, ...ENTRANCES],
})
export class CustodyModule {}

/** What a worker's sweep then does. */
@Module({
  imports: [AuditModule, BillingModule, ConversationsModule, TurnRunnerModule],
  providers: [Expiry, Remover],
  exports: [AuditModule, Expiry, Remover],
})
export class CustodySweepsModule {}
