import type { Bytes } from '#libs/gateway';

export interface Peeked {
  head: Buffer;
  isWhole: boolean;
  /** All of them, the head included. */
  bytes: Bytes;
}

/** Reads the first `limit` bytes, and leaves the rest where it is. */
export async function peek(bytes: Bytes, limit: number): Promise<Peeked> {
  const iterator = bytes[Symbol.asyncIterator]();
  const chunks: Buffer[] = [];
  let size = 0;
  while (size <= limit) {
    const next = await iterator.next();
    if (next.done) break;
    chunks.push(next.value);
    size += next.value.length;
  }
  async function* again(): Bytes {
    yield* chunks;
    yield* { [Symbol.asyncIterator]: () => iterator };
  }
  return { head: Buffer.concat(chunks).subarray(0, limit), isWhole: size <= limit, bytes: again() };
}

/** What a person or a model can read of it. */
export function asText({ head, isWhole }: Peeked): string {
  if (head.includes(0)) return `(${isWhole ? '' : 'More than '}${head.length} bytes that are not text.)`;
  return head.toString() + (isWhole ? '' : `\n(Cut after ${head.length} bytes. There is more.)`);
}
