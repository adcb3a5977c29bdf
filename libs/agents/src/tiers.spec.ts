import type { ToolKind } from '@agentclientprotocol/sdk';
import { judge, Tier } from './tiers.js';

it.each<[ToolKind, string | undefined, string]>([
  ['read', '/desk/checkout/a.md', 'allow allow allow allow'],
  ['read', '/desk/home/a', 'deny ask ask allow'],
  ['edit', 'docs/a.md', 'deny ask allow allow'],
  ['edit', '/desk/checkout/../home/a', 'deny ask ask allow'],
  ['edit', '/desk/checkout-2/a', 'deny ask ask allow'],
  ['edit', undefined, 'deny ask ask allow'],
  ['execute', '/desk/checkout', 'deny ask ask allow'],
  ['other', undefined, 'deny ask ask allow'],
])('%s of %s, from read-only to auto: %s', (kind, path, verdicts) => {
  const locations = path ? [{ path }] : [];
  expect(Tier.options.map((tier) => judge(tier, { kind, locations }, '/desk/checkout')).join(' ')).toBe(verdicts);
});
