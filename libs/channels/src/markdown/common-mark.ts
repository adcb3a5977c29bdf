import type { PhrasingContent, Root, RootContent } from 'mdast';
import { gfmToMarkdown } from 'mdast-util-gfm';
import { defaultHandlers, type Options, toMarkdown } from 'mdast-util-to-markdown';
import { visit } from 'unist-util-visit';
import { INVISIBLE } from './pings.js';

const OPTIONS: Options = {
  extensions: [gfmToMarkdown({ tablePipeAlign: false })],
  bullet: '-',
  rule: '-',
  resourceLink: true,
  handlers: {
    // Chat shows every line break.
    break: (_node, _parent, state) => (state.stack.includes('tableCell') ? ' ' : '\n'),
    text: (...call: Parameters<typeof defaultHandlers.text>) =>
      defaultHandlers.text(...call).replace(/(?<=[\p{L}\p{N}])\\_(?=[\p{L}\p{N}])/gu, '_'),
  },
};

const isLetter = (character: string | undefined): boolean => /[^\s\p{P}\p{S}]/u.test(character ?? '');
const edgeOf = (node: RootContent | undefined, end: 0 | -1): string | undefined =>
  node?.type === 'text' ? node.value.at(end) : undefined;

/** For platforms that read Markdown themselves. */
export function asCommonMark(blocks: RootContent[]): string {
  const root: Root = { type: 'root', children: structuredClone(blocks) };
  // CommonMark finds no bold in **库存：**很低, because punctuation inside the marks meets a letter outside.
  visit(root, (node, index = 0, parent) => {
    if (node.type !== 'strong' && node.type !== 'emphasis' && node.type !== 'delete') return;
    const filler: PhrasingContent = { type: 'text', value: INVISIBLE };
    if (isLetter(edgeOf(parent?.children[index - 1], -1)) && !isLetter(edgeOf(node.children[0], 0)))
      node.children.unshift(filler);
    if (isLetter(edgeOf(parent?.children[index + 1], 0)) && !isLetter(edgeOf(node.children.at(-1), -1)))
      node.children.push(filler);
  });
  return toMarkdown(root, OPTIONS).trimEnd();
}
