import type { Response } from 'express';
import { z } from 'zod';

const LONGEST_WAIT_SECONDS = 600;

export function waitQuery(until: string): z.ZodObject<{ wait: z.ZodDefault<z.ZodCoercedNumber> }> {
  const about = `Hold the answer until ${until}, for up to this many seconds (at most ${LONGEST_WAIT_SECONDS})`;
  return z.object({ wait: z.coerce.number().min(0).default(0).describe(about) });
}

export function whenClientLeaves(response: Response): AbortController {
  const left = new AbortController();
  response.once('close', () => left.abort());
  return left;
}

export function patienceOf(response: Response, seconds: number): AbortSignal {
  const patience = whenClientLeaves(response);
  const timer = setTimeout(() => patience.abort(), Math.min(seconds, LONGEST_WAIT_SECONDS) * 1000);
  response.once('close', () => clearTimeout(timer));
  if (seconds === 0) patience.abort();
  return patience.signal;
}
