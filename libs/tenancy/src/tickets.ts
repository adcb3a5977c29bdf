import { Inject, Injectable } from '@nestjs/common';
import { z } from 'zod';
import { CONFIG, type Config, deriveKey } from '#libs/foundation';
import { seal, unseal } from './sealing.js';

const Envelope = z.object({ until: z.number(), content: z.unknown() });

/** What a client carries from one request to the next, and can neither read nor change. Any replica can open it. */
@Injectable()
export class Tickets {
  private readonly key: Buffer;

  constructor(@Inject(CONFIG) config: Pick<Config, 'masterKey'>) {
    this.key = deriveKey(config.masterKey, 'tickets');
  }

  issue(purpose: string, content: object, lifeMs: number): string {
    const envelope = JSON.stringify({ until: Date.now() + lifeMs, content });
    return seal(this.key, Buffer.from(envelope), purpose).toString('base64url');
  }

  /** Undefined for one that has expired, is damaged, or was issued for another purpose. */
  open<Content>(purpose: string, ticket: string, schema: z.ZodType<Content>): Content | undefined {
    try {
      const opened = unseal(this.key, Buffer.from(ticket, 'base64url'), purpose);
      const { until, content } = Envelope.parse(JSON.parse(opened.toString()));
      return until > Date.now() ? schema.parse(content) : undefined;
    } catch {
      return undefined;
    }
  }
}
