import { z } from 'zod';
import type { Command } from './request.js';
import { isRisky } from './risks.js';
import { PLAIN_WORD, simpleCommands, type Word } from './shell.js';
import type { Workspace } from './workspace.js';

export const DEFAULT_SAFE_COMMANDS: readonly string[] = [
  'ls',
  'cat',
  'head',
  'tail',
  'wc',
  'grep',
  'rg',
  'find',
  'pwd',
  'echo',
  'diff',
  'sort',
  'cut',
  'stat',
  'git status',
  'git diff',
  'git log',
  'git show',
  'git blame',
  'git ls-files',
];

/** One entry of a bot's list: a program, and optionally the words that must follow it. */
export const SafeCommand: z.ZodType<string> = z
  .string()
  .max(200, 'A safe command has at most 200 characters.')
  .overwrite((typed) =>
    typed
      .trim()
      .replace(/[ \t]+/g, ' ')
      .replace(/ \*$/, ''),
  )
  .superRefine((entry, context) => {
    const message = faultOf(entry);
    if (message) context.addIssue({ code: 'custom', message });
  });

function faultOf(entry: string): string | undefined {
  if (!entry) return 'A safe command needs a program, such as "git status".';
  const odd = entry.split(' ').find((word) => !PLAIN_WORD.test(word));
  if (odd) return `${JSON.stringify(odd)} is not a plain word: leave out quotes, wildcards, operators and line breaks.`;
  const [words] = simpleCommands(entry) ?? [];
  if (!words || entry.startsWith('-')) return `"${entry}" does not start with a program.`;
  return isRisky(words) ? `"${entry}" can run other programs or write files, so it always asks.` : undefined;
}

export function isSafe({ script, folders }: Command, workspace: Workspace, entries: readonly string[]): boolean {
  const isListed = (words: Word[]): boolean =>
    entries.some((entry) => entry.split(' ').every((word, index) => words[index]?.value === word));
  const staysInside = ([name, ...args]: Word[], folder: string): boolean =>
    // Plain edits can dress a subfolder up as a repository, whose configuration git would obey.
    workspace.holds(args, folder) && (name?.value !== 'git' || folder === workspace.checkout);
  const passes = (words: Word[]): boolean =>
    isListed(words) && !isRisky(words) && folders.every((folder) => staysInside(words, folder));
  return simpleCommands(script)?.every(passes) ?? false;
}
