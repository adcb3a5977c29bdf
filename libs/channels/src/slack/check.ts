import { z } from 'zod';
import { type App, PlatformError, type Problem } from '#libs/conversations';
import type { Outbound } from '#libs/foundation';
import type { SlackCredentials } from '../credentials.js';
import { SLACK_SCOPES } from '../scopes.js';
import { PlatformId } from '../wire.js';
import { missingScope, SLACK_API, SlackApi } from './api.js';

const Identity = z.object({
  user_id: PlatformId,
  user: z.string().default('bot'),
  bot_id: z.string().default(''),
  team_id: PlatformId,
  enterprise_id: z.string().default(''),
  response_metadata: z.object({ scopes: z.array(z.string()).optional() }).optional(),
});

function naming(field: string): (error: PlatformError) => never {
  return ({ trouble, code, message, retryAfterMs }) => {
    throw new PlatformError(trouble, code, trouble === 'unclear' ? message : `${field}: ${message}`, retryAfterMs);
  };
}

export async function checkSlack(
  credentials: SlackCredentials,
  outbound: Outbound,
): Promise<{ app: App; problems: Problem[] }> {
  const { botToken, appToken, transport, apiUrl = SLACK_API } = credentials;
  const bot = await new SlackApi(botToken, credentials, outbound)
    .call(Identity, (client) => client.auth.test())
    .catch(naming('botToken'));
  if (transport === 'socket' && appToken) {
    await new SlackApi(appToken, credentials, outbound)
      .call(z.unknown(), (client) => client.apps.connections.open())
      .catch(naming('appToken'));
  }
  const granted = bot.response_metadata?.scopes;
  return {
    app: {
      key: `${apiUrl} ${bot.team_id} ${bot.user_id}`,
      name: bot.user,
      ids: { user: bot.user_id, bot: bot.bot_id, team: bot.team_id, enterprise: bot.enterprise_id },
    },
    problems: Object.entries(SLACK_SCOPES)
      .filter(([scope]) => granted && !granted.includes(scope))
      .map(([scope, purpose]) => missingScope(scope, purpose).problem),
  };
}
