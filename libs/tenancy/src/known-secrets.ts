import { Injectable } from '@nestjs/common';
import { keepOutOfLogs, Mask } from '#libs/masking';
import type { TenantTx } from './tenant-db.js';
import { TenantSecrets } from './tenant-secrets.js';
import type { Tenant } from './tenant.entity.js';
import { currentTenant } from './tenants.js';

/** As it is stored under the tenant's key, or in plain where it is kept in another way. */
export type HeldSecret = { sealed: Buffer; context: string } | string;

/** Every turn asks. A source that starts one `tx.rows` at once shares the round trip of the others. */
export type SecretSource = (tx: TenantTx) => Promise<HeldSecret[]>;

/** All secrets that Workmate holds for a tenant. Each library that stores some registers where they are. */
@Injectable()
export class KnownSecrets {
  private readonly sources: SecretSource[] = [];

  constructor(private readonly secrets: TenantSecrets) {}

  /** From a provider that both the API and the worker load. */
  register(source: SecretSource): void {
    this.sources.push(source);
  }

  /** Read anew each time, so that a secret is known to every process from the moment when it is stored. */
  async maskOf(tx: TenantTx, known?: Tenant): Promise<Mask> {
    const [tenant, ...held] = await Promise.all([known ?? currentTenant(tx), ...this.sources.map((read) => read(tx))]);
    return new Mask(held.flat().flatMap((secret) => this.open(tenant, secret)));
  }

  private open(tenant: Tenant, secret: HeldSecret): string[] {
    try {
      return [
        typeof secret === 'string' ? keepOutOfLogs(secret) : this.secrets.unseal(tenant, secret.sealed, secret.context),
      ];
    } catch {
      // What cannot be unsealed cannot get out either, and whoever needs it reports that.
      return [];
    }
  }
}
