import { Injectable } from '@nestjs/common';
import { KnownSecrets } from '#libs/tenancy';
import { secretContext } from './credential.js';

/** Has the secrets of a tenant's integrations masked, for the bots that were not granted them too. */
@Injectable()
export class IntegrationSecrets {
  constructor(known: KnownSecrets) {
    known.register(async (tx) => {
      const rows = await tx.rows<{ id: string; sealed: Buffer }>(
        'select id, sealed_secret as sealed from integration where sealed_secret is not null',
      );
      return rows.map(({ id, sealed }) => ({ sealed, context: secretContext(id) }));
    });
  }
}
