import { Redis } from 'ioredis';
import { z } from 'zod';
import { type Config, parseJson } from '#libs/foundation';
import { failure, fine, type Result, skipped, warning } from './checkup.js';

const PATIENCE_MS = 5000;
const Ready = z.object({ status: z.literal('ok') });

export async function checkRedis({ redisUrl }: Config): Promise<Result[]> {
  if (!redisUrl) return [skipped('REDIS_URL is not set, so the queue is in PostgreSQL.')];
  const redis = new Redis(redisUrl, {
    lazyConnect: true,
    retryStrategy: () => null,
    connectTimeout: PATIENCE_MS,
    commandTimeout: PATIENCE_MS,
  });
  // It says why only here.
  let cause: Error | undefined;
  redis.on('error', (error: Error) => (cause ??= error));
  try {
    await redis.connect();
    const info = await redis.info();
    const field = (name: string): string | undefined => new RegExp(`^${name}:(\\S+)`, 'm').exec(info)?.[1];
    const policy = field('maxmemory_policy') ?? 'noeviction';
    if (field('role') === 'slave') return [failure('It is a read-only replica.', 'Point REDIS_URL at the primary.')];
    if (policy !== 'noeviction')
      return [warning(`It may evict the queue's keys (${policy}).`, 'Set its maxmemory-policy to noeviction.')];
    return [fine(`Redis ${field('redis_version')} answers.`)];
  } catch (error) {
    const remedy = 'Start Redis, or correct REDIS_URL. Messages are stored meanwhile, and their turns wait.';
    return [failure(`Redis cannot be used: ${reasonOf(cause ?? error)}`, remedy)];
  } finally {
    redis.disconnect();
  }
}

/** `isApiUp` is false only where the API is known to be stopped. */
export async function checkAddress({ publicUrl }: Config, isApiUp: boolean): Promise<Result[]> {
  if (!publicUrl)
    return [skipped('WORKMATE_PUBLIC_URL is not set, so links and webhooks name the address it listens on.')];
  const { protocol, hostname } = new URL(publicUrl);
  const isPlain = protocol === 'http:' && !/^(localhost|127\.[\d.]+|\[::1\])$/.test(hostname);
  const plain = isPlain
    ? [warning(`${publicUrl} sends passwords unencrypted.`, 'Put a TLS proxy in front of the API.')]
    : [];
  if (!isApiUp) return [skipped(`${publicUrl} was not tried, as no API is running.`), ...plain];
  const remedy = 'Check WORKMATE_PUBLIC_URL, its DNS name, its certificate and the proxy.';
  try {
    const response = await fetch(`${publicUrl}/readyz`, {
      redirect: 'manual',
      signal: AbortSignal.timeout(PATIENCE_MS),
    });
    const isWorkmate = Ready.safeParse(parseJson(await response.text())).success;
    return isWorkmate
      ? [fine(`Workmate answers at ${publicUrl}.`), ...plain]
      : [failure(`${publicUrl}/readyz answers ${response.status}, and not that Workmate is ready.`, remedy), ...plain];
  } catch (error) {
    const unreachable = `${publicUrl} cannot be reached from here: ${reasonOf(error)}`;
    return [failure(unreachable, `${remedy} If only others can reach it, add --skip address.`), ...plain];
  }
}

function reasonOf(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  if (error instanceof AggregateError) return reasonOf(error.errors[0]);
  return error.cause ? reasonOf(error.cause) : error.message;
}
