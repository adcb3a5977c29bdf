import type { Definition, Link, Nodes, PhrasingContent, RootContent } from 'mdast';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { gfmFromMarkdown } from 'mdast-util-gfm';
import { toString } from 'mdast-util-to-string';
import { cjkFriendlyExtension } from 'micromark-extension-cjk-friendly';
import { gfm } from 'micromark-extension-gfm';
import { visit } from 'unist-util-visit';

const SAFE_LINK = /^(https?:\/\/|mailto:)/i;
const FLOW_PARENTS = new Set(['root', 'blockquote', 'listItem', 'footnoteDefinition']);
const DEEPEST_NESTING = 40;

/** A bare address runs on to the next space, and Chinese has none. So a rare one is put in for the parser, and taken out again. */
const ADDRESS = /((?:https?:\/\/|www\.)[^\s，。；：！？、（）【】「」“”]+)([，。；：！？、（）【】「」“”]?)/gi;
const STOPPER = '\u2006';

interface References {
  definitions: Map<string, Definition>;
  used: Set<string>;
}

const text = (value: string): PhrasingContent => ({ type: 'text', value });

/**
 * An answer's blocks, each of which stands by itself. What a platform would act on is gone: HTML is text, an image is
 * a link, and a link leads only to the web or to an e-mail address. Throws a RangeError where it is nested too deeply.
 */
export function parseAnswer(markdown: string): RootContent[] {
  const stopped = markdown.replace(ADDRESS, (all, address: string, mark: string) =>
    mark ? address + STOPPER + mark : all,
  );
  const root = fromMarkdown(stopped, {
    // A single tilde is a range, as in 3~5.
    extensions: [gfm({ singleTilde: false }), cjkFriendlyExtension()],
    mdastExtensions: [gfmFromMarkdown()],
  });
  const references: References = { definitions: new Map(), used: new Set() };
  visit(root, (node) => {
    delete node.position;
    if ('value' in node) node.value = node.value.replaceAll(STOPPER, '');
    if ('url' in node) node.url = node.url.replaceAll(STOPPER, '');
    if (node.type === 'linkReference' || node.type === 'imageReference') references.used.add(node.identifier);
    if (node.type === 'definition' && !references.definitions.has(node.identifier))
      references.definitions.set(node.identifier, node);
  });
  return root.children.flatMap((block) => tamed(block, [root], references));
}

function tamed(node: RootContent, ancestors: Nodes[], references: References): RootContent[] {
  if (ancestors.length > DEEPEST_NESTING) throw new RangeError('The answer is nested too deeply.');
  if ('children' in node)
    Object.assign(node, { children: node.children.flatMap((child) => tamed(child, [...ancestors, node], references)) });
  const urlOf = (identifier: string): string => references.definitions.get(identifier)?.url ?? '';
  switch (node.type) {
    case 'definition': {
      // One that nothing refers to is meant to be read, as in a list of sources.
      if (references.used.has(node.identifier)) return [];
      const title = node.title ? [text(` ${node.title}`)] : [];
      return [
        {
          type: 'paragraph',
          children: [text(`[${node.label ?? ''}]: `), ...linkTo(node.url, [text(node.url)]), ...title],
        },
      ];
    }
    case 'html':
      if (FLOW_PARENTS.has(ancestors.at(-1)?.type ?? '')) return [{ type: 'paragraph', children: [text(node.value)] }];
      return [/^<br\s*\/?>$/i.test(node.value) ? { type: 'break' } : text(node.value)];
    case 'link':
      return linkTo(node.url, node.children);
    case 'linkReference':
      return linkTo(urlOf(node.identifier), node.children);
    case 'image':
    case 'imageReference': {
      const url = node.type === 'image' ? node.url : urlOf(node.identifier);
      const label = [text(node.alt || url)];
      return ancestors.some(({ type }) => type === 'link' || type === 'linkReference') ? label : linkTo(url, label);
    }
    default:
      return [node];
  }
}

function linkTo(url: string, children: Link['children']): PhrasingContent[] {
  const label = toString(children);
  if (SAFE_LINK.test(url)) return [{ type: 'link', url, children: label ? children : [text(url)] }];
  return url && url !== label ? [...children, text(` (${url})`)] : children;
}
