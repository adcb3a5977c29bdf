export { ChannelsModule } from './channels.module.js';
export { FeishuCredentials, FeishuSecrets, SlackCredentials, SlackSecrets } from './credentials.js';
