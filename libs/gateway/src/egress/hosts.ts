import { isIP } from 'node:net';
import { z } from 'zod';
import { shorten } from '#libs/foundation';

export const MAX_HOSTS = 500;
const MAX_TYPED = 100_000;
const USUAL_PORTS = [80, 443];
const NAME = /^(?=.{1,253}$)[a-z0-9_-]{1,63}(\.[a-z0-9_-]{1,63})*$/;

/** Where a connection is to go. `host` is in lower case and punycode, with no trailing dot, and IPv6 is in brackets. */
export interface Destination {
  host: string;
  port: number;
}

export const isAddress = (host: string): boolean => host.startsWith('[') || isIP(host) !== 0;

/**
 * Reads `host` or `host:port`. The URL parser gives every spelling of a host one form, `0x7f.1` included, so what is
 * compared, shown to people and connected to is the same.
 */
function readAuthority(authority: string): { host: string; port: number | undefined } | undefined {
  const [, written, digits] = /^(\[[\da-f:.]+\]|[^\s:/\\?#@%[\]]+)(?::(\d{1,5}))?$/i.exec(authority) ?? [];
  const host = written && URL.parse(`http://${written}`)?.hostname.replace(/\.$/, '');
  const port = digits === undefined ? undefined : Number(digits);
  if (!host || !(isAddress(host) || NAME.test(host)) || port === 0 || (port ?? 0) > 65_535) return undefined;
  return { host, port };
}

export function readDestination(authority: string, defaultPort?: number): Destination | undefined {
  const { host, port = defaultPort } = readAuthority(authority) ?? {};
  return host && port ? { host, port } : undefined;
}

/** The entry of a list that covers this destination. */
export function entryFor({ host, port }: Destination): string {
  return USUAL_PORTS.includes(port) ? host : `${host}:${port}`;
}

/** An entry without a port covers 80 and 443. `*.example.com` covers every name below `example.com`, but not that one. */
export function isCovered(destination: Destination, entries: readonly string[]): boolean {
  const forms = [entryFor(destination), `${destination.host}:${destination.port}`];
  return entries.some((entry) =>
    forms.some((form) => (entry.startsWith('*.') ? form.endsWith(entry.slice(1)) : form === entry)),
  );
}

function readEntry(typed: string): { entry: string } | { problem: string } {
  const [, scheme, rest = ''] = /^(?:([a-z][a-z\d+.-]*):\/\/)?([^/?#]*)/i.exec(typed) ?? [];
  if (scheme && !/^(git\+)?(http|ws)s?$/i.test(scheme))
    return { problem: `is not a web address. Write its host and port alone, as in db.example.com:5432` };
  const authority = rest.replace(/^.*@/, '');
  const wildcard = /^\*?\./.test(authority) ? '*.' : '';
  const read = readAuthority(isIP(authority) === 6 ? `[${authority}]` : authority.replace(/^\*?\./, ''));
  if (authority === '*' || (wildcard && read && !read.host.includes('.')))
    return { problem: 'covers too much. Name a domain, as in *.example.com' };
  if (read && isAddress(read.host) && !scheme && /\/\d+$/.test(typed))
    return { problem: 'is a range of addresses. Name each one' };
  if (!read || (wildcard && isAddress(read.host)))
    return { problem: 'is not a host. Write it as example.com, *.example.com or example.com:8443' };
  return { entry: wildcard + read.host + (read.port ? `:${read.port}` : '') };
}

/** Hosts as people type or paste them, in a list or in one text. It comes out sorted, with each entry once. */
export const HostList = z
  .union([z.array(z.string().max(MAX_TYPED)).max(MAX_HOSTS), z.string().max(MAX_TYPED)], {
    error: `must be a list of at most ${MAX_HOSTS} hosts, or a text of at most ${MAX_TYPED} characters`,
  })
  .transform((given, context) => {
    const words = [given]
      .flat()
      .join(' ')
      .normalize('NFKC')
      .replace(/\p{Cf}/gu, '')
      .match(/[^\s,;、"'`“”‘’<>]+/g);
    const entries = new Set<string>();
    for (const word of words ?? []) {
      const read = readEntry(word);
      if ('problem' in read) {
        context.addIssue(`"${shorten(word.replace(/[^/]*@/, ''), 80)}" ${read.problem}`);
        return z.NEVER;
      }
      if (entries.add(read.entry).size > MAX_HOSTS) {
        context.addIssue(`can have at most ${MAX_HOSTS} hosts`);
        return z.NEVER;
      }
    }
    return [...entries].sort();
  });
