import { z } from 'zod';
import { type App, PlatformError, type Problem, unlessPassing } from '#libs/conversations';
import type { Outbound } from '#libs/foundation';
import type { DiscordCredentials } from '../credentials.js';
import { readable } from '../wire.js';
import { DiscordApi } from './api.js';
import { DiscordGateway } from './gateway.js';
import { Snowflake } from './ids.js';
import { nameOf, User } from './people.js';

/** View channels, send, send in threads, create public threads, read history, embed links, attach files, react. */
const INVITATION = 'https://discord.com/oauth2/authorize?scope=bot&permissions=309237763136&client_id=';

const Guilds = z.array(z.object({ id: Snowflake }));
const Ready = z.object({ guilds: readable(Guilds.element) });

/** A new session names them too, at the cost of one of the day's connections. */
async function guildsByGateway(api: DiscordApi, token: string): Promise<z.infer<typeof Guilds>> {
  const done = new AbortController();
  let guilds: z.infer<typeof Guilds> = [];
  await new DiscordGateway(api, token).connect(({ t, d }) => {
    if (t === 'READY') guilds = Ready.safeParse(d).data?.guilds ?? [];
    return Promise.resolve();
  }, done.signal);
  done.abort();
  return guilds;
}

export async function checkDiscord(
  credentials: DiscordCredentials,
  outbound: Outbound,
): Promise<{ app: App; problems: Problem[] }> {
  const { botToken, guildIds } = credentials;
  const api = new DiscordApi(credentials, outbound);
  const bot = await api.get(User, '/users/@me');
  const listed = await api.get(Guilds, '/users/@me/guilds').catch(unlessPassing);
  const joined = (listed ?? (guildIds ? undefined : await guildsByGateway(api, botToken)))?.map(({ id }) => id);
  const guilds = guildIds ?? joined ?? [];
  const invite = `Add it at ${INVITATION}${bot.id}`;
  // The first server to add it later could be anyone's.
  if (guilds.length === 0)
    throw new PlatformError('credentials', 'no_server', `The bot is in no Discord server. ${invite} and try again.`);
  return {
    app: { key: `${api.url} ${bot.id}`, name: nameOf(bot), ids: { user: bot.id, guilds: guilds.join() } },
    problems: guilds
      .filter((id) => joined && !joined.includes(id))
      .map((id) => ({ code: `not_in_server:${id}`, message: `The bot is not in the server ${id}. ${invite}` })),
  };
}
