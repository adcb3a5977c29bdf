import type { IncomingMessage } from 'node:http';
import { type Destination, readDestination } from './egress/hosts.js';

/** Names below it are answered by the gateway, and never looked up. `.internal` is set aside for private use. */
export const INTEGRATIONS_DOMAIN = 'integration.internal';

export function proxyPassword({ headers }: IncomingMessage): string {
  const [, encoded = ''] = /^Basic +(\S+)$/i.exec(headers['proxy-authorization'] ?? '') ?? [];
  return Buffer.from(encoded, 'base64')
    .toString()
    .replace(/^[^:]*:/, '');
}

/** Reads the whole address that a request to a proxy holds. The path stays as it was written. */
export function readProxyTarget(url: string): { destination: Destination; path: string } | undefined {
  const [, authority = '', rest = ''] = /^http:\/\/([^/?#]*)([^#]*)/i.exec(url) ?? [];
  const destination = readDestination(authority, 80);
  return destination && { destination, path: rest.startsWith('/') ? rest : `/${rest}` };
}

/** Undefined for any other host. */
export function integrationAt({ host }: Destination): string | undefined {
  return `.${host}`.endsWith(`.${INTEGRATIONS_DOMAIN}`) ? host.slice(0, -INTEGRATIONS_DOMAIN.length - 1) : undefined;
}
