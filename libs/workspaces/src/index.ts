import { PrivateWork1798300003000 } from './migrations/private-work.js';
import { Upstreams1799100002000 } from './migrations/upstreams.js';
import { Workspaces1798200004000 } from './migrations/workspaces.js';

export const workspacesMigrations = [Workspaces1798200004000, PrivateWork1798300003000, Upstreams1799100002000];

export { type Commit, commitOf, type FolderEntry, folderOf, historyOf } from './browsing.js';
export type { ConversationRepository, Landing, Work } from './conversation-repository.js';
export { diffBetween, diffOf, fileChangesOf, pathsBetween } from './diffs.js';
export { adoptInstructions, draftInstructions, instructionFiles, isInstruction, textOf } from './instructions.js';
export { amendDraft, type Draft, extendDraft, findDraft, startFromDraft, storeDraft } from './draft.js';
export { advertisement, GIT_SERVICES, type GitService, MAX_PUSH_MB, serveGit } from './git-service.js';
export { type Hold, HoldReason } from './hold.entity.js';
export { addHold, findHold, Holds, lockHold, passOnHolds, settleHold, type Visit } from './holds.js';
export { Intake } from './intake.js';
export { checkedPath, isProtected } from './paths.js';
export type { Authorship, Change, FileContent, Repository } from './repository.js';
export type { Scrubbed } from './scrubbing.js';
export { namesIn, StoredWorkspace, workspacesFolder } from './stored-workspace.js';
export type { WorkspaceRepository } from './workspace-repository.js';
export { Workspace } from './workspace.entity.js';
export { findWorkspace, Workspaces } from './workspaces.js';
export { WorkspacesModule } from './workspaces.module.js';
export { GitError, rawPath, readablePath } from './git.js';
export { LARGEST_SET_UP_BYTES, type SetUpCache, setUpKey } from './set-up-cache.js';
export { pushBranch } from './upstream/branch.js';
export { Follower } from './upstream/follower.js';
export { Forge, settingsOf, type Upstream, type WorkspaceSettings } from './upstream/upstream.js';
export { Upstreams } from './upstream/upstreams.js';
