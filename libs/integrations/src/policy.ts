import type { Tier } from '#libs/agents';
import type { Integration, Policy, RemoteTool } from './integration.js';

const READING_METHODS = ['GET', 'HEAD', 'OPTIONS'];

export type Verdict = Policy | 'read_only';

/** A tier can only tighten what an admin has set. */
function judge(tier: Tier, policy: Policy, isReading: boolean): Verdict {
  if (policy === 'deny') return policy;
  if (tier === 'read-only') return isReading ? policy : 'read_only';
  return tier === 'manual' && !isReading ? 'ask' : policy;
}

export function judgeRequest(tier: Tier, { policy }: Pick<Integration, 'policy'>, method: string): Verdict {
  return READING_METHODS.includes(method) ? 'allow' : judge(tier, policy, false);
}

export function judgeQuery(tier: Tier, { policy }: Pick<Integration, 'policy'>): Verdict {
  return judge(tier, policy, true);
}

export function judgeTool(
  tier: Tier,
  { policy }: Pick<Integration, 'policy'>,
  tool: Pick<RemoteTool, 'policy' | 'isReadOnly'>,
): Verdict {
  return judge(tier, tool.policy ?? policy, tool.isReadOnly);
}

export const isPossible = (verdict: Verdict): boolean => verdict === 'allow' || verdict === 'ask';
