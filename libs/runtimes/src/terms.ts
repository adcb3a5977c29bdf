import { z } from 'zod';

/** The narrowest first. */
export const Tier = z.enum(['read-only', 'manual', 'allowlist', 'auto']);
export type Tier = z.infer<typeof Tier>;

export function narrower(one: Tier, other: Tier): Tier {
  return Tier.options.indexOf(one) < Tier.options.indexOf(other) ? one : other;
}

export const WireApi = z.enum(['openai-chat', 'openai-responses', 'anthropic']);
export type WireApi = z.infer<typeof WireApi>;
