import type { Act } from '#libs/audit';
import { shorten } from '#libs/foundation';

/** Every other route that changes something is recorded as `settings_changed`, so a new one cannot be forgotten. */
const NOT_RECORDED_HERE = new Set([
  // Talk, which has its own log.
  'POST /bots/{bot}/messages',
  'POST /bots/{bot}/messages/expected',
  'POST /bots/{bot}/messages/with-files',
  'POST /groups/{id}/messages',
  'POST /hooks/{id}/calls',
  'POST /goals/{id}/answer',
  'POST /turns/{id}/stop',
  'PUT /turns/{id}/feedback',
  'POST /turns/{id}/replays',
  'POST /bots/{bot}/check-runs',
  // These record an action of their own, in their own transaction.
  'POST /members',
  'POST /members/import',
  'PATCH /members/{id}',
  'DELETE /members/{id}',
  'POST /me/chat-identities',
  'PUT /company/single-sign-on',
  'DELETE /company/single-sign-on',
  'POST /approvals/{id}',
  'POST /company/export',
  'POST /connectors/pairings',
  'PATCH /bots/{bot}/egress',
  'POST /integrations',
  'PATCH /integrations/{integration}',
  'DELETE /integrations/{integration}',
  // The trail goes with the tenant.
  'POST /operator/tenants/{id}/deletion',
]);

/** The fields whose text is a code. Any other text may be a secret or someone's words, and the trail is never erased. */
const CODES = new Set(
  'slug model utilityModel runtime tier workspace platform transport api baseUrl apiUrl timeZone scope plan currency monthly perTurn perMember amount template sandboxImage'.split(
    ' ',
  ),
);
const FROM_ANSWER = ['id', 'channelId', 'revision', 'commit'];
const MOST_FIELDS = 40;
const LONGEST_VALUE = 200;

type Data = NonNullable<Act['data']>;

export interface Exchange {
  /** As in `PATCH /bots/{bot}`. */
  route: string;
  params: Record<string, unknown>;
  body: unknown;
  answer: unknown;
}

/** `pattern` is Express's. */
export function routeName(method: string, pattern: string): string {
  return `${method} ${pattern.replace(/^\/api\/v1/, '').replace(/[:*](\w+)/g, '{$1}')}`;
}

export function isRecorded(route: string): boolean {
  return !/^(GET|HEAD) /.test(route) && !NOT_RECORDED_HERE.has(route);
}

/** One route is asked again and again while someone scans a code, and changes something only at the end. */
export function hasChanged({ route, channelId }: Data): boolean {
  return route !== 'POST /bots/{bot}/feishu-registrations/finish' || channelId !== undefined;
}

const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && Object.getPrototypeOf(value) === Object.prototype;

/** Two levels deep, and only under names that a schema could have. */
function fieldsOf(value: unknown, above = ''): [string, unknown][] {
  if (!isObject(value)) return [];
  return Object.entries(value)
    .filter(([name]) => /^[a-z][a-zA-Z]{0,39}$/.test(name))
    .flatMap(([name, item]): [string, unknown][] =>
      !above && isObject(item) ? fieldsOf(item, `${name}.`) : [[above + name, item]],
    );
}

function keptValue(field: string, value: unknown): Data[string] | undefined {
  if (typeof value === 'number' || typeof value === 'boolean') return value;
  if (value === null) return 'null';
  if (typeof value === 'string') return CODES.has(field) ? shorten(value.trim(), LONGEST_VALUE) : undefined;
  return undefined;
}

/** What the trail keeps of a request: its route, what it was about, the names of its fields, and their harmless values. */
export function dataOf({ route, params, body, answer }: Exchange): Data {
  const data: Data = { route };
  for (const name of FROM_ANSWER) {
    const value: unknown = typeof answer === 'object' && answer !== null ? Reflect.get(answer, name) : undefined;
    if (typeof value === 'string' || typeof value === 'number') data[name] = value;
  }
  // A file's path comes as a list, and is left out: the commit has it.
  for (const [name, value] of Object.entries(params))
    if (typeof value === 'string') data[name] = shorten(value.trim().toLowerCase(), LONGEST_VALUE);
  const fields = fieldsOf(body).slice(0, MOST_FIELDS);
  if (fields.length > 0) data.fields = fields.map(([name]) => name).join(', ');
  for (const [name, value] of fields) {
    const kept = keptValue(name, value);
    if (kept !== undefined) data[`to.${name}`] = kept;
  }
  return data;
}
