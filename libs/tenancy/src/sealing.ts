import { createCipheriv, createDecipheriv, randomBytes } from 'node:crypto';

// Stored form: a format byte, the nonce, the tag, then the AES-256-GCM ciphertext.
const FORMAT = 1;
const NONCE_END = 13;
const TAG_END = 29;

/** `context` says what the secret belongs to, so a sealed value that is copied to another row does not open. */
export function seal(key: Buffer, plain: Buffer, context: string): Buffer {
  const nonce = randomBytes(NONCE_END - 1);
  const cipher = createCipheriv('aes-256-gcm', key, nonce).setAAD(Buffer.from(context));
  const encrypted = Buffer.concat([cipher.update(plain), cipher.final()]);
  return Buffer.concat([Buffer.of(FORMAT), nonce, cipher.getAuthTag(), encrypted]);
}

export function unseal(key: Buffer, sealed: Buffer, context: string): Buffer {
  if (sealed[0] !== FORMAT) throw new Error('The secret is sealed in an unknown format.');
  const decipher = createDecipheriv('aes-256-gcm', key, sealed.subarray(1, NONCE_END), {
    authTagLength: TAG_END - NONCE_END,
  });
  decipher.setAAD(Buffer.from(context)).setAuthTag(sealed.subarray(NONCE_END, TAG_END));
  return Buffer.concat([decipher.update(sealed.subarray(TAG_END)), decipher.final()]);
}
