import type { Definition, Link, Nodes, PhrasingContent, RootContent } from 'mdast';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { gfmFromMarkdown } from 'mdast-util-gfm';
import { toString } from 'mdast-util-to-string';
import { cjkFriendlyExtension } from 'micromark-extension-cjk-friendly';
import { gfm } from 'micromark-extension-gfm';
import { visit } from 'unist-util-visit';

const SAFE_LINK = /^(https?:\/\/|mailto:)/i;
const CHINESE_PUNCTUATION = /[，。；：！？、（）【】「」“”]/;
const FLOW_PARENTS = new Set(['root', 'blockquote', 'listItem', 'footnoteDefinition']);

const text = (value: string): PhrasingContent => ({ type: 'text', value });

/**
 * An answer's blocks, each of which stands by itself. What a platform would act on is gone: HTML is text, an image is
 * a link, and a link leads only to the web or to an e-mail address.
 */
export function parseAnswer(markdown: string): RootContent[] {
  const root = fromMarkdown(markdown, {
    // A single tilde is a range, as in 3~5.
    extensions: [gfm({ singleTilde: false }), cjkFriendlyExtension()],
    mdastExtensions: [gfmFromMarkdown()],
  });
  const definitions = new Map<string, Definition>();
  visit(root, 'definition', (definition) => {
    if (!definitions.has(definition.identifier)) definitions.set(definition.identifier, definition);
  });
  return tamed(root, root, definitions).flatMap((node) => (node.type === 'root' ? node.children : []));
}

function tamed(node: Nodes, parent: Nodes, definitions: Map<string, Definition>): Nodes[] {
  delete node.position;
  if ('children' in node)
    Object.assign(node, { children: node.children.flatMap((child) => tamed(child, node, definitions)) });
  switch (node.type) {
    case 'definition':
      return [];
    case 'html':
      if (FLOW_PARENTS.has(parent.type)) return [{ type: 'paragraph', children: [text(node.value)] }];
      return [/^<br\s*\/?>$/i.test(node.value) ? { type: 'break' } : text(node.value)];
    case 'link':
      return linkTo(node.url, node.children);
    case 'linkReference':
      return linkTo(definitions.get(node.identifier)?.url ?? '', node.children);
    case 'image':
    case 'imageReference': {
      const url = node.type === 'image' ? node.url : (definitions.get(node.identifier)?.url ?? '');
      const label = [text(node.alt || url)];
      return parent.type === 'link' || parent.type === 'linkReference' ? label : linkTo(url, label);
    }
    default:
      return [node];
  }
}

function linkTo(url: string, children: Link['children']): PhrasingContent[] {
  const label = toString(children);
  if (!SAFE_LINK.test(url)) return url && url !== label ? [...children, text(` (${url})`)] : children;
  // A bare address runs on to the next space, and Chinese has none.
  const end = label === url ? url.search(CHINESE_PUNCTUATION) : -1;
  if (end === -1) return [{ type: 'link', url, children: label ? children : [text(url)] }];
  return [{ type: 'link', url: url.slice(0, end), children: [text(url.slice(0, end))] }, text(url.slice(end))];
}
