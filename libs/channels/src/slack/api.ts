import { LogLevel, webApi } from '@slack/bolt';
import type { RequestInit } from 'undici';
import type { z } from 'zod';
import { CANNOT_EDIT, PlatformError, type Trouble } from '#libs/conversations';
import type { Outbound } from '#libs/foundation';
import type { SlackCredentials } from '../credentials.js';
import { CALL_TIMEOUT_MS, rateLimited, SILENT_LOGGER, unanswered } from '../wire.js';

export const SLACK_API = 'https://slack.com/api';

export const SLACK_LOGGER: webApi.Logger = {
  ...SILENT_LOGGER,
  setLevel: SILENT_LOGGER.info,
  setName: SILENT_LOGGER.info,
  getLevel: () => LogLevel.ERROR,
};

const REINSTALL = 'Install the app again, and save its new token here.';

const KNOWN_ERRORS: [errors: string[], trouble: Trouble, code: string, message: string][] = [
  [
    ['internal_error', 'fatal_error', 'service_unavailable', 'request_timeout'],
    'unclear',
    'platform_unreachable',
    'Slack had a fault of its own.',
  ],
  [
    ['invalid_auth', 'not_authed', 'not_allowed_token_type'],
    'credentials',
    'invalid_credentials',
    "Slack does not accept the token. Copy it again from the app's settings.",
  ],
  [['token_revoked', 'token_expired'], 'credentials', 'token_revoked', `The token has been revoked. ${REINSTALL}`],
  [['account_inactive'], 'credentials', 'token_revoked', `The app has been removed from the workspace. ${REINSTALL}`],
  [
    ['not_in_channel', 'channel_not_found'],
    'room',
    'not_in_room',
    'The bot is not in this channel. Invite it with /invite.',
  ],
  [['edit_window_closed', 'cant_update_message'], 'rejected', CANNOT_EDIT, 'The message can no longer be changed.'],
  [['is_archived'], 'room', 'room_closed', 'The channel has been archived.'],
  [
    ['restricted_action', 'restricted_action_read_only_channel', 'messages_tab_disabled'],
    'room',
    'not_allowed_in_room',
    'The bot is not allowed to post there.',
  ],
];

export function missingScope(scope: string, purpose?: string): PlatformError {
  return new PlatformError(
    'scope',
    `missing_scope:${scope}`,
    `The app lacks the scope ${scope}${purpose ? `, which it needs to ${purpose}` : ''}. Add it under OAuth & Permissions, and install the app again.`,
  );
}

/** Its `code` is `slack:ERROR` where Slack's own error has no meaning of its own here. */
export function slackError(error: unknown): PlatformError {
  if (error instanceof PlatformError) return error;
  if (error instanceof webApi.WebAPIRateLimitedError) return rateLimited('Slack', error.retryAfter);
  if (error instanceof webApi.WebAPIHTTPError && error.statusCode >= 400 && error.statusCode < 500)
    return new PlatformError(
      'rejected',
      `slack:http_${error.statusCode}`,
      `Slack answered with the status ${error.statusCode}.`,
    );
  if (!(error instanceof webApi.WebAPIPlatformError))
    return unanswered('Slack', error instanceof webApi.WebAPIRequestError ? error.original : error);

  const said = /^\w{1,80}$/.test(error.data.error) ? error.data.error : undefined;
  if (!said) return unanswered('Slack', undefined);
  if (said === 'ratelimited' || said === 'rate_limited')
    return rateLimited('Slack', error.data.response_metadata?.retryAfter ?? 0);
  if (said === 'missing_scope')
    return missingScope('needed' in error.data ? String(error.data.needed) : 'that this call needs');
  const known = KNOWN_ERRORS.find(([errors]) => errors.includes(said));
  return known
    ? new PlatformError(known[1], known[2], `${known[3]} (${said})`)
    : new PlatformError('rejected', `slack:${said}`, `Slack refused it (${said}).`);
}

/** New for each client, as the SDK writes its token into them. Left to itself it would repeat posts for half an hour. */
export function clientOptions(
  { apiUrl = SLACK_API }: SlackCredentials,
  outbound: Outbound,
  isStillWanted?: () => boolean,
): webApi.WebClientOptions {
  return {
    slackApiUrl: `${apiUrl}/`,
    fetch: (url, init) => outbound.fetch(url, init as RequestInit, isStillWanted),
    timeout: CALL_TIMEOUT_MS,
    retryConfig: { retries: 0 },
    rejectRateLimitedCalls: true,
  };
}

/** Slack's Web API under one token. */
export class SlackApi {
  private readonly client: webApi.WebClient;

  constructor(token: string, credentials: SlackCredentials, outbound: Outbound, isStillWanted?: () => boolean) {
    this.client = new webApi.WebClient(token, {
      ...clientOptions(credentials, outbound, isStillWanted),
      logger: SLACK_LOGGER,
    });
  }

  async call<Answer>(schema: z.ZodType<Answer>, call: (client: webApi.WebClient) => Promise<unknown>): Promise<Answer> {
    try {
      return schema.parse(await call(this.client));
    } catch (error) {
      throw slackError(error);
    }
  }
}
