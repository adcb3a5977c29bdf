import type { ToolCallUpdate, ToolKind } from '@agentclientprotocol/sdk';
import * as fc from 'fast-check';
import { actOf } from './permissions/act.js';
import { Tier } from '#libs/runtimes';
import { judge } from './tiers.js';

it.each<[ToolKind, string | undefined, string]>([
  ['read', '/desk/checkout/a.md', 'allow allow allow allow'],
  ['read', '/desk/home/a', 'deny ask ask allow'],
  ['edit', 'docs/a.md', 'deny ask allow allow'],
  ['edit', '/desk/checkout/../home/a', 'deny ask ask allow'],
  ['edit', '/desk/checkout-2/a', 'deny ask ask allow'],
  ['edit', undefined, 'deny ask ask allow'],
  ['edit', '.git/config', 'deny ask ask allow'],
  ['delete', 'a.md', 'deny ask allow allow'],
  ['delete', '/desk/checkout', 'deny ask ask allow'],
  ['move', 'a.md', 'deny ask allow allow'],
  ['move', '../a.md', 'deny ask ask allow'],
  ['execute', '/desk/checkout', 'deny ask ask allow'],
  ['other', undefined, 'deny ask ask allow'],
])('%s of %s, from read-only to auto: %s', (kind, path, verdicts) => {
  const locations = path ? [{ path }] : [];
  expect(Tier.options.map((tier) => judge(tier, { kind, locations }, '/desk/checkout')).join(' ')).toBe(verdicts);
});

const CHECKOUT = '/desk/checkout';
const running = (rawInput: unknown): ToolCallUpdate => ({ toolCallId: '1', kind: 'execute', title: 'ls', rawInput });
const verdictOn = (rawInput: unknown, list?: string[]) =>
  judge('allowlist', running(rawInput), CHECKOUT, ['/desk/home/attachments'], list);

it('passes a safe command only from allowlist up', () => {
  const verdicts = Tier.options.map((tier) => judge(tier, running({ command: 'ls' }), CHECKOUT));
  expect(verdicts).toEqual(['deny', 'ask', 'allow', 'allow']);
});

it.each([
  'ls -la; pwd && git status || echo no\nwc -l *.md',
  `l's' "my docs" a\\ b`,
  `grep -rn 'a|b; $(c) > {d,e}' .`,
  'grep "end$" a.md # rm x',
  'ls \\\n  -l',
  `find . -name '*.md' -o -name \\*.txt`,
  'rg --pretty x docs/*.md',
  'git log --oneline main..HEAD',
  'git show HEAD@{1} HEAD~2',
  'cat /desk/checkout/a docs/../b ~/attachments/c',
])('passes %j', (command) => expect(verdictOn({ command })).toBe('allow'));

describe.each<[string, string[]]>([
  ['unlisted', ['ls; rm -rf x', 'ls\nrm x', 'ls && rm x', 'ls # \\\nrm x', 'lsof', './ls', 'git push', 'git', 'l?']],
  ['piped', ['ls | cat', 'ls |& cat', 'ls & pwd', 'ls &']],
  ['redirected', ['ls > a', '>a ls', 'ls 2>&1', 'cat < a', 'cat <<E\na\nE', 'cat <<< a']],
  ['substituted', ['cat $(ls)', 'cat "$(ls)"', 'cat `ls`', 'cat <(ls)', 'cat "$\\\n(ls)"', 'ls [$(pwd)]']],
  ['expanded', ['echo $A', 'echo "${A}"', 'echo $((1))', 'echo $[1]', 'A=1 ls', 'A=1', "find $'-delete'"]],
  ['structured', ['(ls)', '{ ls; }', 'ls() { pwd; }', 'if ls; then ls; fi', '! ls', 'time ls', '[[ a ]]']],
  ['unparsable', ['', '# a', 'ls "a', 'ls )', 'ls (a', 'ls a\\', 'ls $[a', 'ls &&', 'ls ;; pwd', 'ls\rpwd', 'ls \0']],
  [
    'a risky find',
    ['find . -exec rm {} \\;', 'find -execdir a +', 'find -ok a', `find -de'let'e`, 'find -fprintf a b'],
  ],
  ['a risky option', ['sort -o a', 'sort -roa', 'sort --out=a', 'sort --compress-prog a', 'rg --pre=a b']],
  ['a risky git', ['git -c a=b log', 'git diff --output=a', 'git log --ext-diff', 'git show --outp a']],
  ['smuggling', ['find . -{delete,print}', 'find . {-a}b,-delete}', 'find *', 'find . -del*', 'sort ?o', 'rg a [-]*']],
  ['outside', ['cat /etc/a', 'ls ..', 'cat ../checkout-2/a', 'grep -f/etc/a', 'grep --file=../a', 'grep -f../a']],
  ['outside by expansion', ['ls ~', 'ls ~root', 'cat ~/attachments/../a', 'cat .*/a', 'cat /desk/*/a']],
])('a command that is %s', (_, commands) => {
  it.each(commands)('asks: %j', (command) => expect(verdictOn({ command })).toBe('ask'));
});

