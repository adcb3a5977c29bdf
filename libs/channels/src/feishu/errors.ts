import { CANNOT_EDIT, PlatformError, type Trouble } from '#libs/conversations';
import { rateLimited } from '../wire.js';

export const INVALID_TOKEN = 'token_refused';
export const NOTHING_TO_REPLY_TO = 'reply_target_gone';
/** To a reply it means that there can be no thread, and to an edit that the message is out of edits. */
export const NO_THREAD_OR_EDIT = 'feishu:230072';

/** The general one, and those of messages, sheets, Bases, files and permissions. */
const RATE_LIMITS = [99991400, 230020, 90217, 1254290, 1061045, 1063006];

const KNOWN_ERRORS: [codes: number[], trouble: Trouble, code: string, message: string][] = [
  [[1, 230049, 200810, 1000040343], 'unclear', 'platform_unreachable', 'Feishu is busy.'],
  [
    [99991661, 99991663, 99991664, 99991665],
    'credentials',
    INVALID_TOKEN,
    'Feishu refuses the token that it gave the app.',
  ],
  [
    [403, 514, 10003, 10012, 10013, 10014, 10015],
    'credentials',
    'invalid_credentials',
    'Feishu does not accept the App ID and App Secret. Copy both again from Credentials & Basic Info, and see that the app is enabled.',
  ],
  [[230006, 11205], 'credentials', 'no_bot', 'The app has no bot. Add the Bot feature, and publish a version.'],
  [
    [99991403],
    'credentials',
    'quota_spent',
    "The company's monthly quota of Feishu API calls is spent. Feishu's admin console shows it.",
  ],
  [[99991401], 'credentials', 'address_not_allowed', "The app's IP allowlist does not hold Workmate's address."],
  [[230011, 230019, 230071, 230110], 'rejected', NOTHING_TO_REPLY_TO, 'The message or thread is gone.'],
  [[230031, 230075, 200750], 'rejected', CANNOT_EDIT, 'The message is too old to be changed.'],
  [
    [230028, 230022],
    'policy',
    'content_policy',
    "The company's content policy refused it. Phone numbers and e-mail addresses can cause that.",
  ],
  [[230002], 'room', 'not_in_room', "The bot is not in this group. Add it under the group's settings."],
  [[232009], 'room', 'room_closed', 'The group has been dissolved.'],
  [
    [230013],
    'room',
    'person_out_of_range',
    "The person is outside the app's availability. Widen that, and publish a version.",
  ],
  [[230018, 230035], 'room', 'not_allowed_in_room', 'The bot is not allowed to post there.'],
  [[234006, 234037], 'rejected', 'file_too_large', 'The file is larger than Feishu takes.'],
];

export function missingScope(scope: string, purpose?: string): PlatformError {
  return new PlatformError(
    'scope',
    `missing_scope:${scope}`,
    `The app lacks the scope ${scope}${purpose ? `, which it needs to ${purpose}` : ''}. Add it under Permissions & Scopes, and publish a version.`,
  );
}

/** Feishu's own words can quote what was sent, so only a scope's name is taken from them. */
export function feishuError(code: number, said: string, resetSeconds: number): PlatformError {
  if (RATE_LIMITS.includes(code)) return rateLimited('Feishu', resetSeconds);
  if (code === 99991672 || code === 230027)
    return missingScope(
      /\b(?:im|contact|docx?|docs|wiki|drive|space|sheets|bitable|base):[\w.:]*\w/.exec(said)?.[0] ??
        'that this call needs',
    );
  const known = KNOWN_ERRORS.find(([codes]) => codes.includes(code));
  return known
    ? new PlatformError(known[1], known[2], `${known[3]} (${code})`)
    : new PlatformError('rejected', `feishu:${code}`, `Feishu refused it (${code}).`);
}
