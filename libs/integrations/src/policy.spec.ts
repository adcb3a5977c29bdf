import { judgeTool } from './policy.js';

it.each([
  ['auto', null, false, 'ask'],
  ['auto', 'allow', false, 'allow'],
  ['manual', 'allow', false, 'ask'],
  ['manual', 'allow', true, 'allow'],
  ['manual', 'deny', true, 'deny'],
  ['read-only', 'allow', false, 'read_only'],
] as const)('under %s, a tool with the policy %s (reads only: %s) gets %s', (tier, policy, isReadOnly, verdict) =>
  expect(judgeTool(tier, { policy: 'ask' }, { policy, isReadOnly })).toBe(verdict),
);
