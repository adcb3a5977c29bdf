import type { Readable } from 'node:stream';
import { toString } from 'mdast-util-to-string';
import { z } from 'zod';
import {
  type Adapter,
  type App,
  type Chat,
  type ChatEvent,
  type ChatMessage,
  type Content,
  type FileLink,
  type Layout,
  MAX_FILE_BYTES,
  type OutgoingFile,
  patiently,
  type Place,
  PlatformError,
  type Posting,
  type Take,
  type Target,
  unlessGone,
  unlessPassing,
  type WebhookRequest,
} from '#libs/conversations';
import { type Outbound, shorten } from '#libs/foundation';
import type { Person } from '#libs/identity';
import type { Card } from '#libs/turn-view';
import type { SlackCredentials } from '../credentials.js';
import { layOutAside } from '../lay-out.js';
import { SlackApi } from './api.js';
import { slackCard } from './cards.js';
import { answerSlackClick, slackClickOf } from './clicks.js';
import { slackEventOf, verifiedPayload } from './events.js';
import { SlackFiles } from './files.js';
import { SLACK_FORMS } from './forms.js';
import { SlackHistory } from './history.js';
import { contentOf, peopleIn, SlackMessage, Timestamp } from './messages.js';
import { connectToSlack } from './socket.js';

const NAMES_PER_MESSAGE = 20;
const PREVIEW_CHARACTERS = 300;
/** Slack's clock and ours may differ. */
const LOOK_BACK_MS = 60_000;
const NO_THREAD = ['slack:cannot_reply_to_message', 'slack:thread_not_found', 'slack:restricted_action_thread_locked'];

const Posted = z.object({ ts: Timestamp });
const Named = z.object({ channel: z.object({ name: z.string().optional() }) });
const Public = z.object({
  channel: z.object({
    is_private: z.literal(false),
    is_mpim: z.literal(false).optional(),
    is_im: z.literal(false).optional(),
  }),
});
const User = z.object({
  user: z.object({
    name: z.string().optional(),
    real_name: z.string().optional(),
    profile: z.object({ display_name: z.string().optional(), real_name: z.string().optional() }).optional(),
    team_id: z.string().optional(),
    enterprise_user: z.object({ enterprise_id: z.string() }).optional(),
    tz: z.string().nullish(),
    is_bot: z.boolean().optional(),
    is_restricted: z.boolean().optional(),
    is_stranger: z.boolean().optional(),
  }),
});
type User = z.infer<typeof User>['user'];

const nameOf = (user: User | undefined): string | undefined =>
  user?.real_name || user?.profile?.real_name || user?.profile?.display_name || user?.name;

const isWithoutThread = (error: unknown): boolean => error instanceof PlatformError && NO_THREAD.includes(error.code);

function answerOf({ form, blocks }: Extract<Posting, { form: string }>): { text: string; blocks?: { type: string }[] } {
  const text = SLACK_FORMS.render(form, blocks);
  if (form !== 'markdown') return { text };
  const preview = shorten(blocks.map((block) => toString(block)).join(' '), PREVIEW_CHARACTERS);
  const markdown = { type: 'markdown', text };
  return { text: SLACK_FORMS.render('text', [{ type: 'text', value: preview }]), blocks: [markdown] };
}

async function postIn(
  api: SlackApi,
  channel: string,
  thread_ts: string | undefined,
  posting: Posting,
): Promise<string | undefined> {
  if ('file' in posting) {
    const files: [{ id: string; title: string }] = [{ id: posting.upload, title: posting.file.name }];
    await api.call(z.unknown(), (client) =>
      client.files.completeUploadExternal(
        thread_ts ? { files, channel_id: channel, thread_ts } : { files, channel_id: channel },
      ),
    );
    return undefined;
  }
  const body = 'card' in posting ? { ...slackCard(posting.card), mrkdwn: false } : answerOf(posting);
  const posted = await api.call(Posted, (client) =>
    client.chat.postMessage({
      ...body,
      channel,
      thread_ts,
      metadata: { event_type: 'workmate_post', event_payload: { key: posting.key } },
      // A preview would fetch an address that an agent chose.
      unfurl_links: false,
      unfurl_media: false,
    }),
  );
  return posted.ts;
}

export class SlackAdapter implements Adapter {
  /** Slack's own client swallows a leading slash. */
  readonly manners = { prefix: '!', language: 'en', replyIn: 'thread' } as const;
  /** All of an app's edits share 50 a minute. */
  readonly limits = { fileBytes: MAX_FILE_BYTES, paceMs: 1000, editPaceMs: 1250, settleMs: 5000 };
  private readonly api: SlackApi;
  private readonly past: SlackHistory;
  private readonly files: SlackFiles;
  /** Whether each user who has given a thumb is a bot. */
  private readonly bots = new Map<string, boolean>();

  constructor(
    private readonly credentials: SlackCredentials,
    private readonly app: App,
    private readonly outbound: Outbound,
  ) {
    this.api = new SlackApi(credentials.botToken, credentials, outbound);
    this.past = new SlackHistory(this.api, app);
    this.files = new SlackFiles(this.api, credentials, outbound);
  }

  async takeWebhook(request: WebhookRequest, take: Take): Promise<object | undefined> {
    const verified = verifiedPayload(request, this.credentials.signingSecret ?? '');
    if ('challenge' in verified) return verified;
    await this.receive(verified.payload, take);
    return undefined;
  }

