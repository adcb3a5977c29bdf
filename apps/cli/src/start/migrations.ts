import { approvalsMigrations } from '#libs/approvals';
import { auditMigrations } from '#libs/audit';
import { billingMigrations } from '#libs/billing';
import { botsMigrations } from '#libs/bots';
import { connectorsMigrations } from '#libs/connectors';
import { conversationsMigrations } from '#libs/conversations';
import { custodyMigrations } from '#libs/custody';
import type { Migration } from '#libs/foundation';
import { gatewayMigrations } from '#libs/gateway';
import { identityMigrations } from '#libs/identity';
import { integrationsMigrations } from '#libs/integrations';
import { knowledgeMigrations } from '#libs/knowledge';
import { memoryMigrations } from '#libs/memory';
import { modelsMigrations } from '#libs/models';
import { reflectionMigrations } from '#libs/reflection';
import { sessionsMigrations } from '#libs/sessions';
import { storageMigrations } from '#libs/storage';
import { teamworkMigrations } from '#libs/teamwork';
import { tenancyMigrations } from '#libs/tenancy';
import { turnsMigrations } from '#libs/turns';
import { workspacesMigrations } from '#libs/workspaces';

/** They run in the order of the numbers in their names. A released one is never edited. */
export const MIGRATIONS: Migration[] = [
  ...tenancyMigrations,
  ...identityMigrations,
  ...modelsMigrations,
  ...workspacesMigrations,
  ...storageMigrations,
  ...botsMigrations,
  ...conversationsMigrations,
  ...sessionsMigrations,
  ...turnsMigrations,
  ...auditMigrations,
  ...billingMigrations,
  ...approvalsMigrations,
  ...memoryMigrations,
  ...gatewayMigrations,
  ...integrationsMigrations,
  ...custodyMigrations,
  ...reflectionMigrations,
  ...teamworkMigrations,
  ...connectorsMigrations,
  ...knowledgeMigrations,
];
