import { Column, Entity, PrimaryColumn } from 'typeorm';
import { z } from 'zod';
import { WireApi } from '#libs/runtimes';
import { Price } from '#libs/billing';
import { Refusal } from '#libs/foundation';

export const WireApiName = WireApi;
export type WireApiName = z.infer<typeof WireApiName>;

export const Model = z.strictObject({
  id: z
    .string()
    .trim()
    .regex(/^[^\s\p{C}{}]{1,200}$/u, 'must be 1 to 200 characters, with no spaces or braces'),
  contextTokens: z.int().positive().max(100_000_000),
  maxOutputTokens: z.int().positive().max(100_000_000),
  price: Price,
  images: z.boolean().optional().describe('Whether the model takes images. Without this, it is sent none.'),
});
export type Model = z.infer<typeof Model>;

@Entity('provider')
export class Provider {
  @PrimaryColumn('uuid') id!: string;
  @Column('text') slug!: string;
  @Column('text') api!: WireApiName;
  @Column('text') baseUrl!: string;
  @Column('bytea') sealedKey!: Buffer;
  @Column('jsonb') models!: Model[];
}

/** Otherwise anyone who may edit a provider could have its key sent to a server of their own. */
export function requireSameServer(provider: Provider, baseUrl: string): void {
  if (new URL(baseUrl).origin !== new URL(provider.baseUrl).origin)
    throw new Refusal(
      'invalid',
      'api_key_required',
      'apiKey: give the key again when baseUrl moves to another server.',
    );
}
