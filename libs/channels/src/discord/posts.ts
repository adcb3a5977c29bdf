import { createHash } from 'node:crypto';
import { MessageFlags } from 'discord.js';
import { FormData } from 'undici';
import { z } from 'zod';
import { type App, type Place, type Posting, type Target, unlessGone, unlessPassing } from '#libs/conversations';
import { shorten } from '#libs/foundation';
import type { Card } from '#libs/turn-view';
import { INVISIBLE } from '../markdown/pings.js';
import type { DiscordApi } from './api.js';
import { drawCard } from './cards.js';
import {
  CANNOT_QUOTE,
  cannotEdit,
  hasCode,
  NO_CHANNEL,
  NO_MESSAGE,
  THREAD_ARCHIVED,
  THREAD_EXISTS,
  THREAD_LOCKED,
} from './errors.js';
import { DISCORD_FORMS } from './forms.js';
import type { DiscordHistory } from './history.js';
import { firstIdAt, Snowflake } from './ids.js';
import type { DiscordMessage } from './messages.js';

/** Without it Discord pings whoever a text names, on every edit too. */
export const NO_PINGS = { allowed_mentions: { parse: [], replied_user: false } };

const NONCE_CHARACTERS = 25;
/** Discord remembers a nonce for "a few minutes". */
const NONCE_LASTS_MS = 60_000;
/** Discord's clock and ours may differ. */
const LOOK_BACK_MS = 60_000;
const THREAD_NAME_CHARACTERS = 80;

const Posted = z.object({ id: Snowflake });

function contentOf({ form, blocks }: Extract<Posting, { form: string }>): string {
  return DISCORD_FORMS.render(form, blocks).trim() || INVISIBLE;
}

function bodyOf(posting: Posting): object {
  if ('card' in posting) return drawCard(posting.card);
  if ('file' in posting) return { attachments: [{ id: 0, filename: posting.file.name }] };
  // A preview would fetch an address that an agent chose.
  return { content: contentOf(posting), flags: MessageFlags.SuppressEmbeds };
}

function isSame({ content, attachments, embeds: [embed] }: DiscordMessage, posting: Posting): boolean {
  if ('file' in posting) return attachments[0]?.size === Buffer.byteLength(posting.upload, 'base64');
  if ('form' in posting) return content === contentOf(posting);
  const [{ title, description }] = drawCard(posting.card).embeds;
  return !!embed && embed.title === title && embed.description === description;
}

/** What the bot posts, changes and looks for again. */
export class DiscordPosts {
  constructor(
    private readonly api: DiscordApi,
    private readonly app: App,
    private readonly history: DiscordHistory,
  ) {}

  async post({ chat, thread, room, replyTo }: Target, posting: Posting): Promise<string> {
    const id = thread && (await this.postInThread(chat, thread, posting));
    if (id) return id;
    const quoted = room === 'group' ? (thread ?? replyTo) : null;
    return this.send(chat, posting, quoted).catch((error: unknown) => {
      if (quoted && hasCode(error, CANNOT_QUOTE)) return this.send(chat, posting);
      throw error;
    });
  }

  async edit({ chat, thread }: Place, id: string, card: Card): Promise<void> {
    const body = { ...drawCard(card), ...NO_PINGS };
    const editIn = (channel: string): Promise<unknown> =>
      this.reopening(channel, () =>
        this.api.call(z.unknown(), (rest) => rest.patch(`/channels/${channel}/messages/${id}`, { body })),
      );
    await editIn(thread ?? chat)
      .catch((error: unknown) => {
        // A card that its thread would not take has gone to the channel.
        if (!thread || thread === chat || !hasCode(error, NO_CHANNEL, NO_MESSAGE, THREAD_ARCHIVED, THREAD_LOCKED))
          throw error;
        return editIn(chat).catch((second: unknown) => {
          throw hasCode(second, NO_MESSAGE) && !hasCode(error, NO_CHANNEL) ? error : second;
        });
      })
      .catch((error: unknown) => {
        throw hasCode(error, THREAD_ARCHIVED, THREAD_LOCKED) ? cannotEdit() : error;
      });
  }

