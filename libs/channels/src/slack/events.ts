import { isValidSlackRequest } from '@slack/bolt';
import { z } from 'zod';
import type { App, Chat, ChatEvent, WebhookRequest } from '#libs/conversations';
import { parseJson } from '#libs/foundation';
import { forged, isWithin, malformed, PlatformId } from '../wire.js';
import { chatMessageOf, SlackMessage, timeOf, Timestamp } from './messages.js';
import { slackThumbOf } from './thumbs.js';

const STALE_AFTER_MS = 5 * 60_000;

const Envelope = z.object({
  type: z.string(),
  challenge: z.string().optional(),
  event_time: z.number().max(1e10).optional(),
  event: z.looseObject({ type: z.string() }).optional(),
});
const InChannel = z.object({
  channel: PlatformId,
  channel_type: z.string().optional(),
  subtype: z.string().optional(),
});
const Changed = z.object({ message: SlackMessage });
const Deleted = z.object({ deleted_ts: Timestamp });
const Joined = z.object({ user: z.string(), channel: PlatformId });
const Deactivated = z.object({ user: z.object({ id: PlatformId, deleted: z.literal(true) }) });

/** `payload` is what a socket's envelope would hold. */
export function verifiedPayload(
  { headers, body }: WebhookRequest,
  signingSecret: string,
): { challenge: string | undefined } | { payload: unknown } {
  const [timestamp, signature] = [Number(headers['x-slack-request-timestamp']), String(headers['x-slack-signature'])];
  const text = body.toString();
  // Bolt refuses only old timestamps, and not those in the future.
  if (!isWithin(STALE_AFTER_MS, timestamp * 1000))
    throw forged('The timestamp is missing, or more than five minutes off.');
  const signed = { 'x-slack-request-timestamp': timestamp, 'x-slack-signature': signature };
  if (!isValidSlackRequest({ signingSecret, body: text, headers: signed }))
    throw forged("The signature does not match this channel's signing secret.");

  // Clicks come as forms. So do slash commands, which have no payload.
  if (headers['content-type']?.startsWith('application/x-www-form-urlencoded'))
    return { payload: parseJson(new URLSearchParams(text).get('payload') ?? '') };
  const payload = parseJson(text);
  const { type, challenge } = Envelope.safeParse(payload).data ?? {};
  if (!type) throw malformed('The body is not a Slack event.');
  return type === 'url_verification' ? { challenge } : { payload };
}

/** Undefined for what Workmate has no use for. */
export function slackEventOf(payload: unknown, app: App): ChatEvent | undefined {
  const { event, event_time } = Envelope.safeParse(payload).data ?? {};
  switch (event?.type) {
    case 'message':
    case 'app_mention':
      return messageEventOf(event, app);
    case 'member_joined_channel': {
      const joined = Joined.safeParse(event).data;
      return joined && joined.user === app.ids.user ? { type: 'joined', chat: joined.channel } : undefined;
    }
    case 'reaction_added':
    case 'reaction_removed': {
      const thumb = slackThumbOf(event, app);
      return thumb && { type: 'thumb', thumb };
    }
    case 'user_change': {
      const user = Deactivated.safeParse(event).data?.user;
      return (
        user && {
          type: 'departure',
          keys: [`slack:${user.id}`],
          at: new Date(event_time ? event_time * 1000 : Date.now()),
        }
      );
    }
    case 'app_uninstalled':
    case 'tokens_revoked':
      return { type: 'revocation' };
    default:
      return undefined;
  }
}

/** A message as it stands now, whether it comes live or from history. */
export function currentEventOf(message: SlackMessage, chat: Chat, app: App): ChatEvent | undefined {
  // What is left of a deleted message that had replies.
  if (message.subtype === 'tombstone') return { type: 'recall', chat: chat.chat, id: message.ts };
  const read = chatMessageOf(message, chat, app);
  if (!read) return undefined;
  return message.edited
    ? { type: 'edit', message: read, at: timeOf(message.edited.ts) }
    : { type: 'message', message: read };
}

function messageEventOf(event: object, app: App): ChatEvent | undefined {
  const place = InChannel.safeParse(event).data;
  if (!place) throw malformed('A message event needs a channel.');
  const chat: Chat = { chat: place.channel, room: place.channel_type === 'im' ? 'direct' : 'group' };
  if (place.subtype === 'message_deleted') {
    const id = Deleted.safeParse(event).data?.deleted_ts;
    return id ? { type: 'recall', chat: chat.chat, id } : undefined;
  }
  if (place.subtype === 'message_changed') {
    const changed = Changed.safeParse(event).data?.message;
    const current = changed && currentEventOf(changed, chat, app);
    // Without an edit, only a link's preview or a count of replies has changed.
    return current?.type === 'message' ? undefined : current;
  }
  const message = SlackMessage.safeParse(event).data;
  if (!message) throw malformed('The message event could not be read.');
  return currentEventOf(message, chat, app);
}
