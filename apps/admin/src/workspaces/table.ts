import { parse } from 'csv-parse/browser/esm/sync';

export const SHOWN_ROWS = 500;

const DELIMITERS = [',', ';', '\t', '|'];

/** The first rows of a CSV file, by the separator that divides most of them alike. Undefined where none reads it. */
export function cellsOf(text: string): string[][] | undefined {
  const readings = DELIMITERS.flatMap((delimiter) => {
    try {
      const rows = parse(text, {
        delimiter,
        bom: true,
        to: SHOWN_ROWS,
        relax_column_count: true,
        relax_quotes: true,
        skip_empty_lines: true,
      });
      const byWidth = Map.groupBy(
        rows.filter(({ length }) => length > 1),
        ({ length }) => length,
      );
      return [{ rows, score: Math.max(0, ...Array.from(byWidth, ([width, alike]) => alike.length * 1000 + width)) }];
    } catch {
      return [];
    }
  });
  return readings.toSorted((a, b) => b.score - a.score)[0]?.rows;
}
