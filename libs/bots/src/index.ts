import { Bots1798200005000 } from './migrations/bots.js';

export const botsMigrations = [Bots1798200005000];

export { allBots, type Bot, botById, type BotSettings, findBot } from './bot.js';
export { Bots } from './bots.js';
export { BotsModule } from './bots.module.js';
export { WorkspaceAccess } from './workspace-access.js';
