import { z } from 'zod';
import { type App, type Problem, unlessPassing } from '#libs/conversations';
import type { Outbound } from '#libs/foundation';
import type { FeishuCredentials } from '../credentials.js';
import { FEISHU_SCOPES } from '../scopes.js';
import { PlatformId, readable } from '../wire.js';
import { dataOf, FeishuApi } from './api.js';
import { missingScope } from './errors.js';

const GRANTED = 1;

const BotInfo = z.object({ bot: z.object({ open_id: PlatformId, app_name: z.string().default('bot') }) });
const Scopes = dataOf({ scopes: readable(z.object({ scope_name: z.string(), grant_status: z.number() })) });

export async function checkFeishu(
  credentials: FeishuCredentials,
  outbound: Outbound,
): Promise<{ app: App; problems: Problem[] }> {
  const api = new FeishuApi(credentials, outbound);
  const { bot } = await api.call(BotInfo, (client) => client.request({ method: 'GET', url: '/open-apis/bot/v3/info' }));
  const listed = await api.call(Scopes, (client) => client.application.scope.list()).catch(unlessPassing);
  const granted = listed?.scopes
    .filter(({ grant_status }) => grant_status === GRANTED)
    .map(({ scope_name }) => scope_name);
  return {
    app: {
      key: `${api.domain} ${credentials.appId}`,
      name: bot.app_name,
      ids: { app: credentials.appId, bot: bot.open_id },
    },
    problems: Object.entries(FEISHU_SCOPES)
      .filter(([scope, [, ...wider]]) => granted && ![scope, ...wider].some((name) => granted.includes(name)))
      .map(([scope, [purpose]]) => missingScope(scope, purpose).problem),
  };
}
