import { z } from 'zod';

const EPOCH_MS = 1_420_070_400_000;
const BITS_BELOW_TIME = 22n;

/** Any of Discord's ids. They rise with time. */
export const Snowflake = z.string().regex(/^\d{1,20}$/);

export function firstIdAt(time: Date): string {
  return String(BigInt(Math.max(0, time.getTime() - EPOCH_MS)) << BITS_BELOW_TIME);
}

export function compareIds(a: string, b: string): number {
  return Number(BigInt(a) - BigInt(b));
}
