import { Injectable } from '@nestjs/common';
import { type HeldSecret, KnownSecrets } from '#libs/tenancy';
import { CONTEXT } from './single-sign-on.js';

/** Has the secret of a tenant's single sign-on masked. */
@Injectable()
export class ClientSecret {
  constructor(known: KnownSecrets) {
    const sql = 'select sealed_secret as sealed, $1::text as context from single_sign_on';
    known.register((tx) => tx.rows<HeldSecret>(sql, [CONTEXT]));
  }
}
