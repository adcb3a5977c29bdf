import { setTimeout as sleep } from 'node:timers/promises';
import { InteractionResponseType, InteractionType, MessageFlags } from 'discord.js';
import { z } from 'zod';
import { patiently, type Take } from '#libs/conversations';
import { shorten } from '#libs/foundation';
import { CALL_TIMEOUT_MS } from '../wire.js';
import type { DiscordApi } from './api.js';
import { Snowflake } from './ids.js';
import { escaped } from './markup.js';
import { type DiscordPeople, User } from './people.js';
import { NO_PINGS } from './posts.js';

/** Half of the time after which Discord voids an interaction. */
const DEFER_AFTER_MS = 1500;
/** Escaped, it still fits a message. */
const WHISPER_CHARACTERS = 990;
const NOT_TAKEN = 'That did not go through. Please try again.';
const SLOW = Symbol('slow');

const Interaction = z.object({
  id: Snowflake,
  application_id: Snowflake,
  type: z.literal(InteractionType.MessageComponent),
  token: z.string().regex(/^\w[\w.:=-]*$/),
  guild_id: Snowflake.optional(),
  member: z.object({ user: User }).optional(),
  user: User.optional(),
  data: z.object({ custom_id: z.string(), values: z.array(z.string()).default([]) }),
});

const whisperOf = (words: string): object => ({
  content: escaped(shorten(words, WHISPER_CHARACTERS)),
  flags: MessageFlags.Ephemeral | MessageFlags.SuppressEmbeds,
  ...NO_PINGS,
});

/** Hands on a click, and answers it in time however long that takes. */
export async function takeInteraction(
  event: unknown,
  take: Take,
  api: DiscordApi,
  people: DiscordPeople,
): Promise<void> {
  const interaction = Interaction.safeParse(event).data;
  const user = interaction?.member?.user ?? interaction?.user;
  if (!interaction || !user) return;
  const { id, application_id, token, guild_id, data } = interaction;
  const [picked] = data.values;
  const click = {
    key: id,
    personKeys: people.keysOf(user.id, guild_id),
    action: data.custom_id,
    picks: picked === undefined ? {} : { [data.custom_id]: picked },
  };
  const send = (route: `/${string}`, body: object): Promise<unknown> =>
    api.call(z.unknown(), (rest) => rest.post(route, { body, auth: false }));

  const taken = take({ type: 'click', click }).catch(() => NOT_TAKEN);
  const early = await Promise.race([taken, sleep(DEFER_AFTER_MS, SLOW, { ref: false })]);
  // Whatever becomes of the answers, the click stands.
  await send(
    `/interactions/${id}/${token}/callback`,
    early && typeof early === 'string'
      ? { type: InteractionResponseType.ChannelMessageWithSource, data: whisperOf(early) }
      : { type: InteractionResponseType.DeferredMessageUpdate },
  ).catch(() => undefined);
  const late = early === SLOW && (await taken);
  if (!late) return;
  const followUp = (): Promise<unknown> => send(`/webhooks/${application_id}/${token}`, whisperOf(late));
  await patiently(followUp, AbortSignal.timeout(CALL_TIMEOUT_MS)).catch(() => undefined);
}
