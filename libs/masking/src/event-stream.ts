import type { Mask } from './mask.js';

/** Which of several answers, blocks or tool calls a delta belongs to. */
const INDEX_FIELDS = ['index', 'output_index'];

interface Line {
  text: string;
  data?: unknown;
  isChanged?: boolean;
}

interface Delta {
  line: Line;
  owner: Record<string, unknown>;
  field: string;
  text: string;
}

/**
 * Masks a model's response. In server-sent events a secret is spread over the deltas of many, so the strings at the same
 * place in each event are read as one text. Lines without a secret keep their bytes.
 */
export function maskEventStream(mask: Mask, stream: string): string {
  const lines = stream.split(/(?=[\r\n])|(?<=[\r\n])/).map((text): Line => ({ text, data: dataOf(text) }));
  const places = new Map<string, Delta[]>();
  for (const line of lines) collect(line, line.data, '', places);
  for (const deltas of places.values())
    for (const [at, text] of mask.pieces(deltas.map((delta) => delta.text)).entries()) {
      const delta = deltas[at];
      if (delta && delta.text !== text) [delta.owner[delta.field], delta.line.isChanged] = [text, true];
    }
  return mask.text(lines.map((line) => (line.isChanged ? `data: ${JSON.stringify(line.data)}` : line.text)).join(''));
}

function dataOf(line: string): unknown {
  try {
    return line.startsWith('data:') ? JSON.parse(line.slice('data:'.length)) : undefined;
  } catch {
    return undefined;
  }
}

function collect(line: Line, value: unknown, path: string, places: Map<string, Delta[]>): void {
  if (typeof value !== 'object' || value === null) return;
  const owner = value as Record<string, unknown>;
  const index = INDEX_FIELDS.map((field) => owner[field]).find((each) => typeof each === 'number') ?? '';
  for (const [field, text] of Object.entries(owner)) {
    const place = `${path}${index}/${Array.isArray(value) ? '' : field}`;
    if (typeof text !== 'string') collect(line, text, place, places);
    else if (!places.get(place)?.push({ line, owner, field, text })) places.set(place, [{ line, owner, field, text }]);
  }
}
