import { z } from 'zod';
import type { ChatEvent } from '#libs/conversations';
import { PlatformId } from '../wire.js';
import { Milliseconds, PersonKeys } from './messages.js';

/** Such as THUMBSUP, ThumbsDown and MediumDarkThumbsup. */
const THUMB = /^(?:medium)?(?:light|dark)?thumbs(up|down)$/;

export const Reaction = z.object({
  message_id: PlatformId,
  reaction_type: z.object({ emoji_type: z.string() }),
  operator_type: z.string(),
  user_id: PersonKeys.optional().catch(undefined),
  action_time: Milliseconds.optional().catch(undefined),
});

/** Undefined for another emoji, and for a bot's. */
export function thumbEventOf(reaction: z.infer<typeof Reaction>, isRemoved: boolean): ChatEvent | undefined {
  const { message_id: id, reaction_type, operator_type, user_id: personKeys, action_time } = reaction;
  const way = THUMB.exec(reaction_type.emoji_type.toLowerCase())?.[1];
  if (!way || operator_type !== 'user' || !personKeys) return undefined;
  const at = new Date(action_time ?? Date.now());
  return { type: 'thumb', thumb: { id, personKeys, direction: way === 'up' ? 'up' : 'down', isRemoved, at } };
}
