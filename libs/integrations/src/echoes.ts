import type { Bytes } from '#libs/gateway';

// Servers quote a key in error messages and in links to the next page. These catch that, and no more: an origin
// that can be made to send the key back in some other form gives it away.

/** It keeps the length, so `Content-Length` stays true. */
export function withoutEchoes(text: string, spellings: string[]): string {
  return spellings.reduce((masked, spelling) => masked.replaceAll(spelling, '*'.repeat(spelling.length)), text);
}

export function valueWithoutEchoes<Value>(value: Value, spellings: string[]): Value {
  return JSON.parse(JSON.stringify(value), (_key, item: unknown) => {
    if (typeof item === 'string') return withoutEchoes(item, spellings);
    if (typeof item !== 'object' || item === null || Array.isArray(item)) return item;
    return Object.fromEntries(Object.entries(item).map(([key, each]) => [withoutEchoes(key, spellings), each]));
  }) as Value;
}

/** Holds back only an end that could be the start of the secret, so events in a stream are not delayed. */
export async function* bytesWithoutEchoes(bytes: Bytes, spellings: string[]): Bytes {
  let held = '';
  for await (const chunk of bytes) {
    const text = withoutEchoes(held + chunk.toString('latin1'), spellings);
    let cut = Math.max(0, text.length - (spellings[0]?.length ?? 0));
    while (cut < text.length && !spellings.some((spelling) => spelling.startsWith(text.slice(cut)))) cut++;
    held = text.slice(cut);
    if (cut > 0) yield Buffer.from(text.slice(0, cut), 'latin1');
  }
  if (held) yield Buffer.from(held, 'latin1');
}
