import { type Bot, findBot, isOpenToUsersOf } from '#libs/bots';
import { Refusal } from '#libs/foundation';
import type { Actor } from '#libs/identity';
import type { TenantTx } from '#libs/tenancy';

/** Several bots in one room of the built-in channel. Each has a conversation under the same key. */
export interface Group {
  id: string;
  name: string;
  bots: Bot[];
}

export const roomOfGroup = (id: string): string => `group ${id}`;

/** SQL for the group that a conversation belongs to. The key is that of `builtInAddress`. */
export const GROUP_OF = (conversation: string): string =>
  `bot_group where ${conversation}.room = '["group","group ' || bot_group.id || '"]' and ${conversation}.bot_id = any(bot_ids)`;

export const IS_BOT_GROUP = (conversation: string): string => `exists (select from ${GROUP_OF(conversation)})`;

/** Whoever can use one of them reads what all of them say, so they have to be open to the same people. */
export async function checkedMembers(tx: TenantTx, actor: Actor, slugs: string[]): Promise<Bot[]> {
  const bots = await Promise.all([...new Set(slugs)].map((slug) => findBot(tx, actor, slug, 'update')));
  if (bots.length < 2) throw new Refusal('invalid', 'invalid_input', 'bots: a group needs two different bots.');
  for (const bot of bots) {
    const wider = bots.find((other) => !isOpenToUsersOf(bot, other));
    if (wider)
      throw new Refusal(
        'conflict',
        'audiences_differ',
        `Some who may use "${wider.slug}" may not use "${bot.slug}", and would read its answers. Open both to the same people.`,
      );
  }
  return bots;
}

/** Those whose name or slug stands after an "@", outside code. */
export function namedIn<Named extends Pick<Bot, 'slug'> & { settings: { name: string } }>(
  text: string,
  bots: Named[],
): Named[] {
  const plain = (words: string): string => words.normalize('NFKC').toLowerCase();
  const prose = plain(text).replace(/```[^]*?```|`[^`\n]*`/g, ' ');
  // Chinese has no space after a name, and "Ada" is not in "Adam".
  const isNamed = (name: string): boolean =>
    new RegExp(`(?<![\\w.])@${RegExp.escape(plain(name))}${/\w$/.test(name) ? '(?![\\w-])' : ''}`).test(prose);
  return bots.filter(({ slug, settings }) => isNamed(slug) || isNamed(settings.name));
}
