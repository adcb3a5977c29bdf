import { Inject, Injectable } from '@nestjs/common';
import { CONFIG, type Config, deriveKey } from '#libs/foundation';
import { keepOutOfLogs } from '#libs/masking';
import { seal, unseal } from './sealing.js';

/** Encrypts the operator's own secrets, which belong to no tenant. */
@Injectable()
export class InstallationSecrets {
  private readonly key: Buffer;

  constructor(@Inject(CONFIG) config: Pick<Config, 'masterKey'>) {
    this.key = deriveKey(config.masterKey, 'installation secrets');
  }

  seal(secret: string, context: string): Buffer {
    return seal(this.key, Buffer.from(keepOutOfLogs(secret)), context);
  }

  unseal(sealed: Buffer, context: string): string {
    return keepOutOfLogs(unseal(this.key, sealed, context).toString());
  }
}
