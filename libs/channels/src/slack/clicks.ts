import { Logger } from '@nestjs/common';
import { z } from 'zod';
import { type Click, patiently, type Place, type Take } from '#libs/conversations';
import { CALL_TIMEOUT_MS, malformed, PlatformId } from '../wire.js';
import type { SlackApi } from './api.js';
import { slackWhisper } from './cards.js';
import { Timestamp } from './messages.js';

/** Slack waits three seconds, the way there and back included. */
const ACKNOWLEDGE_AFTER_MS = 2000;
const FAILED = 'That did not go through. Please try again.';

const logger = new Logger('SlackClicks');

const Word = z.string().regex(/^[\w:.-]{1,255}$/);
const Picked = z.object({ selected_option: z.object({ value: Word }).nullish() });
const Interaction = z.object({ type: z.literal('block_actions') });
const BlockActions = z.object({
  user: z.object({ id: PlatformId }),
  trigger_id: Word.optional(),
  container: z.object({ channel_id: PlatformId, message_ts: Timestamp }),
  message: z.object({ thread_ts: Timestamp.optional() }).optional(),
  actions: z.tuple([Picked.extend({ action_id: Word, action_ts: Word, value: Word.optional() })], z.unknown()),
  state: z.object({ values: z.record(z.string(), z.record(Word, Picked)) }).optional(),
});

/** A click, with where its answer goes. */
export interface SlackClick extends Place {
  click: Click;
  user: string;
}

/** Undefined for anything but the use of a control. */
export function slackClickOf(payload: unknown): SlackClick | undefined {
  if (!Interaction.safeParse(payload).success) return undefined;
  const read = BlockActions.safeParse(payload).data;
  if (!read) throw malformed('The click could not be read.');
  const { user, trigger_id, container, message, actions, state } = read;
  const [used] = actions;
  const controls = Object.values(state?.values ?? {}).flatMap((block) => Object.entries(block));
  const picks = [...controls, [used.action_id, used] as const].flatMap(([action, { selected_option }]) =>
    selected_option ? [[action, selected_option.value] as const] : [],
  );
  return {
    chat: container.channel_id,
    // A card that has replies names itself as its thread.
    thread: message?.thread_ts === container.message_ts ? null : (message?.thread_ts ?? null),
    user: user.id,
    click: {
      key: [user.id, used.action_ts, trigger_id].join(':'),
      personKeys: [`slack:${user.id}`],
      action: used.value ?? used.action_id,
      picks: Object.fromEntries(picks),
    },
  };
}

/** Resolves when the click is to be acknowledged. Slack never repeats one, so its person is told of a failure, however late. */
export async function answerSlackClick(pressed: SlackClick, take: Take, api: SlackApi): Promise<void> {
  const outcome = take({ type: 'click', click: pressed.click }).catch((err: unknown) => {
    logger.error({ err }, 'a click could not be taken');
    return FAILED;
  });
  outcome
    .then((words) => (words ? whisper(pressed, words, api) : undefined))
    .catch((err: unknown) => logger.warn({ err }, 'the answer to a click could not be shown'));
  const late = Promise.withResolvers<void>();
  const deadline = setTimeout(late.resolve, ACKNOWLEDGE_AFTER_MS);
  await Promise.race([outcome, late.promise]);
  clearTimeout(deadline);
}

/** Better shown twice than not at all, so it is repeated as a read would be. */
async function whisper({ chat, thread, user }: SlackClick, words: string, api: SlackApi): Promise<void> {
  const message = { ...slackWhisper(words), channel: chat, thread_ts: thread ?? undefined, user };
  await patiently(
    () => api.call(z.unknown(), (client) => client.chat.postEphemeral(message)),
    AbortSignal.timeout(CALL_TIMEOUT_MS),
  );
}
