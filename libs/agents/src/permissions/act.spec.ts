import type { ToolCallUpdate } from '@agentclientprotocol/sdk';
import { actOf } from './act.js';

const CHECKOUT = '/desk/checkout';
const act = (toolCall: Partial<ToolCallUpdate>) => actOf({ toolCallId: '1', ...toolCall }, CHECKOUT);
const running = (command: unknown, workdir?: string) =>
  act({ kind: 'execute', rawInput: { cwd: CHECKOUT, command, workdir } });
const diffOf = (path: string) => `Index: ${path}\n====\n--- ${path}\n+++ ${path}\n@@ -0,0 +1 @@\n+see ${CHECKOUT}/b\n`;
const writing = (path: string) => act({ kind: 'edit', locations: [{ path }], rawInput: { diff: diffOf(path) } });

it.each([
  ['npm test', 'npm test *'],
  ['npm  "test" -- a', 'npm test *'],
  ['npm run build', 'npm run build *'],
  ['git commit -m "a; b"', 'git commit *'],
  ['mkdir -p a/b', 'mkdir *'],
  ['python3 report.py --year 2020', 'python3 report.py *'],
  ['python3 -m pytest a', 'python3 -m pytest *'],
])('generalises %j to %j', (command, shown) => {
  expect(running(command)).toEqual({ kind: 'command', detail: command, pattern: { key: `command:${shown}`, shown } });
});

it.each([
  'npm test; rm -rf x',
  'npm test | cat',
  'npm test > a',
  'A=1 npm test',
  'npm test --node-options=a',
  'npm test "',
  'bash a.sh',
  'sh -c a',
  'python3 -c a',
  'python3',
  'node -e a',
  'env a',
  'xargs a',
  'sudo a',
  'eval a',
  'awk a',
  'sed a',
  'rm a',
  './bin/rm a',
  'find . -exec a +',
  'npx a',
  'npm exec a',
  'npm install a',
  'npm run',
  'uv run a',
  'git push',
  'git reset --hard',
  'git -c a=b commit',
  'mkdir /tmp/a',
  'wrap bash a',
  `tool ${'a'.repeat(120)}`,
])('grants %j only exactly', (command) => {
  const { detail, pattern } = running(command);
  expect([detail, pattern.shown]).toEqual([command, null]);
  expect(running(command).pattern.key).toBe(pattern.key);
  expect(running(`${command} b`).pattern.key).not.toBe(pattern.key);
  expect(running(command, 'docs').pattern.key).not.toBe(pattern.key);
});

it('shows the folder, the arguments, or failing those the title', () => {
  expect(running('npm test', `${CHECKOUT}/my app`)).toMatchObject({
    detail: "cd 'my app'\nnpm test",
    pattern: { shown: 'npm test * (in my app)' },
  });
  expect(act({ kind: 'execute', rawInput: { cwd: 'docs', command: 'rm a' } }).detail).toMatch(
    /^cd docs .* run in the root\nrm a$/,
  );
  expect(running(['rm', 'a b']).detail).toBe("rm 'a b'");
  expect(act({ kind: 'execute', title: 'npm test' })).toMatchObject({ detail: 'npm test', pattern: { shown: null } });
});

it('shows an edit with relative paths and its content untouched', () => {
  expect(writing(`${CHECKOUT}/a`).detail).toBe(`a\n${diffOf('a')}`);
  expect(act({ kind: 'edit', content: [{ type: 'diff', path: 'a', oldText: 'x', newText: 'y' }] }).detail).toBe(
    'a\n+++ a\n-x\n+y',
  );
});

it('shows the moves and deletions of a patch', () => {
  const files = [
    { filePath: `${CHECKOUT}/a`, type: 'move', movePath: '/tmp/a' },
    { filePath: `${CHECKOUT}/b`, type: 'delete' },
  ];
  expect(act({ kind: 'edit', rawInput: { filepath: 'a, b', diff: '-x', files } })).toMatchObject({
    detail: 'a (moved to /tmp/a)\n/tmp/a\nb (deleted)\n-x',
    pattern: { shown: null },
  });
});

it('has one pattern for edits in the checkout, and none for others', () => {
  expect(writing('a').pattern).toEqual(writing('docs/b').pattern);
  expect(['/tmp/a', '.git/config'].map((path) => writing(path).pattern.shown)).toEqual([null, null]);
});

it('grants what is outside by folder', () => {
  const locations = [{ path: '/etc/a' }];
  const rawInput = { filepath: '/etc/a', parentDir: '/etc' };
  expect(act({ kind: 'read', locations }).pattern.shown).toBe('Files in /etc');
  expect(act({ kind: 'other', locations, rawInput }).pattern.shown).toBe('Files in /etc');
  expect(act({ kind: 'other', title: 'a_tool', rawInput }).pattern.shown).toBeNull();
});

it('never matches a grant with what it cannot display', () => {
  const rawInput: Record<string, unknown> = {};
  rawInput.self = rawInput;
  expect(act({ rawInput }).pattern.key).not.toBe(act({ rawInput }).pattern.key);
});
