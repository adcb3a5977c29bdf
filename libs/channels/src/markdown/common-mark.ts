import type { PhrasingContent, Root, RootContent } from 'mdast';
import { gfmToMarkdown } from 'mdast-util-gfm';
import { defaultHandlers, type Options, toMarkdown } from 'mdast-util-to-markdown';
import { visit } from 'unist-util-visit';
import { INVISIBLE } from './pings.js';

/** How a character that would be markup is written: after a backslash, or as a numeric entity. */
export type Escaping = 'backslash' | 'entity';

/** The serializer also escapes what could not be markup, and a platform may show each backslash. */
const NEEDLESS = /(?<=[\p{L}\p{N}])\\(?=_[\p{L}\p{N}])|(?<!\\)\\(?=&(?!#?\w+;))/gu;

const optionsFor = (escaping: Escaping): Options => ({
  extensions: [gfmToMarkdown({ tablePipeAlign: false })],
  bullet: '-',
  rule: '-',
  resourceLink: true,
  handlers: {
    // Chat shows every line break.
    break: (_node, _parent, state) => (state.stack.includes('tableCell') ? ' ' : '\n'),
    link: Object.assign(
      (...call: Parameters<typeof defaultHandlers.link>) => defaultHandlers.link(...call).replace(NEEDLESS, ''),
      {
        peek: () => '[',
      },
    ),
    text: (...call: Parameters<typeof defaultHandlers.text>) => {
      const text = defaultHandlers.text(...call).replace(NEEDLESS, '');
      return escaping === 'entity'
        ? text.replace(/\\([!-/:-@[-`{-~])/g, (_pair, mark: string) => `&#${mark.charCodeAt(0)};`)
        : text;
    },
  },
});

const isLetter = (character: string | undefined): boolean => /[^\s\p{P}\p{S}]/u.test(character ?? '');
const edgeOf = (node: RootContent | undefined, end: 0 | -1): string | undefined =>
  node?.type === 'text' ? node.value.at(end) : undefined;

/** For platforms that read Markdown themselves. */
export function asCommonMark(blocks: RootContent[], escaping: Escaping = 'backslash'): string {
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
  return toMarkdown(root, optionsFor(escaping)).trimEnd();
}
