import { isDeepStrictEqual } from 'node:util';
import { Refusal, shorten } from '#libs/foundation';
import { isDatabaseUrl, readConnectionString } from './databases/address.js';
import { authNameFor } from './fields.js';
import type { Integration, Policy, RemoteTool } from './integration.js';

export interface IntegrationChanges extends Partial<
  Pick<Integration, 'description' | 'url' | 'auth' | 'authName' | 'policy'>
> {
  secret?: string;
  /** By the tools' names. Null goes back to the integration's policy. */
  toolPolicies?: Record<string, Policy | null>;
  bots?: string[];
}

/** With the login taken out of a database's address. */
export function forKind(kind: Integration['kind'], changes: IntegrationChanges): IntegrationChanges {
  const invalid = (message: string): Refusal => new Refusal('invalid', 'invalid_input', message);
  if (kind !== 'database') {
    if (isDatabaseUrl(changes.url ?? '')) throw invalid('url: is that of a database, which needs the kind "database"');
    return changes;
  }
  if (changes.auth && changes.auth !== 'basic')
    throw invalid('auth: a database takes "basic", a user name and a password');
  if (changes.url === undefined) return changes;
  const { url, user, password } = readConnectionString(changes.url);
  const [authName, secret] = [changes.authName || user, changes.secret ?? password];
  return { ...changes, url, ...(authName && { authName }), ...(secret !== undefined && { secret }) };
}

/** A database's query says how the password is protected. */
function serverOf(url: string): string {
  const { protocol, host, search } = new URL(url);
  return protocol + host + search;
}

/** The integration with all changes but those of its secret and its tools. */
export function changed(before: Integration, changes: IntegrationChanges): Integration {
  const { description = before.description, url = before.url, auth = before.auth, policy = before.policy } = changes;
  const { authName: typed = auth === before.auth ? before.authName : null } = changes;
  const authName = authNameFor(auth, typed);
  if (before.kind === 'database' && !authName)
    throw new Refusal('invalid', 'invalid_input', "authName: must be the database's user name");
  const keepsSecret = auth !== 'none' && changes.secret === undefined;
  if (keepsSecret && !before.sealedSecret)
    throw new Refusal('invalid', 'secret_required', 'secret: must be given, unless auth is "none".');
  // Otherwise anyone who may edit an integration could have its secret sent to a server, or a place, that shows it.
  if (keepsSecret && (serverOf(url) !== serverOf(before.url) || auth !== before.auth || authName !== before.authName))
    throw new Refusal(
      'invalid',
      'secret_required',
      'secret: give it again when the address moves to another server, or the secret is sent in another way.',
    );
  return {
    ...before,
    description,
    url,
    auth,
    authName,
    policy,
    sealedSecret: keepsSecret ? before.sealedSecret : null,
  };
}

/** A tool keeps its policy when its server is asked again. */
export function withPolicies(
  tools: Omit<RemoteTool, 'policy'>[],
  before: RemoteTool[],
  policies: IntegrationChanges['toolPolicies'] = {},
): RemoteTool[] {
  const given = new Map(Object.entries(policies));
  const unknown = [...given.keys()].find((name) => !tools.some((tool) => tool.name === name));
  if (unknown !== undefined)
    throw new Refusal('invalid', 'tool_unknown', `toolPolicies: there is no tool "${shorten(unknown, 128)}".`);
  const all = new Map([...before.map(({ name, policy }) => [name, policy] as const), ...given]);
  return tools.map((tool) => ({ ...tool, policy: all.get(tool.name) ?? null }));
}

/** For the trail: the new value of what decides where the secret goes and what may be done, and that the rest changed. */
export function differences(before: Integration, after: Integration): Record<string, string | boolean> {
  const differs = (field: keyof Integration): boolean => !isDeepStrictEqual(before[field], after[field]);
  const policyOf = (name: string): Policy | null => before.tools.find((tool) => tool.name === name)?.policy ?? null;
  const toolPolicies = after.tools
    .filter(({ name, policy }) => policy !== policyOf(name))
    .map(({ name, policy }) => `${name}=${policy ?? 'default'}`)
    .join(' ');
  const [was, is] = [before, after].map(({ tools }) =>
    JSON.stringify(tools.map((tool) => ({ ...tool, policy: null }))),
  );
  return {
    ...(differs('url') && { url: after.url }),
    ...((differs('auth') || differs('authName')) && { auth: after.auth }),
    ...(differs('policy') && { policy: after.policy }),
    ...(toolPolicies && { toolPolicies }),
    ...(differs('sealedSecret') && { secret: true }),
    ...(differs('description') && { description: true }),
    ...(was !== is && { tools: true }),
  };
}
