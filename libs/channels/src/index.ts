export { ChannelsModule } from './channels.module.js';
export {
  DiscordCredentials,
  DiscordSecrets,
  FeishuCredentials,
  FeishuSecrets,
  SlackCredentials,
  SlackSecrets,
} from './credentials.js';
export { FeishuRegistrations } from './feishu/registration.js';
export { FEISHU_GUIDE, slackAppUrl } from './guides.js';
