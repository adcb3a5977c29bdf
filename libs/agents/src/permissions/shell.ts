import { type AndOr, type CommandArgument, parse, type PipelineNode, type Redirection, type WordPart } from 'unbash';

const MAX_LENGTH = 20_000;

/** A word that means the same to a shell with or without quotes. */
export const PLAIN_WORD = /^[\w@%+=:,./-]+$/;

// Where the parser and bash can disagree: control characters, a line continued in mid-word (which can hide a `$(`),
// a backslash at the very end, and an unclosed `$[`.
const AMBIGUOUS = /(?![\t\n])\p{Cc}|\S\\\n|\\$|\$\[/u;
// The parser misses some brace expansions, such as `{a}b,c}`.
const BRACES = /^[^{]*\{.*(,|\.\.)/s;

/** A word with its quoting resolved. The shell may yet replace a glob with the names of files. */
export interface Word {
  value: string;
  isGlob: boolean;
}

/** The words of each command, if the script is only simple commands joined by `;`, `&&`, `||` or newlines. */
export function simpleCommands(script: string): Word[][] | null {
  if (script.length > MAX_LENGTH || AMBIGUOUS.test(script)) return null;
  try {
    const tree = parse(script);
    const commands = tree.commands.flatMap(({ command, background }) =>
      background ? [null] : commandsIn(command, script),
    );
    return commands.length > 0 && commands.every((words) => words !== null) && !tree.errors?.length ? commands : null;
  } catch {
    // Deep nesting can exhaust the stack.
    return null;
  }
}

export function quoted(word: string): string {
  return PLAIN_WORD.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}

function commandsIn(node: PipelineNode | AndOr, script: string): (Word[] | null)[] {
  if (node.type === 'AndOr') return node.commands.flatMap((command) => commandsIn(command, script));
  if (node.type !== 'Command' || !node.name || node.prefix.length > 0) return [null];
  // The parser drops the parenthesis of `ls (a` without an error.
  if (/^[ \t\\\n]*\(/.test(script.slice(node.name.end))) return [null];
  const words = [node.name, ...node.suffix].map(wordOf);
  return [words.every((word) => word !== null) ? words : null];
}

function wordOf(node: CommandArgument | Redirection): Word | null {
  if (node.type !== 'Word' || !(node.parts ?? []).every(isFixed)) return null;
  const unquoted = node.parts?.map(({ type, text }) => (type.endsWith('Quoted') ? '' : text)).join('') ?? node.text;
  const active = unquoted.replace(/\\./gs, '');
  return BRACES.test(active) ? null : { value: node.value, isGlob: /[*?[]/.test(active) };
}

function isFixed(part: WordPart): boolean {
  if (part.type === 'DoubleQuoted' || part.type === 'Glob') return (part.parts ?? []).every(isFixed);
  return part.type === 'Literal' || part.type === 'SingleQuoted';
}
