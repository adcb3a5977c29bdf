import { DEFAULT_SAFE_COMMANDS, SafeCommand } from './safe-commands.js';

it.each([
  ['  git   status ', 'git status'],
  ['npm test  *', 'npm test'],
  ['./gradlew check', './gradlew check'],
  ...DEFAULT_SAFE_COMMANDS.map((entry) => [entry, entry]),
])('takes %j as %j', (typed, entry) => expect(SafeCommand.parse(typed)).toBe(entry));

it.each([
  [' ', 'needs a program'],
  ['*', '"*" is not a plain word'],
  ['ls; rm', '"ls;" is not a plain word'],
  ['ls\nrm', 'is not a plain word'],
  ['A=1 ls', 'does not start with a program'],
  ['xargs', 'always asks'],
  ['find -delete', 'always asks'],
  ['a'.repeat(201), 'at most 200'],
])('refuses %j: %s', (typed, cause) => expect(SafeCommand.safeParse(typed).error?.issues[0]?.message).toContain(cause));
