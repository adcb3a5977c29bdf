import type { ToolCallUpdate } from '@agentclientprotocol/sdk';
import type { Tier } from '#libs/runtimes';
import { commandOf, editsInside, filesOf, kindOf } from './permissions/request.js';
import { DEFAULT_SAFE_COMMANDS, isSafe } from './permissions/safe-commands.js';
import { Workspace } from './permissions/workspace.js';

export type Verdict = 'allow' | 'ask' | 'deny';

/**
 * Answers an agent's permission request. Asking is a courtesy of the agent, so nothing rests on this alone:
 * the host saves no change of a read-only bot, and holds changes to protected files.
 */
export function judge(
  tier: Tier,
  toolCall: Partial<ToolCallUpdate>,
  checkout: string,
  alsoReadable: string[] = [],
  safeCommands: readonly string[] = DEFAULT_SAFE_COMMANDS,
): Verdict {
  if (tier === 'auto' || toolCall.kind === 'think') return 'allow';
  const workspace = new Workspace(checkout, alsoReadable);
  const kind = kindOf(toolCall);
  const files = filesOf(toolCall);
  if (kind === 'read' && files?.paths.every((path) => workspace.isReadable(path))) return 'allow';
  if (tier !== 'allowlist') return tier === 'manual' ? 'ask' : 'deny';
  if (kind === 'edit' && files && editsInside(files, workspace)) return 'allow';
  const command = kind === 'command' && commandOf(toolCall, workspace);
  return command && isSafe(command, workspace, safeCommands) ? 'allow' : 'ask';
}
