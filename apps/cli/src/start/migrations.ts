import { approvalsMigrations } from '#libs/approvals';
import { auditMigrations } from '#libs/audit';
import { billingMigrations } from '#libs/billing';
import { botsMigrations } from '#libs/bots';
import { conversationsMigrations } from '#libs/conversations';
import { custodyMigrations } from '#libs/custody';
import type { Migration } from '#libs/foundation';
import { identityMigrations } from '#libs/identity';
import { memoryMigrations } from '#libs/memory';
import { modelsMigrations } from '#libs/models';
import { sessionsMigrations } from '#libs/sessions';
import { tenancyMigrations } from '#libs/tenancy';
import { turnsMigrations } from '#libs/turns';
import { workspacesMigrations } from '#libs/workspaces';

/** They run in the order of the numbers in their names. A released one is never edited. */
export const MIGRATIONS: Migration[] = [
  ...tenancyMigrations,
  ...identityMigrations,
  ...modelsMigrations,
  ...workspacesMigrations,
  ...botsMigrations,
  ...conversationsMigrations,
  ...sessionsMigrations,
  ...turnsMigrations,
  ...auditMigrations,
  ...billingMigrations,
  ...approvalsMigrations,
  ...memoryMigrations,
  ...custodyMigrations,
];
