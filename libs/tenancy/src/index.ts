import { Tenants1798200001000 } from './migrations/tenants.js';

export const tenancyMigrations = [Tenants1798200001000];

export { TenancyModule } from './tenancy.module.js';
export { TenantDb, TenantTx } from './tenant-db.js';
export { TenantSecrets } from './tenant-secrets.js';
export { Tenant } from './tenant.entity.js';
export { currentTenant, Tenants } from './tenants.js';
