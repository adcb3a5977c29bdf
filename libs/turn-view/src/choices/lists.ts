const NUMERALS = '一二三四五六七八九十';
const NAME = String.raw`(?:方案|选项|路线|做法|思路|方式|版本|option|plan|approach|choice|alternative|version)`;

/** Each captures the marker, and then the rest of the line. */
const STYLES = {
  named: new RegExp(
    String.raw`^【?${NAME}\s*#?(\d{1,2}|[a-z]|[${NUMERALS}])(?![a-z\d])】?\s*(?:[:.、,)—–|·-]+|(?=[\s(]|$)|(?<=】))\s*(.*)`,
    'i',
  ),
  letter: /^[([]?([a-z])(?:[)\]、:]|\.(?![a-z]\.)|\s[—–-]\s)\s*(.*)/i,
  number: new RegExp(String.raw`^[([第]?(\d{1,2}|[${NUMERALS}])(?:种:|[)\]、\u20e3]|[.:](?!\d))\s*(.*)`),
};

export interface Item {
  marker: string;
  label: string;
  line: number;
}

/** Items that are marked alike and counted up from the first. */
export interface List {
  style: keyof typeof STYLES;
  items: Item[];
  /** Of its first item. A heading's is below zero. */
  depth: number;
}

export interface Line {
  /** Without Markdown's marks. */
  text: string;
  depth: number;
  isBullet: boolean;
}

/** Code and quotations count as empty lines. */
export function linesOf(markdown: string): Line[] {
  let fence: string | undefined;
  return markdown.split('\n').map((raw) => {
    const mark = /^\s*(`{3,}(?=[^`]*$)|~{3,})/.exec(raw)?.[1];
    const isCode = fence !== undefined || mark !== undefined;
    if (mark) fence = fence === undefined ? mark : mark.startsWith(fence) ? undefined : fence;
    const [lead = '', indent = '', hashes = '', bullet = ''] = /^(\s*)(?:(#{1,6})\s+|([-*+•])\s+)?/.exec(raw) ?? [];
    const text = raw
      .slice(lead.length, 1000)
      .replace(/\*+|__|`|\ufe0f/g, '')
      .replace(/^[①-⑳]/, '$&.')
      .trim();
    return {
      text: isCode || /^(>|[-_=]{3,}$)/.test(text) ? '' : text,
      depth: hashes ? hashes.length - 7 : indent.length + (bullet ? 1 : 0),
      isBullet: bullet !== '',
    };
  });
}

function placeOf(marker: string): number {
  if (/\d/.test(marker)) return Number(marker);
  return NUMERALS.indexOf(marker) + 1 || marker.toLowerCase().charCodeAt(0) - 96;
}

/** In the order of their first lines. One list may lie inside another. */
export function listsOf(lines: Line[]): List[] {
  const lists: List[] = [];
  for (const [line, { text, depth }] of lines.entries()) {
    for (const style of ['named', 'letter', 'number'] as const) {
      const plain = text.normalize('NFKC');
      const [, marker, rest = ''] = STYLES[style].exec(plain) ?? [];
      if (!marker) continue;
      const place = placeOf(marker);
      // The label keeps the punctuation that it was written with.
      const label = !rest
        ? (lines[line + 1]?.text ?? '')
        : plain.length === text.length
          ? text.slice(-rest.length)
          : rest;
      const item = { marker: NUMERALS.includes(marker) ? String(place) : marker, label, line };
      if (place === 1) lists.push({ style, depth, items: [item] });
      else
        lists
          .findLast((list) => list.style === style && list.depth === depth && list.items.length === place - 1)
          ?.items.push(item);
      break;
    }
  }
  return lists.filter(({ items }) => items.length > 1);
}
