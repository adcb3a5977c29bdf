import { Injectable } from '@nestjs/common';
import { InstallationSecrets, KnownSecrets } from '#libs/tenancy';
import { offerKeyContext, offersTo } from './offers.js';
import { keyContext } from './providers.js';

/** Has the keys of a tenant's providers masked, and those of the operator's that it may use. */
@Injectable()
export class ProviderKeys {
  constructor(known: KnownSecrets, installation: InstallationSecrets) {
    known.register(async (tx) => {
      const rows = await tx.rows<{ id: string; sealed: Buffer }>('select id, sealed_key as sealed from provider');
      return rows.map(({ id, sealed }) => ({ sealed, context: keyContext(id) }));
    });
    known.register(async (tx) =>
      (await offersTo(tx)).map(({ id, sealedKey }) => installation.unseal(sealedKey, offerKeyContext(id))),
    );
  }
}
