import { hash, hkdfSync, timingSafeEqual } from 'node:crypto';

export function sha256(data: string | Buffer): string {
  return hash('sha256', data);
}

export function isSameSecret(given: string, expected: string): boolean {
  return timingSafeEqual(hash('sha256', given, 'buffer'), hash('sha256', expected, 'buffer'));
}

/** The master key is never used directly: each purpose gets a key of its own. */
export function deriveKey(masterKey: Buffer, purpose: string): Buffer {
  return Buffer.from(hkdfSync('sha256', masterKey, 'workmate', purpose, 32));
}