  connect(take: Take, signal: AbortSignal): Promise<{ closed: Promise<void> }> {
    return connectToSlack(this.credentials, this.outbound, (payload) => this.receive(payload, take), signal);
  }

  chats(signal: AbortSignal): Promise<Chat[]> {
    return this.past.chats(signal);
  }

  async chatName(channel: string): Promise<string | undefined> {
    return (await this.api.call(Named, (client) => client.conversations.info({ channel }))).channel.name;
  }

  async isPrivate(channel: string): Promise<boolean> {
    const info = await this.api
      .call(z.unknown(), (client) => client.conversations.info({ channel }))
      .catch(unlessPassing);
    return !Public.safeParse(info).success;
  }

  history(chat: Chat, threads: string[], since: Date, signal: AbortSignal): Promise<ChatEvent[]> {
    return this.past.since(chat, threads, since, signal);
  }

  thread(chat: Chat, root: string, signal: AbortSignal): Promise<ChatMessage[]> {
    return this.past.thread(chat, root, signal);
  }

  /** Guests and people of other workspaces are outsiders, unless the workspaces are of one enterprise. */
  async identify({ author: { keys, company } }: ChatMessage): Promise<Person> {
    // A guest's message looks like a colleague's, so without an answer to this nobody new is heard.
    const user = await this.user(keys[0]?.replace('slack:', '') ?? '');
    const { team, enterprise } = this.app.ids;
    const isOfCompany =
      (user?.team_id ?? company ?? team) === team ||
      (!!enterprise && user?.enterprise_user?.enterprise_id === enterprise);
    return {
      keys,
      name: nameOf(user),
      isOutsider: !isOfCompany || !!user?.is_restricted || !!user?.is_stranger,
      timeZone: user?.tz ?? undefined,
      isGuess: !user,
    };
  }

  async complete({ deferred = '' }: Content, signal: AbortSignal): Promise<Content> {
    const names = new Map<string, string>();
    for (const id of [...new Set(peopleIn(deferred))].slice(0, NAMES_PER_MESSAGE))
      names.set(id, nameOf(await patiently(() => this.user(id), signal).catch(unlessPassing)) ?? id);
    return contentOf(SlackMessage.parse(JSON.parse(deferred)), this.app, names);
  }

  download(file: FileLink, signal: AbortSignal): Promise<Readable> {
    return this.files.download(file, signal);
  }

  async acknowledge({ chat, id }: ChatMessage): Promise<void> {
    await this.api
      .call(z.unknown(), (client) => client.reactions.add({ channel: chat, timestamp: id, name: 'eyes' }))
      .catch((error: PlatformError) => {
        if (error.code !== 'slack:already_reacted') throw error;
      });
  }

  layOut(markdown: string): Promise<Layout | undefined> {
    return layOutAside({ platform: 'slack', markdown });
  }

  simplify(layout: Layout): Promise<Layout | undefined> {
    return layOutAside({ platform: 'slack', layout });
  }

  upload({ name }: OutgoingFile, bytes: Buffer): Promise<string> {
    return this.files.upload(name, bytes);
  }

  post({ chat, thread }: Target, posting: Posting, isStillWanted?: () => boolean): Promise<string | undefined> {
    const api = new SlackApi(this.credentials.botToken, this.credentials, this.outbound, isStillWanted);
    return postIn(api, chat, thread ?? undefined, posting).catch((error: unknown) => {
      if (thread && isWithoutThread(error)) return postIn(api, chat, undefined, posting);
      throw error;
    });
  }

  /** Slack keeps the metadata that an update leaves out, so {@link trace} still finds the card. */
  async edit({ chat: channel }: Place, ts: string, card: Card): Promise<void> {
    await this.api.call(z.unknown(), (client) => client.chat.update({ ...slackCard(card), channel, ts }));
  }

  /** Slack has no idempotency key, so each post carries its own, to be looked for. */
  async trace({ chat, thread }: Target, posting: Posting, since: Date): Promise<{ id: string } | 'safe'> {
    const isIt = ({ metadata, files }: SlackMessage): boolean =>
      'file' in posting ? files.some(({ id }) => id === posting.upload) : metadata?.event_payload?.key === posting.key;
    // A post that its thread would not take has gone to the channel.
    for (const place of thread ? [thread, null] : [null]) {
      const posted = await this.past
        .posted({ chat, thread: place }, new Date(since.getTime() - LOOK_BACK_MS))
        .catch((error: unknown) => (isWithoutThread(error) ? [] : Promise.reject(error as Error)));
      const found = posted.find(isIt);
      if (found) return { id: found.ts };
    }
    return 'safe';
  }

  /** Resolves when the payload is to be acknowledged. */
  private async receive(payload: unknown, take: Take): Promise<void> {
    const pressed = slackClickOf(payload);
    if (pressed) return answerSlackClick(pressed, take, this.api);
    const event = slackEventOf(payload, this.app);
    if (!event || (event.type === 'thumb' && (await this.isBot(event.thumb.personKeys)))) return;
    await take(event);
  }

  /** Unlike a message, a reaction does not tell. */
  private async isBot([key = '']: string[]): Promise<boolean> {
    if (!this.bots.has(key)) {
      const user = await this.user(key.replace('slack:', '')).catch(unlessPassing);
      if (user) this.bots.set(key, !!user.is_bot);
    }
    return this.bots.get(key) ?? false;
  }

  private async user(id: string): Promise<User | undefined> {
    return (await this.api.call(User, (client) => client.users.info({ user: id })).catch(unlessGone))?.user;
  }
}
