import { sha256, shorten } from '#libs/foundation';

/** JSON text, stored once per conversation. A list is a chain, in which each item's hash also covers the items before it. */
export interface Payload {
  hash: string;
  previousHash: string | null;
  body: string;
}

const CAPPED_STRING = 32_000;
const CAPPED_PAYLOAD = 256_000;

export function wholePayload(value: unknown, previousHash: string | null = null): Payload {
  const body = JSON.stringify(value);
  return { hash: sha256(`${previousHash ?? ''}\n${body}`), previousHash, body };
}

/** Cuts long strings rather than the JSON text, so that the payload keeps its shape. */
export function cappedPayload(value: unknown): Payload {
  const whole = wholePayload(value);
  if (whole.body.length <= CAPPED_STRING) return whole;
  const cut = wholePayload(
    JSON.parse(whole.body, (_key, item: unknown) => (typeof item === 'string' ? shorten(item, CAPPED_STRING) : item)),
  );
  return cut.body.length <= CAPPED_PAYLOAD ? cut : wholePayload({ cut: shorten(cut.body, CAPPED_PAYLOAD) });
}
