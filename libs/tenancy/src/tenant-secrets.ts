import { randomBytes } from 'node:crypto';
import { Inject, Injectable } from '@nestjs/common';
import { CodedError, CONFIG, type Config, deriveKey } from '#libs/foundation';
import { keepOutOfLogs } from '#libs/masking';
import { seal, unseal } from './sealing.js';
import type { Tenant } from './tenant.entity.js';

/** Encrypts a tenant's secrets under that tenant's own key. */
@Injectable()
export class TenantSecrets {
  private readonly wrappingKey: Buffer;

  constructor(@Inject(CONFIG) config: Pick<Config, 'masterKey'>) {
    this.wrappingKey = deriveKey(config.masterKey, 'tenant keys');
  }

  newSealedKey(tenantId: string, key: Buffer = randomBytes(32)): Buffer {
    return seal(this.wrappingKey, key, tenantId);
  }

  seal(tenant: Tenant, secret: string, context: string): Buffer {
    return seal(this.keyOf(tenant), Buffer.from(keepOutOfLogs(secret)), context);
  }

  unseal(tenant: Tenant, sealed: Buffer, context: string): string {
    return keepOutOfLogs(unseal(this.keyOf(tenant), sealed, context).toString());
  }

  keyOf(tenant: Pick<Tenant, 'id' | 'sealedKey'>): Buffer {
    try {
      return unseal(this.wrappingKey, tenant.sealedKey, tenant.id);
    } catch (cause) {
      throw new CodedError(
        'wrong_master_key',
        'The master key is not the one that this database was written with. Restore secrets.json or WORKMATE_MASTER_KEY.',
        { cause },
      );
    }
  }
}
