import { z } from 'zod';
import { Refusal, storableText } from '#libs/foundation';
import { TOOLS_NAME } from '#libs/gateway';
import { isDatabaseUrl } from './databases/address.js';
import type { Integration } from './integration.js';

/** A shorter one would turn up in answers by chance, and be masked there. */
const SHORTEST_SECRET = 8;
const HEADER_NAME = /^[\w!#$%&'*+.^`|~-]+$/;
const NOT_FOR_SECRETS =
  /^(host|connection|keep-alive|te|trailer|transfer-encoding|upgrade|expect|range|origin|(content|accept|proxy|mcp)(-.*)?)$/i;

/** It becomes part of a host's name, and of the names of tools. */
export const IntegrationSlug = z
  .string()
  .trim()
  .toLowerCase()
  .regex(/^(?=.{1,24}$)[a-z0-9]+(-[a-z0-9]+)*$/, 'must be 1 to 24 letters or digits, with single "-" between them')
  .refine((slug) => slug !== TOOLS_NAME, `must not be "${TOOLS_NAME}", which names Workmate's own tools`);

export const Description = z.string().overwrite(storableText).trim().max(2000);

/** A trailing slash stays, as some MCP servers answer only with it. */
const WebUrl = z
  .string()
  .overwrite((typed) => (typed.includes('://') ? typed : `https://${typed}`))
  .refine((url) => /^https?:\/\/\S+$/i.test(url) && URL.canParse(url), {
    error: 'must be a web address, as in https://api.example.com/v1',
    abort: true,
  })
  .refine((url) => !/[?#]/.test(url), 'must have no "?" or "#". For a key in the query, choose the auth "query"')
  .refine(
    (url) => !URL.parse(url)?.username && !URL.parse(url)?.password,
    'must hold no user name or password. For those, choose the auth "basic"',
  )
  .overwrite((typed) => {
    const url = URL.parse(typed);
    if (url) url.hostname = url.hostname.replace(/\.$/, '');
    return url?.href.replace(/^([^/]*\/\/[^/]*)\/$/, '$1') ?? typed;
  });

/** A database's is read once its kind is known, as it may hold the login. */
export const IntegrationUrl = z
  .string()
  .trim()
  .max(2000, { abort: true })
  .transform((typed, context) => {
    if (isDatabaseUrl(typed)) return typed;
    const { data, error } = WebUrl.safeParse(typed);
    for (const { message } of error?.issues ?? []) context.addIssue({ code: 'custom', message });
    return data ?? typed;
  });

export const Secret = z
  .string()
  .trim()
  .max(8000)
  .regex(/^[\x20-\x7e]*$/, 'must be one line of ASCII characters');

export const AuthName = z
  .string()
  .trim()
  .max(200)
  .regex(/^[\x20-\x7e]*$/, 'must be one line of ASCII characters');

const invalid = (message: string): Refusal => new Refusal('invalid', 'invalid_input', message);

/** The name that goes with a kind of auth, or null where it takes none. */
export function authNameFor(auth: Integration['auth'], typed: string | null | undefined): string | null {
  const name = typed ?? '';
  switch (auth) {
    case 'bearer':
    case 'none':
      if (name) throw invalid(`authName: goes only with the auth "header", "query" or "basic"`);
      return null;
    case 'header': {
      const header = name.replace(/\s*:$/, '');
      if (!HEADER_NAME.test(header)) throw invalid('authName: must be the name of a header, as in X-Api-Key');
      if (NOT_FOR_SECRETS.test(header)) throw invalid('authName: names a header that cannot carry a secret');
      return header;
    }
    case 'query': {
      const parameter = name.replace(/^[?&]|=$/g, '');
      if (!/^[\w.~-]+$/.test(parameter)) throw invalid('authName: must be the name of a parameter, as in api_key');
      return parameter;
    }
    case 'basic':
      if (name.includes(':')) throw invalid('authName: must be the user name alone, with no ":"');
      return name || null;
  }
}

/** People paste a token with the header around it. */
export function bareSecret(auth: Integration['auth'], typed: string): string {
  if (auth === 'none') throw invalid('secret: goes with an auth other than "none"');
  const secret = auth === 'bearer' ? typed.replace(/^(authorization: *)?bearer +/i, '') : typed;
  if (secret.length < SHORTEST_SECRET) throw invalid(`secret: must have at least ${SHORTEST_SECRET} characters`);
  return secret;
}
