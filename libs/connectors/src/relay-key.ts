import { createHmac } from 'node:crypto';
import { type Config, deriveKey } from '#libs/foundation';

export const RELAY_PATH = '/api/v1/connectors/relay';

/** What a worker shows to be put through to one socket. It is worth nothing once that socket has closed. */
export function relayPass({ masterKey }: Config, socketId: string): string {
  return `${socketId}.${createHmac('sha256', deriveKey(masterKey, 'connector relay')).update(socketId).digest('base64url')}`;
}
