import { z } from 'zod';
import { slug, storableText } from '#libs/foundation';

/** Where a schedule, a hook or a goal works. */
export const Placing = {
  bot: slug,
  conversationId: z
    .uuid()
    .toLowerCase()
    .optional()
    .describe('One of its groups, or your direct chat. By default your web chat with it.'),
  language: z.enum(['en', 'zh']).default('en').describe("Of Workmate's own words"),
};

export const Placed = {
  id: z.uuid(),
  bot: z.string(),
  conversationId: z.uuid(),
  roomName: z.string().nullable(),
  memberId: z.uuid().describe('In whose name it runs'),
  memberName: z.string(),
};

export const task = z
  .string()
  .overwrite(storableText)
  .trim()
  .min(1)
  .max(4000)
  .describe('What the bot is asked each time');
