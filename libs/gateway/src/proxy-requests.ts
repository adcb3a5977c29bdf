import type { IncomingMessage } from 'node:http';
import { type Destination, readDestination } from './egress/hosts.js';

/** Names below it are answered by the gateway, and never looked up. `.internal` is set aside for private use. */
export const INTEGRATIONS_DOMAIN = 'integration.internal';

/** What makes programs in a sandbox use the gateway as their proxy. The token stays off command lines, which others can read. */
export function proxyEnvironment(gatewayPort: number, token: string): Record<string, string> {
  const proxy = `http://workmate:${token}@127.0.0.1:${gatewayPort}`;
  // A server that the agent starts is on the sandbox's own loopback, as the gateway is.
  const own = 'localhost,127.0.0.1,::1';
  return {
    http_proxy: proxy,
    https_proxy: proxy,
    no_proxy: own,
    HTTP_PROXY: proxy,
    HTTPS_PROXY: proxy,
    NO_PROXY: own,
    NODE_USE_ENV_PROXY: '1',
    // Otherwise `npm test` would raise an approval for the registry.
    NPM_CONFIG_UPDATE_NOTIFIER: 'false',
    PIP_DISABLE_PIP_VERSION_CHECK: '1',
  };
}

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