  /** The history shows no nonce, so once that has expired a post is known by what it says. */
  async trace({ chat, thread }: Target, posting: Posting, since: Date): Promise<{ id: string } | 'safe' | 'unknown'> {
    if (Date.now() - since.getTime() < NONCE_LASTS_MS) return 'safe';
    const after = firstIdAt(new Date(since.getTime() - LOOK_BACK_MS));
    const inThread = thread && thread !== chat ? await this.history.after(thread, after).catch(unlessGone) : [];
    const messages = [...(inThread ?? []), ...(await this.history.after(chat, after))];
    const alike = messages.filter((message) => message.author.id === this.app.ids.user && isSame(message, posting));
    const found = alike.find(({ timestamp }) => timestamp >= since);
    if (found) return { id: found.id };
    // An earlier one may be another answer in the same words, and an empty history one that the bot may not read.
    const isReadable = messages.length > 0 || (await this.history.newest(chat, 1)).length > 0;
    return alike.length === 0 && isReadable ? 'safe' : 'unknown';
  }

  /** Undefined where the channel has to do. A private thread is its own chat, so nothing ever leaves one. */
  private async postInThread(chat: string, thread: string, posting: Posting): Promise<string | undefined> {
    const send = (): Promise<string> => this.reopening(thread, () => this.send(thread, posting));
    try {
      return await send();
    } catch (error) {
      if (thread === chat) throw error;
      if (hasCode(error, THREAD_LOCKED, THREAD_ARCHIVED)) return undefined;
      if (!hasCode(error, NO_CHANNEL)) throw error;
    }
    if (!(await this.startThread(chat, thread))) return undefined;
    // A thread that was deleted cannot be started again.
    return send().catch((error: unknown) => (hasCode(error, NO_CHANNEL) ? undefined : Promise.reject(error as Error)));
  }

  private async startThread(chat: string, root: string): Promise<boolean> {
    const first = await this.history.message(chat, root).catch(() => undefined);
    const words = first?.content.replace(/<(@[!&]?|#|a?:\w+:)\d+>/g, '').replace(/\s+/g, ' ');
    const name = shorten(words?.trim() || this.app.name, THREAD_NAME_CHARACTERS);
    const started = await this.api
      .call(z.unknown(), (rest) => rest.post(`/channels/${chat}/messages/${root}/threads`, { body: { name } }))
      .then(
        () => true,
        (error: unknown) => hasCode(error, THREAD_EXISTS) || unlessPassing(error),
      );
    return started ?? false;
  }

  private async reopening<Value>(thread: string, call: () => Promise<Value>): Promise<Value> {
    try {
      return await call();
    } catch (error) {
      if (!hasCode(error, THREAD_ARCHIVED)) throw error;
      await this.api
        .call(z.unknown(), (rest) => rest.patch(`/channels/${thread}`, { body: { archived: false } }))
        .catch((refusal: unknown) => {
          unlessGone(refusal);
          throw error;
        });
      return call();
    }
  }

  private async send(channel: string, posting: Posting, quoted?: string | null): Promise<string> {
    const payload = {
      ...bodyOf(posting),
      ...NO_PINGS,
      nonce: createHash('sha256').update(posting.key).digest('base64url').slice(0, NONCE_CHARACTERS),
      enforce_nonce: true,
      ...(quoted && { message_reference: { message_id: quoted, fail_if_not_exists: false } }),
    };
    const request = 'file' in posting ? { body: withFile(payload, posting), passThroughBody: true } : { body: payload };
    return (await this.api.call(Posted, (rest) => rest.post(`/channels/${channel}/messages`, request))).id;
  }
}

/** The SDK would build Node's own FormData, which the guarded fetch does not take for one. */
function withFile(payload: object, { file, upload }: Extract<Posting, { upload: string }>): FormData {
  const form = new FormData();
  form.set('payload_json', JSON.stringify(payload));
  form.set('files[0]', new Blob([Buffer.from(upload, 'base64')]), file.name);
  return form;
}
