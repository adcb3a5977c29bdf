import { styleText } from 'node:util';
import { counted, type Finding } from '#libs/custody';

const MARKS = {
  ok: ['ok', 'green'],
  skipped: ['-', 'dim'],
  warning: ['WARN', 'yellow'],
  failure: ['FAIL', 'red'],
} as const;
const MARK_WIDTH = 6;
const CHECK_WIDTH = 14;

export function linesOf({ check, status, message, remedy }: Finding): string {
  const [mark, colour] = MARKS[status];
  const text = [message, ...(remedy ? [`To do: ${remedy}`] : [])].join('\n');
  const indented = text.replaceAll('\n', `\n${' '.repeat(MARK_WIDTH + CHECK_WIDTH)}`);
  return styleText(colour, mark.padEnd(MARK_WIDTH)) + check.padEnd(CHECK_WIDTH) + indented;
}

export function verdictOf(findings: Finding[]): string {
  const { failure = [], warning = [] } = Object.groupBy(findings, ({ status }) => status);
  return failure.length + warning.length === 0
    ? 'Nothing is wrong.'
    : `${counted(failure.length, 'failure')}, ${counted(warning.length, 'warning')}.`;
}
