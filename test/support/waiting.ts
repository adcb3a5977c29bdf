import { setTimeout as sleep } from 'node:timers/promises';

/** Resolves with the first truthy value. The limit only keeps a broken test from hanging. */
export async function until<Value>(
  what: string,
  look: () => Value | Promise<Value>,
  limitMs = 60_000,
): Promise<NonNullable<Value>> {
  for (const giveUpAt = Date.now() + limitMs; Date.now() < giveUpAt; await sleep(25)) {
    const value = await look();
    if (value) return value;
  }
  throw new Error(`Gave up waiting for ${what}`);
}

/** A step of a model's script that holds its request until `open` is called. */
export function gate<Reply>(reply: Reply) {
  const [reached, opened] = [Promise.withResolvers<void>(), Promise.withResolvers<void>()];
  const step = async () => {
    reached.resolve();
    await opened.promise;
    return reply;
  };
  return { step, reached: reached.promise, open: () => opened.resolve() };
}
