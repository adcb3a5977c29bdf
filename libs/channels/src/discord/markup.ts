import { INVISIBLE } from '../markdown/pings.js';

/** What can begin a style, a list, a mention, an emoji or a link. */
const MARKS = /[\\*_~`|<>#+[\]:@-]|(?<=^\s*\d+|discord)\./gim;

/** Reads as it is written, and is at most twice as long. */
export function escaped(text: string): string {
  return text.replace(MARKS, '\\$&');
}

/** Three backticks end a code block wherever they stand, as Discord knows no longer fence. */
export function withoutFences(code: string): string {
  return code.replace(/`{3,}/g, (run) => run.split('').join(INVISIBLE));
}