it.each<[unknown, string]>([
  [{ cmd: 'ls' }, 'allow'],
  [{ command: ['grep', '$(a); b', "c'd"] }, 'allow'],
  [{ command: 'cat ../a', workdir: 'docs', cwd: CHECKOUT }, 'allow'],
  [{ command: 'cat ../a', cwd: 'docs' }, 'ask'],
  [{ command: 'ls', workdir: '/etc' }, 'ask'],
  [{ command: 'ls', workdir: 5 }, 'ask'],
  [{ command: 'git status', workdir: 'docs' }, 'ask'],
  [{ command: ['bash', '-c', 'ls'] }, 'ask'],
  [{ command: 'ls', cmd: 'rm x' }, 'ask'],
  [undefined, 'ask'],
])('the input %j: %s', (input, verdict) => expect(verdictOn(input)).toBe(verdict));

it.each([
  ['npm test', 'npm test -- a', 'allow'],
  ['npm test', 'ls', 'ask'],
  ['npm test', 'npm test --script-shell=a', 'ask'],
  ['git', 'git -c a=b status', 'ask'],
  ['python3', 'python3 a.py -c', 'allow'],
  ['python3', 'python3 -Bc a', 'ask'],
  ['uniq', 'uniq a b', 'ask'],
  ['env', 'env rm x', 'ask'],
])('with %j listed, %j: %s', (entry, command, verdict) => expect(verdictOn({ command }, [entry])).toBe(verdict));

it('asks about what is too long or too deep', () => {
  expect(verdictOn({ command: 'ls '.padEnd(20_000, 'a') })).toBe('allow');
  expect(verdictOn({ command: 'ls '.padEnd(20_001, 'a') })).toBe('ask');
  expect(verdictOn({ command: `ls ${'$('.repeat(9000)}` })).toBe('ask');
});

it('never lets a second command ride on a safe or granted one', async () => {
  const word = fc.constantFrom('-l', 'a', '"b;c"', "'#'", '\\;', 'd#', '"\'"', '\\\\', '*.md');
  const tail = fc.constantFrom('; rm x', '\nrm x', '&& rm x', '|| rm x', '| rm x', '& rm x', '$(rm x)', '"`rm x`"');
  await fc.assert(
    fc.property(fc.array(word), tail, (words, rest) => {
      const safe = ['ls', ...words, '.'].join(' ');
      expect(verdictOn({ command: safe })).toBe('allow');
      expect(verdictOn({ command: safe + rest })).toBe('ask');
      expect(actOf(running({ command: safe + rest }), CHECKOUT).pattern.shown).toBeNull();
    }),
    { seed: 1, numRuns: 300 },
  );
});

it('takes a request of any shape', async () => {
  const value = fc.oneof(fc.string(), fc.jsonValue());
  const rawInput = fc.oneof(
    value,
    fc.dictionary(fc.constantFrom('command', 'workdir', 'files', 'diff', 'path'), value),
  );
  const kind = fc.constantFrom('execute', 'edit', 'read', 'other');
  const request = fc.record({ kind, rawInput, title: value, locations: value, content: value }, { requiredKeys: [] });
  await fc.assert(
    fc.property(request, (toolCall) => {
      expect(judge('allowlist', toolCall as ToolCallUpdate, CHECKOUT)).toMatch(/allow|ask/);
      expect(actOf(toolCall as ToolCallUpdate, CHECKOUT).detail).not.toContain('cannot be displayed');
    }),
    { seed: 1, numRuns: 300 },
  );
});
