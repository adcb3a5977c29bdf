import { styleText } from 'node:util';
import { type Card, typedForm } from '#libs/turn-view';

type Style = Parameters<typeof styleText>[0];

const COLOURS: Record<Card['tone'], Style> = {
  busy: 'blue',
  asking: 'yellow',
  good: 'green',
  bad: 'red',
  plain: 'gray',
};

export const styled = (style: Style, text: string): string => styleText(style, text, { stream: process.stderr });

/** An agent's words must not steer the terminal. */
export function printable(text: string): string {
  return text.replace(/(?![\n\t])\p{Cc}/gu, '');
}

/** A card as a terminal draws it. Its buttons are the commands that they stand for. */
export function cardLines({ title, tone, sections, selects, buttons, footer }: Card): string[] {
  const commands = buttons.map((button) => {
    const markers = selects.map(({ options }) => ` ${options[0]?.split('.')[0]}`).join('');
    return `${styled('cyan', printable(typedForm(button, '/') + markers))} ${button.label}`;
  });
  const body = [
    ...sections.flatMap((section) =>
      'code' in section ? section.code.split('\n').map((line) => `  ${line}`) : section.lines,
    ),
    ...selects.flatMap(({ label, options }) => [
      ...(selects.length > 1 ? [label] : []),
      ...options.map((option) => `  ${option}`),
    ]),
  ];
  return [
    styled('bold', printable(title)),
    ...body.map(printable),
    ...(commands.length > 0 ? [commands.join('   ')] : []),
    ...(footer ? [styled('dim', printable(footer))] : []),
  ].map((line) => `${styled(COLOURS[tone], '│')} ${line}`);
}

/** Workmate's own answers are Markdown. A diff stands without its fence, headings without their stars, and names without their escapes. */
export function answerText(markdown: string): string {
  const diff = /^`{3,}diff\n([^]*)\n`{3,}$/.exec(markdown)?.[1];
  if (diff === undefined) return printable(markdown.replace(/(?<!\\)\*\*/g, '').replace(/\\([\\`*[\]<~|_])/g, '$1'));
  return printable(diff).replace(/^[+-].*/gm, (line) => styleText(line.startsWith('+') ? 'green' : 'red', line));
}
