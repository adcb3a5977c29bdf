import { Injectable } from '@nestjs/common';
import { KnownSecrets } from '#libs/tenancy';
import { keyContext } from './providers.js';

/** Has the keys of a tenant's providers masked. */
@Injectable()
export class ProviderKeys {
  constructor(known: KnownSecrets) {
    known.register(async (tx) => {
      const rows = await tx.rows<{ id: string; sealed: Buffer }>('select id, sealed_key as sealed from provider');
      return rows.map(({ id, sealed }) => ({ sealed, context: keyContext(id) }));
    });
  }
}
