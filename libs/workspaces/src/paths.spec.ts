import { isProtected } from './paths.js';

it.each([
  'AGENTS.md',
  'docs/deep/agents.md',
  'CLAUDE.local.md',
  'skills',
  'Skills/a/SKILL.md',
  'tools/run.sh',
  'a/.opencode/plugin/x.js',
  '.claude',
  'opencode.jsonc',
  'a\nb/AGENTS.md',
])('%j is protected', (path) => {
  expect(isProtected(path)).toBe(true);
});

it.each(['docs/tools/list.md', 'toolshed.md', 'deliverables/MY_AGENTS.md', 'AGENTS.md.bak', 'knowledge/.pipeline'])(
  '%j is not',
  (path) => {
    expect(isProtected(path)).toBe(false);
  },
);
