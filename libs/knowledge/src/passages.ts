import { shorten } from '#libs/foundation';

/** About 600 Chinese characters, or 300 English words. */
const PASSAGE_BYTES = 1800;
const SENTENCES = /[^\n。！？.!?]{1,500}[。！？.!?]?\n?|[^]/gu;

/** A stretch of a document, and where in it that is: a page, a sheet, a heading or nothing. */
export interface Part {
  place: string;
  text: string;
}

export function partsOfMarkdown(markdown: string): Part[] {
  return markdown.split(/^(?=#{1,6} )/m).map((text) => ({ place: /^#+ (.*)/.exec(text)?.[1]?.trim() ?? '', text }));
}

/** Cut between lines where they are short enough, and else between sentences. */
export function passagesOf(parts: Part[]): Part[] {
  return parts.flatMap(({ place, text }) => {
    const lines = text.split(/(?<=\n)/);
    const pieces = lines.flatMap((line) =>
      Buffer.byteLength(line) > PASSAGE_BYTES ? (line.match(SENTENCES) ?? []) : line,
    );
    const passages: string[] = [];
    let size = Infinity;
    for (const piece of pieces) {
      const bytes = Buffer.byteLength(piece);
      const fits = size + bytes <= PASSAGE_BYTES;
      passages.push(fits ? `${passages.pop()}${piece}` : piece);
      size = fits ? size + bytes : bytes;
    }
    return passages
      .filter((passage) => passage.trim())
      .map((passage) => ({ place: shorten(place, 100), text: passage.trim() }));
  });
}

/** As a passage's terms are stored, so that a search is for a substring. */
export const marked = (term: string): string => `<${term}>`;
