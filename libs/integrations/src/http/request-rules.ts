import { unescape } from 'node:querystring';
import type { HeaderMap } from '#libs/gateway';
import type { Credential } from '../credential.js';
import { withoutEchoes } from '../echoes.js';
import { innerUrlOf, type Integration } from '../integration.js';

/** TRACE, above all, is not among them: its answer is the request, with the secret. */
export const METHODS = ['GET', 'HEAD', 'OPTIONS', 'POST', 'PUT', 'PATCH', 'DELETE'] as const;
export const LONGEST_PATH = 8000;
const MOST_DECODINGS = 4;

/** With these a caller could pose as someone else, or have a server route the request by another host, path or method. */
const NOT_THE_CALLERS =
  /^(authorization|cookie|forwarded|via|max-forwards|x-(forwarded|original|rewrite|envoy|middleware)-.*|x-(host|real-ip|http-host-override|http-method|http-method-override|method-override))$/;
/** A session's cookie is as good as the secret that opened it. */
const NOT_THE_CALLERS_TO_SEE = /^(set-cookie2?|alt-svc)$/;

type Place = Pick<Integration, 'slug' | 'url'>;

const baseOf = ({ url }: Place): string => url.replace(/\/+$/, '');

/** Servers differ in how often they decode, in what parts a path, and in what they drop from a segment. */
function canClimb(route: string): boolean {
  let decoded = route;
  for (let round = 0; round < MOST_DECODINGS; round++) {
    if (/[/\\][\s\0]*\.[\s\0]*\.[\s\0.]*([/\\;?#]|$)/.test(decoded.normalize('NFKC'))) return true;
    const next = unescape(decoded);
    if (next === decoded) return false;
    decoded = next;
  }
  return true;
}

/** Why this request cannot be sent, if it cannot. `path` holds the query. */
export function flawOf(method: string, path: string): string | undefined {
  if (!METHODS.some((known) => known === method)) return `An integration takes only ${METHODS.join(', ')}.`;
  if (path.length > LONGEST_PATH) return `A path can have at most ${LONGEST_PATH} characters.`;
  if (!/^\/[\x21-\x7e]*$/.test(path) || path.includes('#'))
    return 'A path starts with "/", and has spaces, "#" and other alphabets percent-encoded.';
  const route = path.replace(/\?.*/, '');
  if (canClimb(route) || /^\/[/\\]/.test(route)) return 'A path can neither hold ".." nor start with "//".';
  return undefined;
}

/** The origin is never parsed out of anything that the caller wrote. */
export function targetOf(integration: Place, path: string): { origin: string; path: string } {
  const { origin, pathname } = new URL(integration.url);
  const [, query] = /^\/(\?.*)?$/.exec(path) ?? [];
  const isBaseItself = path === '/' || query !== undefined;
  return { origin, path: isBaseItself ? pathname + (query ?? '') : pathname.replace(/\/+$/, '') + path };
}

export function headersOut(given: HeaderMap, credential: Credential): HeaderMap {
  const kept = Object.entries(given).filter(([written]) => {
    // Many servers read "_" in a header's name as "-".
    const name = written.replaceAll('_', '-');
    return (
      !NOT_THE_CALLERS.test(name) && !Object.keys(credential.headers).some((own) => own.replaceAll('_', '-') === name)
    );
  });
  // An echo could not be found in a compressed answer.
  return { ...Object.fromEntries(kept), 'accept-encoding': 'identity', ...credential.headers };
}

/** An address within the integration is given as the sandbox knows it. Any other is left to egress, without the secret. */
function asSeenInside(address: string, integration: Place, requested: string): string {
  const absolute = URL.parse(address, requested)?.href ?? address;
  const base = baseOf(integration);
  const rest = absolute.slice(base.length);
  return absolute.startsWith(base) && /^([/?#]|$)/.test(rest) ? innerUrlOf(integration) + rest : absolute;
}

export function headersBack(given: HeaderMap, integration: Place, requested: string, spellings: string[]): HeaderMap {
  const shown = (name: string, sent: string): string => {
    const value = withoutEchoes(sent, spellings);
    if (name === 'location') return asSeenInside(value, integration, requested);
    if (name !== 'link') return value;
    return value.replace(/<([^<>]*)>/g, (_, address: string) => `<${asSeenInside(address, integration, requested)}>`);
  };
  return Object.fromEntries(
    Object.entries(given)
      .filter(([name]) => !NOT_THE_CALLERS_TO_SEE.test(name))
      .map(([name, value]) => [name, [value].flat().map((each) => shown(name, each))]),
  );
}
