import lark from '@larksuiteoapi/node-sdk';
import { z } from 'zod';
import type { App, ChatEvent, WebhookRequest } from '#libs/conversations';
import { isSameSecret, parseJson, sha256 } from '#libs/foundation';
import type { FeishuCredentials } from '../credentials.js';
import { FEISHU_EVENTS } from '../scopes.js';
import { forged, isWithin, malformed, PlatformId } from '../wire.js';
import { Triggered } from './clicks.js';
import { chatMessageOf, Milliseconds, personKey, Received } from './messages.js';
import { Reaction, thumbEventOf } from './thumbs.js';

/** Feishu's last redelivery comes after seven hours, and may bear the first one's timestamp. */
const STALE_AFTER_MS = 8 * 3600_000;

const Sealed = z.object({ encrypt: z.string().optional() });
const Envelope = z.object({
  type: z.string().optional(),
  challenge: z.string().optional(),
  token: z.string().optional(),
  header: z.looseObject({ token: z.string().optional(), app_id: z.string().optional() }).optional(),
  event: z.looseObject({}).optional(),
});

const Header = z.object({
  event_type: z.enum(FEISHU_EVENTS).optional().catch(undefined),
  tenant_key: z.string().optional().catch(undefined),
  create_time: Milliseconds.optional().catch(undefined),
});
const InChat = z.object({ chat_id: PlatformId });
const Recalled = InChat.extend({ message_id: PlatformId });
const Departed = z.object({ object: z.object({ open_id: PlatformId.optional(), union_id: PlatformId.optional() }) });

/** An event's header and body in one object, as the SDK hands them to a handler. */
export type MergedEvent = object;

/** The SDK checks neither the token nor the timestamp, and hashes the body only after writing it anew. */
export function verifiedEvent(
  { headers, body }: WebhookRequest,
  { appId, encryptKey, verificationToken }: FeishuCredentials,
): { challenge: string } | { merged: MergedEvent } {
  const outer = parseJson(body.toString());
  if (typeof outer !== 'object' || outer === null) throw malformed('The body is not a Feishu event.');
  const sealed = Sealed.safeParse(outer).data?.encrypt;
  if (!encryptKey && sealed) throw forged('The event is encrypted, and this channel has no Encrypt Key.');

  const [timestamp, nonce, signature] = ['request-timestamp', 'request-nonce', 'signature'].map(
    (name) => headers[`x-lark-${name}`],
  );
  const expected = sha256(Buffer.concat([Buffer.from([timestamp, nonce, encryptKey].join('')), body]));
  const isSigned = isSameSecret(String(signature), expected);
  const envelope = Envelope.safeParse(encryptKey && sealed ? decrypted(sealed, encryptKey) : outer).data;
  // Feishu encrypts its test of the address, but does not sign it.
  const challenge =
    envelope?.type === 'url_verification' && (!encryptKey || sealed || isSigned) ? envelope.challenge : undefined;
  if (encryptKey && !isSigned && challenge === undefined)
    throw forged("The signature does not match this channel's Encrypt Key.");
  if (timestamp !== undefined && !isWithin(STALE_AFTER_MS, Number(timestamp) * 1000))
    throw forged('The timestamp is more than eight hours off.');

  if (!envelope) throw malformed('The body is not a Feishu event.');
  const { header, event, token = header?.token ?? '' } = envelope;
  if (verificationToken && !isSameSecret(token, verificationToken))
    throw forged("The token is not this channel's Verification Token.");
  if (header && header.app_id !== appId) throw forged('The event is for another app.');
  return challenge === undefined ? { merged: { ...header, ...event } } : { challenge };
}

function decrypted(sealed: string, encryptKey: string): unknown {
  try {
    return parseJson(new lark.AESCipher(encryptKey).decrypt(sealed));
  } catch {
    return undefined;
  }
}

/** `company` is the key of the company that the app belongs to. There is no `event` for what Workmate has no use for. */
export function feishuEventOf(
  merged: MergedEvent,
  app: App,
): { event: ChatEvent | undefined; company: string | undefined } {
  const header = Header.parse(merged);
  const read = <Fields>(schema: z.ZodType<Fields>): Fields => {
    const fields = schema.safeParse(merged).data;
    if (!fields) throw malformed(`The event ${header.event_type} could not be read.`);
    return fields;
  };
  const events: Record<(typeof FEISHU_EVENTS)[number], () => ChatEvent | undefined> = {
    'im.message.receive_v1': () => {
      const received = read(Received);
      const message = chatMessageOf(received.item, received, app);
      return message && { type: 'message', message };
    },
    'im.message.recalled_v1': () => {
      const { chat_id, message_id } = read(Recalled);
      return { type: 'recall', chat: chat_id, id: message_id };
    },
    'im.chat.member.bot.added_v1': () => ({ type: 'joined', chat: read(InChat).chat_id }),
    'contact.user.deleted_v3': () => {
      const keys = Object.values(read(Departed).object).map(personKey);
      return { type: 'departure', keys, at: new Date(header.create_time ?? Date.now()) };
    },
    'im.message.reaction.created_v1': () => thumbEventOf(read(Reaction), false),
    'im.message.reaction.deleted_v1': () => thumbEventOf(read(Reaction), true),
    'card.action.trigger': () => ({ type: 'click', click: read(Triggered) }),
  };
  return { event: header.event_type && events[header.event_type](), company: header.tenant_key };
}
