import { currentTenant, type TenantSecrets, type TenantTx } from '#libs/tenancy';
import type { Integration } from './integration.js';

/** What is added to a request on its way out. */
export interface Credential {
  headers: Record<string, string>;
  parameter?: { name: string; value: string };
  /** For a database. */
  password?: string;
  /** The secret in each spelling that it is sent in, or that a server is likely to quote it in. Longest first. */
  spellings: string[];
}

export const secretContext = (integrationId: string): string => `integration ${integrationId}`;

function spellingsOf(...values: string[]): string[] {
  const spellings = values.flatMap((value) => {
    const inJson = JSON.stringify(value).slice(1, -1);
    return [value, encodeURIComponent(value), inJson, inJson.replaceAll('/', '\\/')];
  });
  return [...new Set(spellings)].sort((a, b) => b.length - a.length);
}

export function credentialOf({ auth, authName }: Pick<Integration, 'auth' | 'authName'>, secret: string): Credential {
  const name = authName ?? '';
  switch (auth) {
    case 'none':
      return { headers: {}, spellings: [] };
    case 'bearer':
      return { headers: { authorization: `Bearer ${secret}` }, spellings: spellingsOf(secret) };
    case 'header':
      // A header may hold a scheme and then the key, and a server quotes the key alone.
      return {
        headers: { [name.toLowerCase()]: secret },
        spellings: spellingsOf(secret, ...(/[ =](\S{8,})$/.exec(secret)?.slice(1) ?? [])),
      };
    case 'query':
      return { headers: {}, parameter: { name, value: secret }, spellings: spellingsOf(secret) };
    case 'basic': {
      // With no user name the secret takes its place, as APIs that use a key this way expect.
      const pair = Buffer.from(name ? `${name}:${secret}` : `${secret}:`).toString('base64');
      return { headers: { authorization: `Basic ${pair}` }, password: secret, spellings: spellingsOf(secret, pair) };
    }
  }
}

/** `path` may hold a query, whose other parameters stay exactly as they were written. */
export function withParameter(path: string, { parameter }: Credential): string {
  if (!parameter) return path;
  const [route, query = ''] = path.split(/\?(.*)/s);
  const others = query.split('&').filter((pair) => pair && !new URLSearchParams(pair).has(parameter.name));
  return `${route}?${[...others, `${parameter.name}=${encodeURIComponent(parameter.value)}`].join('&')}`;
}

export async function secretOf(
  tx: TenantTx,
  secrets: TenantSecrets,
  { id, sealedSecret }: Integration,
): Promise<string> {
  return sealedSecret ? secrets.unseal(await currentTenant(tx), sealedSecret, secretContext(id)) : '';
}
