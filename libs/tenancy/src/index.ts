import { Tenants1798200001000 } from './migrations/tenants.js';
import { TimeZones1798400001000 } from './migrations/time-zones.js';

export const tenancyMigrations = [Tenants1798200001000, TimeZones1798400001000];

export { localDate, TimeZone } from './local-time.js';
export { TenancyModule } from './tenancy.module.js';
export { TenantDb, TenantTx } from './tenant-db.js';
export { TenantSecrets } from './tenant-secrets.js';
export { Tenant } from './tenant.entity.js';
export { currentTenant, Tenants } from './tenants.js';
