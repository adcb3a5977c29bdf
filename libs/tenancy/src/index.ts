import { SandboxImages1799100001000 } from './migrations/sandbox-images.js';
import { Suspension1798500001000 } from './migrations/suspension.js';
import { Tenants1798200001000 } from './migrations/tenants.js';
import { TimeZones1798400001000 } from './migrations/time-zones.js';

export const tenancyMigrations = [
  Tenants1798200001000,
  TimeZones1798400001000,
  Suspension1798500001000,
  SandboxImages1799100001000,
];

export { DueWork } from './due-work.js';
export { InstallationSecrets } from './installation-secrets.js';
export { type HeldSecret, KnownSecrets } from './known-secrets.js';
export { localDate, TimeZone } from './local-time.js';
export { TenancyModule } from './tenancy.module.js';
export { TenantDb, TenantTx } from './tenant-db.js';
export { TenantSecrets } from './tenant-secrets.js';
export { Tenant } from './tenant.entity.js';
export { currentTenant, isSuspended, refuseSuspended, Tenants } from './tenants.js';
export { Tickets } from './tickets.js';
