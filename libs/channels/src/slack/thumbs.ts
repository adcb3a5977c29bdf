import { z } from 'zod';
import type { App, Thumb } from '#libs/conversations';
import { PlatformId } from '../wire.js';
import { timeOf, Timestamp } from './messages.js';

const DIRECTIONS = new Map<string, Thumb['direction']>([
  ['+1', 'up'],
  ['thumbsup', 'up'],
  ['-1', 'down'],
  ['thumbsdown', 'down'],
]);

const Reaction = z.object({
  type: z.string(),
  user: PlatformId,
  reaction: z.string(),
  item: z.object({ type: z.literal('message'), channel: PlatformId, ts: Timestamp }),
  event_ts: Timestamp,
});

/** Undefined for another emoji, for a reaction to a file, and for the bot's own. */
export function slackThumbOf(event: object, app: App): Thumb | undefined {
  const read = Reaction.safeParse(event).data;
  const direction = read && DIRECTIONS.get(read.reaction.replace(/::skin-tone-\d$/, ''));
  if (!read || !direction || read.user === app.ids.user) return undefined;
  return {
    chat: read.item.channel,
    id: read.item.ts,
    personKeys: [`slack:${read.user}`],
    direction,
    isRemoved: read.type === 'reaction_removed',
    at: timeOf(read.event_ts),
  };
}
