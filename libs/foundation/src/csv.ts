import { stringify } from 'csv-stringify/sync';

const NEGATIVE_NUMBER = /^-\d+(\.\d+)?$/;

export type Cell = string | number | null | undefined;

/**
 * Spreadsheets run a cell that begins like a formula, and read UTF-8 only after a byte order mark.
 * Rows that continue a file leave the mark out.
 */
export function toCsv(rows: Cell[][], { continues = false } = {}): string {
  return stringify(rows, {
    bom: !continues,
    record_delimiter: 'windows',
    // Where the separator is a semicolon, an unquoted one would begin a new cell.
    quoted_string: true,
    cast: { string: (value) => ({ value, escape_formulas: !NEGATIVE_NUMBER.test(value) }) },
  });
}
