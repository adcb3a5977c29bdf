import type { Root, RootContent } from 'mdast';
import { toString } from 'mdast-util-to-string';
import { visit } from 'unist-util-visit';
import { asCommonMark } from '../markdown/common-mark.js';
import { type Form, Forms } from '../markdown/forms.js';
import { INVISIBLE } from '../markdown/pings.js';
import { asPlainText, NO_MARKUP } from '../markdown/plain-text.js';
import { withoutFences } from './markup.js';

const DEEPEST_HEADING = 3;
/** An escape, code, or a character that the serializer wrote as an entity, which Discord would show as it is. */
const ENTITY = /\\.|(`+)[^]*?\1|&#x([\dA-F]+);/g;

/** What Discord has in the place of a node, if it lacks that. */
function substituteFor(node: Root | RootContent): RootContent | undefined {
  if (node.type === 'table') {
    const fenced = asPlainText([node], NO_MARKUP);
    return { type: 'code', value: withoutFences(fenced.slice(fenced.indexOf('\n') + 1, fenced.lastIndexOf('\n'))) };
  }
  if (node.type === 'thematicBreak') return { type: 'paragraph', children: [{ type: 'text', value: '———' }] };
  if (node.type !== 'link') return undefined;
  const label = toString(node);
  if (!/^http/i.test(node.url))
    return { type: 'text', value: node.url.endsWith(label) ? label : `${label} (${node.url})` };
  // It does not mask a link with what looks like an address.
  return label === node.url ? { type: 'html', value: `<${label.replace(/[\s<>]/g, encodeURI)}>` } : undefined;
}

function adapted(blocks: RootContent[], isRich: boolean): RootContent[] {
  const root: Root = { type: 'root', children: structuredClone(blocks) };
  visit(root, (node, index = 0, parent) => {
    const substitute = isRich || node.type === 'table' ? substituteFor(node) : undefined;
    if (substitute) parent?.children.splice(index, 1, substitute);
    if (node.type === 'code' || node.type === 'inlineCode') node.value = withoutFences(node.value);
    if (node.type === 'code') Object.assign(node, { lang: node.lang?.match(/^[\w+#-]+$/)?.[0], meta: null });
    // Spoilers and small print.
    if (node.type === 'text') node.value = node.value.replace(/\|(?=\|)|-(?=#)/g, `$&${INVISIBLE}`);
    if (node.type === 'heading' && node.depth > DEEPEST_HEADING) node.depth = DEEPEST_HEADING;
    const first = node.type === 'listItem' && typeof node.checked === 'boolean' && node.children[0];
    if (first && first.type === 'paragraph') {
      first.children.unshift({ type: 'text', value: node.checked ? '☑ ' : '☐ ' });
      node.checked = null;
    }
  });
  return root.children;
}

function asMarkdown(blocks: RootContent[]): string {
  return asCommonMark(adapted(blocks, true)).replace(ENTITY, (written, _fence, code: string | undefined) =>
    code && code.length <= 5 ? String.fromCodePoint(parseInt(code, 16)) : written,
  );
}

const asText = (blocks: RootContent[]): string => asPlainText(adapted(blocks, false), NO_MARKUP);

const form = (name: string, render: Form['render'], size: number): Form => ({
  name,
  render,
  sizeOf: (rendered) => rendered.length,
  limits: { size },
});

export const DISCORD_FORMS = new Forms([
  form('markdown', asMarkdown, 2000),
  form('text', asText, 2000),
  form('parts', asText, 1000),
]);
