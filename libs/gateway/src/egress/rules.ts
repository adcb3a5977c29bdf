import type { Tier } from '#libs/agents';
import type { TenantTx } from '#libs/tenancy';
import { type Destination, isCovered } from './hosts.js';
import { HOST_PRESETS, type PresetName } from './presets.js';

/** Where a bot may connect to. It is no part of a revision: going back to an old one must not open a host again. */
export interface HostRules {
  hosts: string[];
  presets: PresetName[];
  /** What happens at any other host. */
  others: 'ask' | 'deny';
}

export async function hostRulesOf(tx: TenantTx, botId: string): Promise<HostRules> {
  const [rules] = await tx.rows<HostRules>('select hosts, presets, others from host_rules where bot_id = $1', [botId]);
  return rules ?? { hosts: [], presets: [], others: 'ask' };
}

export function listedHosts({ hosts, presets }: HostRules): string[] {
  return [...new Set([...presets.flatMap((name) => HOST_PRESETS[name].hosts), ...hosts])];
}

export function judgeHost(
  tier: Tier,
  rules: HostRules,
  destination: Destination,
): 'listed' | 'ask' | 'unlisted' | 'read_only' {
  // Nobody can tell reading from writing inside a tunnel.
  if (tier === 'read-only') return 'read_only';
  if (isCovered(destination, listedHosts(rules))) return 'listed';
  return rules.others === 'ask' ? 'ask' : 'unlisted';
}
