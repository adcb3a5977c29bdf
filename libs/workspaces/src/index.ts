import { Workspaces1798200004000 } from './migrations/workspaces.js';

export const workspacesMigrations = [Workspaces1798200004000];

export type { ConversationRepository, Work } from './conversation-repository.js';
export { HoldReason } from './hold.entity.js';
export { addHold, Holds, type Visit } from './holds.js';
export type { Authorship, FileContent } from './repository.js';
export type { WorkspaceRepository } from './workspace-repository.js';
export { Workspace } from './workspace.entity.js';
export { findWorkspace, Workspaces } from './workspaces.js';
export { WorkspacesModule } from './workspaces.module.js';
