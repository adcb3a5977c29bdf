import { Injectable } from '@nestjs/common';
import { KnownSecrets } from '#libs/tenancy';
import { credentialsContext } from './channel.js';

/** Has the credentials of a tenant's channels masked. */
@Injectable()
export class ChannelSecrets {
  constructor(known: KnownSecrets) {
    known.register(async (tx) => {
      const sql = 'select id, sealed_credentials as sealed from channel where removed_at is null';
      const rows = await tx.rows<{ id: string; sealed: Buffer }>(sql);
      return rows.map(({ id, sealed }) => ({ sealed, context: credentialsContext(id) }));
    });
  }
}
