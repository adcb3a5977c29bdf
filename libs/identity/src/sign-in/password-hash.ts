import { argon2, randomBytes, timingSafeEqual } from 'node:crypto';
import { promisify } from 'node:util';
import pLimit from 'p-limit';
import { z } from 'zod';

/** OWASP's advice for Argon2id: 19 MiB and two passes. Each hash names its own, so these can rise. */
const COST = { memory: 19_456, passes: 2, parallelism: 1 };

/** Hashes share their threads with file access and name look-ups, which a flood of sign-ins must not starve. */
const twoAtOnce = pLimit(2);

export const NewPassword = z.string().min(12, 'must have at least 12 characters').max(200);

function derive(password: string, nonce: Buffer, cost: typeof COST): Promise<Buffer> {
  const message = password.normalize('NFKC');
  return twoAtOnce(() => promisify(argon2)('argon2id', { ...cost, message, nonce, tagLength: 32 }));
}

/** In the PHC string format. */
export async function hashPassword(password: string): Promise<string> {
  const salt = randomBytes(16);
  const parts = [salt, await derive(password, salt, COST)].map((bytes) => bytes.toString('base64').replace(/=+$/, ''));
  return `$argon2id$v=19$m=${COST.memory},t=${COST.passes},p=${COST.parallelism}$${parts.join('$')}`;
}

export async function isPasswordOf(hash: string, password: string): Promise<boolean> {
  const [, memory, passes, parallelism, salt = '', tag = ''] = /m=(\d+),t=(\d+),p=(\d+)\$(.+)\$(.+)$/.exec(hash) ?? [];
  const cost = { memory: Number(memory), passes: Number(passes), parallelism: Number(parallelism) };
  return timingSafeEqual(await derive(password, Buffer.from(salt, 'base64'), cost), Buffer.from(tag, 'base64'));
}
