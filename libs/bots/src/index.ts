import { Retirement1798900002000 } from './migrations/retirement.js';
import { Bots1798200005000 } from './migrations/bots.js';
import { RevisionInstructions1798800001000 } from './migrations/instructions.js';

export const botsMigrations = [Bots1798200005000, RevisionInstructions1798800001000, Retirement1798900002000];

export {
  allBots,
  type Bot,
  botById,
  type BotSettings,
  findBot,
  isOpenToUsersOf,
  lastCommitOf,
  passOnBots,
} from './bot.js';
export { Bots } from './bots.js';
export { BotsModule } from './bots.module.js';
export { TemplateName, TEMPLATES } from './templates.js';
export { WorkspaceAccess, type WorkspaceListing } from './workspace-access.js';
