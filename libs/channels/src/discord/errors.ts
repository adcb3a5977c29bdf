import { DiscordAPIError, RateLimitError } from 'discord.js';
import { CANNOT_EDIT, PlatformError, type Trouble } from '#libs/conversations';
import { rateLimited, unanswered } from '../wire.js';

export const TOO_MANY_EDITS = 30046;

/** The codes of errors that a caller gets round. */
export const NO_CHANNEL = 'no_such_room';
export const NO_MESSAGE = 'discord:10008';
export const THREAD_ARCHIVED = 'discord:50083';
export const CANNOT_QUOTE = 'discord:160002';
export const THREAD_EXISTS = 'discord:160004';
export const THREAD_LOCKED = 'discord:160005';

const KNOWN_ERRORS: [errors: number[], trouble: Trouble, code: string, message: string][] = [
  [[10003], 'room', NO_CHANNEL, 'The channel has been deleted.'],
  [[50001], 'room', 'not_in_room', "The bot is not in this channel. Add it in the channel's permissions."],
  [[50013], 'room', 'not_allowed_in_room', "The bot lacks a permission there. See the channel's permissions."],
  [[50007, 50278], 'room', 'not_allowed_in_room', 'The person takes no direct messages from the bot.'],
  [[200000, 200001], 'policy', 'content_refused', "The server's AutoMod has blocked it."],
  [[20016, 20028], 'limited', 'rate_limited', 'Discord is limiting how often this app may post there.'],
];

/** Close codes after which connecting again is of no use until something is changed. */
const FATAL_CLOSES = [4010, 4011, 4012, 4013];

export function badToken(): PlatformError {
  return new PlatformError(
    'credentials',
    'invalid_credentials',
    'Discord does not accept the token. Under Bot in the developer portal click Reset Token, and save the new one here.',
  );
}

export function cannotEdit(): PlatformError {
  return new PlatformError('rejected', CANNOT_EDIT, 'Discord no longer lets this message be changed.');
}

export function hasCode(error: unknown, ...codes: string[]): boolean {
  return error instanceof PlatformError && codes.includes(error.code);
}

/** Its `code` is `discord:NUMBER` where Discord's own error has no meaning of its own here. */
export function discordError(error: unknown): PlatformError {
  if (error instanceof PlatformError) return error;
  if (error instanceof RateLimitError)
    return rateLimited('Discord', Math.max(error.retryAfter, error.timeToReset) / 1000);
  if (!(error instanceof DiscordAPIError)) return unanswered('Discord', error);
  if (error.status === 401) return badToken();
  if (error.code === TOO_MANY_EDITS) return cannotEdit();
  const said = typeof error.code === 'number' && error.code > 0 ? error.code : `http_${error.status}`;
  const known = KNOWN_ERRORS.find(([errors]) => errors.some((code) => code === said));
  return known
    ? new PlatformError(known[1], known[2], `${known[3]} (${said})`)
    : new PlatformError('rejected', `discord:${said}`, `Discord refused it (${said}).`);
}

export function closeError(code: number | undefined): PlatformError {
  if (code === 4004) return badToken();
  if (code === 4014)
    return new PlatformError(
      'credentials',
      'missing_intent',
      'The Message Content intent is off. Switch it on under Bot in the developer portal, and save the token here again.',
    );
  return code && FATAL_CLOSES.includes(code)
    ? new PlatformError('credentials', `discord:close_${code}`, `Discord refuses the bot's connection (${code}).`)
    : unanswered('Discord', undefined);
}
