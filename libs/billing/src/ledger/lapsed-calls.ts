import { Injectable } from '@nestjs/common';
import { TenantDb } from '#libs/tenancy';
import { settleLapsedCalls } from './calls.js';

/** Settles the calls whose process has died, where no turn or chore is taken up again to do it. */
@Injectable()
export class LapsedCalls {
  constructor(private readonly db: TenantDb) {}

  async sweep(): Promise<void> {
    for (const tenantId of await this.db.lookUp('tenants_with_lapsed_reservations'))
      await this.db.run(tenantId, settleLapsedCalls);
  }
}
