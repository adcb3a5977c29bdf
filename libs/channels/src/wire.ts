import { z } from 'zod';
import { PlatformError } from '#libs/conversations';
import { Refusal } from '#libs/foundation';

export const CALL_TIMEOUT_MS = 15_000;
export const FILE_TIMEOUT_MS = 120_000;

/** An id that a platform gave. It is stored and put into URLs, so it is held to what ids look like. */
export const PlatformId = z.string().regex(/^\w[\w.-]{0,127}$/);

/** A list in which what cannot be read is left out, so that one odd item does not cost the rest. */
export function readable<Item extends z.ZodType>(item: Item): z.ZodType<z.output<Item>[]> {
  return z
    .array(z.unknown())
    .default([])
    .catch([])
    .transform((items) => items.flatMap((each) => item.safeParse(each).data ?? []));
}

export function forged(what: string): Refusal {
  return new Refusal('unauthenticated', 'invalid_signature', what);
}

export function malformed(what: string): Refusal {
  return new Refusal('invalid', 'invalid_event', what);
}

export function isWithin(ms: number, of: number): boolean {
  return Math.abs(Date.now() - of) <= ms;
}

/** For a call that got no answer that could be read. It may have been carried out. */
export function unanswered(platform: string, error: unknown): PlatformError {
  for (let cause = error; cause instanceof Error; cause = cause.cause)
    if (cause instanceof Refusal) return new PlatformError('credentials', cause.code, cause.message);
  return new PlatformError('unclear', 'platform_unreachable', `${platform} did not answer, or had a fault of its own.`);
}

export function rateLimited(platform: string, seconds: number): PlatformError {
  const ms = Math.min(seconds || 0, 3600) * 1000;
  return new PlatformError('limited', 'rate_limited', `${platform} is limiting how often this app may call it.`, ms);
}

const nothing = (): void => undefined;

/** The SDKs' logs quote tokens and people's words. What matters in them is also thrown. */
export const SILENT_LOGGER = { trace: nothing, debug: nothing, info: nothing, warn: nothing, error: nothing };
