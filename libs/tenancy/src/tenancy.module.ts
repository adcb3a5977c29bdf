import { Global, Module } from '@nestjs/common';
import { TypeOrmModule } from '@nestjs/typeorm';
import { InstallationSecrets } from './installation-secrets.js';
import { KnownSecrets } from './known-secrets.js';
import { TenantDb } from './tenant-db.js';
import { TenantSecrets } from './tenant-secrets.js';
import { Tenant } from './tenant.entity.js';
import { Tenants } from './tenants.js';
import { Tickets } from './tickets.js';

@Global()
@Module({
  imports: [TypeOrmModule.forFeature([Tenant])],
  providers: [InstallationSecrets, KnownSecrets, TenantDb, TenantSecrets, Tenants, Tickets],
  exports: [InstallationSecrets, KnownSecrets, TenantDb, TenantSecrets, Tenants, Tickets],
})
export class TenancyModule {}
