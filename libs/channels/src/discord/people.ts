import { z } from 'zod';
import type { ChatMessage } from '#libs/conversations';
import type { Person } from '#libs/identity';
import type { DiscordApi } from './api.js';
import { hasCode } from './errors.js';
import { Snowflake } from './ids.js';

const IS_GUEST = 1 << 4;
/** Unknown member, unknown user, and a server that the bot is not in. */
const NO_MEMBER = ['discord:10007', 'discord:10013', 'discord:10004', 'not_in_room'];

export const User = z.object({
  id: Snowflake,
  username: z.string().default('Someone'),
  global_name: z.string().nullish(),
  bot: z.boolean().optional(),
});
export type User = z.infer<typeof User>;

export const Member = z.object({
  nick: z.string().nullish(),
  flags: z.number().default(0),
  pending: z.boolean().optional(),
  roles: z.array(z.string()).default([]),
});
export type Member = z.infer<typeof Member>;

export const nameOf = (user: User, member?: Member | null): string => member?.nick || user.global_name || user.username;

const isFull = ({ flags, pending }: Member): boolean => !pending && (flags & IS_GUEST) === 0;

/** Anyone can add a public bot to a server, so colleagues are the members of the company's `guilds` alone. */
export class DiscordPeople {
  constructor(
    private readonly api: DiscordApi,
    private readonly guilds: string[],
  ) {}

  /** In another server even a colleague is someone else, so that nothing of the company's is said there for them. */
  keysOf(user: string, guild: string | undefined): string[] {
    return [guild && !this.guilds.includes(guild) ? `discord:${user}:${guild}` : `discord:${user}`];
  }

  /** The company's server that an event shows its person to belong to. */
  companyOf(guild: string | undefined, member: Member | null | undefined): string | undefined {
    return guild && member && isFull(member) && this.guilds.includes(guild) ? guild : undefined;
  }

  async identify({ author: { keys, name, company } }: ChatMessage): Promise<Person> {
    const [, user, elsewhere] = keys[0]?.split(':') ?? [];
    if (company || elsewhere) return { keys, name, isOutsider: !company, isGuess: false };
    for (const guild of this.guilds) {
      const member = await this.api.get(Member, `/guilds/${guild}/members/${user}`).catch((error: unknown) => {
        if (!hasCode(error, ...NO_MEMBER)) throw error;
      });
      if (member && isFull(member)) return { keys, name: member.nick || name, isOutsider: false, isGuess: false };
    }
    return { keys, name, isOutsider: true, isGuess: false };
  }
}
