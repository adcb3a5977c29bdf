import type { ChoiceGroup } from '../view.js';

const NUMERALS = '一二三四五六七八九十';
const FILLER = /\b(?:options?|pick|choose|and)\b|我?选择?|选项|方案|第|个|[\s,;、.。!#]+/gi;

/** The markers in a typed answer such as "2", "option b" or "选 1，选 3". Undefined if it says anything else. */
export function typedMarkers(text: string): string[] | undefined {
  if (text.length > 60) return undefined;
  const words = text.normalize('NFKC').toLowerCase().replace(FILLER, ' ').split(' ').filter(Boolean);
  const markers = words.map((word) =>
    word.length === 1 && NUMERALS.includes(word) ? String(NUMERALS.indexOf(word) + 1) : word,
  );
  return markers.length > 0 && markers.every((marker) => /^(\d{1,2}|[a-z])$/.test(marker)) ? markers : undefined;
}

/** Each group's picked place. Undefined unless the text names one option of each. */
export function readPicks(text: string, groups: ChoiceGroup[]): number[] | undefined {
  const markers = typedMarkers(text);
  if (markers?.length !== groups.length) return undefined;
  const picks = groups.map(({ options }, group) =>
    options.findIndex(({ marker }, place) => [marker.toLowerCase(), String(place + 1)].includes(markers[group] ?? '')),
  );
  return picks.includes(-1) ? undefined : picks;
}
