export { ChannelsModule } from './channels.module.js';
export {
  DiscordCredentials,
  DiscordSecrets,
  FeishuCredentials,
  FeishuSecrets,
  SlackCredentials,
  SlackSecrets,
} from './credentials.js';
