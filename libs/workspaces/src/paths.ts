import { Refusal } from '#libs/foundation';

/** What a runtime is given as its instructions and skills. */
export const APPROVED_PATHS = ['AGENTS.md', 'skills', 'tools'];

const PROTECTED_AT_TOP = /^(skills|tools)(\/|$)/i;
const PROTECTED_ANYWHERE =
  /(^|\/)((AGENTS(\.override)?|CLAUDE(\.local)?|GEMINI|CONTEXT|copilot-instructions)\.md|opencode\.jsonc?|\.mcp\.json|\.(agents|claude|codex|copilot|dsh|opencode|pi))(\/|$)/i;

/** A protected file changes the bot for everyone, so an agent's change to one waits for a maintainer. */
export function isProtected(path: string): boolean {
  return PROTECTED_AT_TOP.test(path) || PROTECTED_ANYWHERE.test(path);
}

export function checkedPath(path: string): string {
  const problem = problemWith(path);
  if (problem) throw new Refusal('invalid', 'invalid_path', `A file's path ${problem}.`);
  return path;
}

function problemWith(path: string): string | undefined {
  const names = path.split('/');
  if (path.includes('\0') || !path.isWellFormed()) return 'cannot hold NUL or half a surrogate pair';
  if (names.some((name) => ['', '.', '..'].includes(name))) return 'cannot have an empty part, "." or ".."';
  if (names.some((name) => name.toLowerCase() === '.git')) return 'cannot lead into ".git"';
  if (Buffer.byteLength(path) > 1024 || names.some((name) => Buffer.byteLength(name) > 255))
    return 'can be 1,024 bytes long, and 255 in each part';
  return undefined;
}
