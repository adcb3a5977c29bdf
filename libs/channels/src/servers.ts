import { type Outbound, Refusal } from '#libs/foundation';
import type { ChannelCredentials } from './credentials.js';

export const OWN_SERVERS = {
  slack: ['https://slack.com/api', 'https://slack-gov.com/api'],
  feishu: ['https://open.feishu.cn', 'https://open.larksuite.com'],
  discord: ['https://discord.com/api'],
} as const;

/** The SDKs trust their server, and all tenants share the process that runs them. */
export function refuseUnknownServer(
  { platform, apiUrl }: Pick<ChannelCredentials, 'platform' | 'apiUrl'>,
  outbound: Outbound,
): void {
  const own: readonly string[] = OWN_SERVERS[platform];
  if (!apiUrl || own.includes(apiUrl) || outbound.isListed(new URL(apiUrl))) return;
  throw new Refusal(
    'invalid',
    'unknown_server',
    `apiUrl: must be ${own.join(' or ')}, or on a host that the operator has listed in WORKMATE_PRIVATE_HOSTS.`,
  );
}
