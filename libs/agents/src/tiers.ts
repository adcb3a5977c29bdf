import { posix } from 'node:path';
import type { ToolCallUpdate } from '@agentclientprotocol/sdk';
import { z } from 'zod';

export const Tier = z.enum(['read-only', 'manual', 'allowlist', 'auto']);
export type Tier = z.infer<typeof Tier>;

export type Verdict = 'allow' | 'ask' | 'deny';

/**
 * Answers an agent's permission request. Asking is a courtesy of the agent, so nothing rests on this alone:
 * the host saves no change of a read-only bot, and holds changes to protected files.
 */
export function judge(
  tier: Tier,
  { kind, locations }: Pick<ToolCallUpdate, 'kind' | 'locations'>,
  checkout: string,
  alsoReadable: string[] = [],
): Verdict {
  if (tier === 'auto' || kind === 'think') return 'allow';
  const paths = (locations ?? []).map(({ path }) => `${posix.resolve(checkout, path)}/`);
  const staysInside = paths.every((path) => path.startsWith(`${checkout}/`));
  const isReadable = paths.every((path) => [checkout, ...alsoReadable].some((folder) => path.startsWith(`${folder}/`)));
  if ((kind === 'read' || kind === 'search') && isReadable) return 'allow';
  if (tier === 'read-only') return 'deny';
  return tier === 'allowlist' && kind === 'edit' && paths.length > 0 && staysInside ? 'allow' : 'ask';
}
