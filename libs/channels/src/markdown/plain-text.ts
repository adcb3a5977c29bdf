import type { List, Nodes, RootContent, Table } from 'mdast';
import { toString } from 'mdast-util-to-string';

/** What little markup a platform's plain messages have. */
export interface Dialect {
  escape(text: string): string;
  emphasize(kind: 'strong' | 'emphasis' | 'delete', text: string): string;
  link(url: string, label: string): string;
}

export const NO_MARKUP: Dialect = {
  escape: (text) => text,
  emphasize: (kind, text) => (kind === 'delete' ? `~${text}~` : text),
  link: (url, label) => (label === url ? url : `${label} (${url})`),
};

export function asPlainText(blocks: RootContent[], dialect: Dialect): string {
  const all = (nodes: Nodes[], separator = ''): string => nodes.map(one).join(separator);
  const fenced = (code: string): string => `\`\`\`\n${dialect.escape(code)}\n\`\`\``;

  const list = ({ ordered, start, children }: List): string[] =>
    children.map((item, index) => {
      const marker =
        (ordered ? `${(start ?? 1) + index}. ` : '• ') + (item.checked ? '☑ ' : item.checked === false ? '☐ ' : '');
      return marker + all(item.children, '\n').replaceAll('\n', '\n    ');
    });

  function one(node: Nodes): string {
    switch (node.type) {
      case 'text':
        return dialect.escape(node.value);
      case 'inlineCode':
        return `\`${dialect.escape(node.value)}\``;
      case 'code':
        return fenced(node.value);
      case 'table':
        return fenced(aligned(node));
      case 'strong':
      case 'emphasis':
      case 'delete':
        return dialect.emphasize(node.type, all(node.children));
      case 'heading':
        return dialect.emphasize(
          'strong',
          all(node.children.flatMap((child) => (child.type === 'strong' ? child.children : child))),
        );
      case 'link':
        return dialect.link(node.url, toString(node));
      case 'list':
        return list(node).join('\n');
      case 'blockquote':
        return all(node.children, '\n').replace(/^/gm, '> ');
      case 'break':
        return '\n';
      case 'thematicBreak':
        return '———';
      case 'footnoteReference':
        return dialect.escape(`[${node.identifier}]`);
      case 'footnoteDefinition':
        return `${dialect.escape(`[${node.identifier}]`)} ${all(node.children, '\n')}`;
      default:
        return 'children' in node ? all(node.children) : '';
    }
  }
  return all(blocks, '\n\n');
}

const WIDEST_PADDED_CELL = 40;

/** In a fixed-width font, a Chinese character takes two columns. */
const widthOf = (text: string): number =>
  text.length + (text.match(/[\p{Script=Han}\u3000-\u30ff\uff01-\uff60]/gu)?.length ?? 0);

function aligned({ children }: Table): string {
  const rows = children.map((row) => row.children.map((cell) => asPlainText([cell], NO_MARKUP).replaceAll('\n', ' ')));
  const widths: number[] = [];
  for (const row of rows)
    for (const [column, cell] of row.entries())
      widths[column] = Math.max(widths[column] ?? 0, Math.min(widthOf(cell), WIDEST_PADDED_CELL));
  const padded = (cell: string, column: number): string =>
    cell + ' '.repeat(Math.max(0, (widths[column] ?? 0) - widthOf(cell)));
  return rows.map((row) => row.map(padded).join(' | ').trimEnd()).join('\n');
}
