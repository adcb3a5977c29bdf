import type { Paragraph, RootContent, TableRow } from 'mdast';

/** Where text is best cut, best first: after a line, a sentence, a word. */
const BOUNDARIES = [/\n/g, /[。！？；]|[.!?;] /g, /[\s，、]/g];

const graphemes = new Intl.Segmenter();

/** Two nodes that together say what this one does, each whole in itself: code keeps its fences, and a table its head. */
export function halve(node: RootContent): [RootContent, RootContent] | undefined {
  if (node.type === 'table') {
    const [head, ...rows] = node.children;
    if (!head) return undefined;
    if (rows.length < 2) return [asParagraph(head), asParagraph(rows[0])];
    const middle = rows.length >> 1;
    return [
      { ...node, children: [head, ...rows.slice(0, middle)] },
      { ...node, children: [head, ...rows.slice(middle)] },
    ];
  }
  if ('value' in node) {
    const cut = cutOf(node.value);
    if (cut === 0) return undefined;
    return [
      { ...node, value: node.value.slice(0, cut).replace(/\n$/, '') },
      { ...node, value: node.value.slice(cut) },
    ];
  }
  if (!('children' in node)) return undefined;

  const [only, second] = node.children;
  const children = second ? node.children : only && halve(only);
  if (!children) return undefined;
  const middle = middleOf(children);
  const start = node.type === 'list' && node.ordered && second ? { start: (node.start ?? 1) + middle } : {};
  return [
    { ...node, children: children.slice(0, middle) } as RootContent,
    { ...node, ...start, children: children.slice(middle) } as RootContent,
  ];
}

/** By length, so that one long child does not leave a short one in a message of its own more often than it must. */
function middleOf(children: RootContent[]): number {
  const lengths = children.map((child) => JSON.stringify(child).length);
  let left = lengths.reduce((sum, length) => sum + length) / 2;
  return Math.max(
    1,
    lengths.findIndex((length) => (left -= length) < 0),
  );
}

function cutOf(text: string): number {
  const middle = text.length >> 1;
  for (const boundary of BOUNDARIES) {
    const cuts = Array.from(text.matchAll(boundary), (match) => match.index + match[0].length);
    const nearest = cuts.reduce((best, cut) => (Math.abs(cut - middle) < Math.abs(best - middle) ? cut : best), 0);
    if (Math.abs(nearest - middle) < text.length * 0.4) return nearest;
  }
  return graphemes.segment(text).containing(middle)?.index ?? 0;
}

function asParagraph(row: TableRow | undefined): Paragraph {
  const cells = row?.children.flatMap((cell) => [{ type: 'text', value: ' | ' } as const, ...cell.children]) ?? [];
  return { type: 'paragraph', children: cells.slice(1) };
}
