import { z } from 'zod';
import type { Tickets } from '#libs/tenancy';

const PURPOSE = 'password reset';
const LIFE_MS = 3600_000;

const Reset = z.object({ email: z.string(), issuedAt: z.coerce.date() });

/** It replaces only passwords that were set before it was issued, and so works once. */
export const issueReset = (tickets: Tickets, email: string): string =>
  tickets.issue(PURPOSE, { email, issuedAt: new Date() }, LIFE_MS);

export const openReset = (tickets: Tickets, code: string): z.infer<typeof Reset> | undefined =>
  tickets.open(PURPOSE, code, Reset);
