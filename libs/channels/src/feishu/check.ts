import { z } from 'zod';
import { type App, type Problem, unlessPassing } from '#libs/conversations';
import type { Outbound } from '#libs/foundation';
import type { FeishuCredentials } from '../credentials.js';
import { PlatformId, readable } from '../wire.js';
import { dataOf, FeishuApi } from './api.js';
import { missingScope } from './errors.js';

/** Each with what it is for, and the wider scopes that include it. */
export const FEISHU_SCOPES: Record<string, [purpose: string, ...wider: string[]]> = {
  'im:message.group_msg': ['read what is said in groups without a mention'],
  'im:message.group_at_msg:readonly': ['hear mentions', 'im:message.group_at_msg', 'im:message.group_msg'],
  'im:message.p2p_msg:readonly': ['read direct chats', 'im:message.p2p_msg'],
  'im:message:readonly': ['read quoted messages, files and what it missed', 'im:message'],
  'im:message:send_as_bot': ['answer', 'im:message'],
  'im:message.reactions:write_only': ['show that it has seen a message', 'im:message'],
  'im:resource': ['send files'],
  'im:chat:read': ['find its groups', 'im:chat', 'im:chat:readonly'],
  'contact:user.basic_profile:readonly': ["know people's names"],
  'contact:contact.base:readonly': ['learn that someone has left the company', 'contact:contact:readonly_as_app'],
};

/** A channel is healthy without these. `im:message.reactions:read` brings thumbs. */
export const OPTIONAL_FEISHU_SCOPES = ['im:message.reactions:read'];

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
