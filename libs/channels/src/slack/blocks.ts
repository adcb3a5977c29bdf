import { z } from 'zod';

const DEEPEST_NESTING = 10;

export const Block = z.looseObject({ type: z.string() });

const Element = z
  .object({
    type: z.string(),
    text: z.unknown(),
    url: z.string(),
    user_id: z.string(),
    value: z.number(),
    elements: z.unknown(),
    fields: z.unknown(),
  })
  .partial();
const Table = z.object({ type: z.literal('table'), rows: z.array(z.array(z.unknown())) });

/** The words of a block, in the markup that a message's text has. */
export function wordsOfBlock(block: unknown): string {
  const rows = Table.safeParse(block).data?.rows;
  if (!rows) return wordsOf(block, 0);
  return rows
    .map((cells) => `| ${cells.map((cell) => wordsOf(cell, 0).replaceAll('\n', ' ')).join(' | ')} |`)
    .join('\n');
}

function wordsOf(value: unknown, depth: number, separator = '\n'): string {
  if (typeof value === 'string') return value;
  if (typeof value !== 'object' || depth > DEEPEST_NESTING) return '';
  if (Array.isArray(value))
    return value
      .map((item) => wordsOf(item, depth + 1))
      .filter(Boolean)
      .join(separator);
  const { type = '', text, url, user_id, value: number, elements, fields } = Element.safeParse(value).data ?? {};
  if (type === 'user' && user_id) return `<@${user_id}>`;
  if (type === 'link' && url) return typeof text === 'string' ? `<${url}|${text}>` : `<${url}>`;
  // Only `mrkdwn` comes escaped.
  if (typeof text === 'string') return type === 'mrkdwn' ? text : text.replaceAll('&', '&amp;').replaceAll('<', '&lt;');
  if (number !== undefined) return String(number);
  const isLine = type.startsWith('rich_text_') && type !== 'rich_text_list';
  return [wordsOf(text, depth + 1), wordsOf(elements, depth + 1, isLine ? '' : '\n'), wordsOf(fields, depth + 1)]
    .filter(Boolean)
    .join('\n');
}
