/** Spreadsheets run a cell that begins like a formula, and read UTF-8 only after a byte order mark. */
export function toCsv(rows: string[][]): string {
  const cell = (text: string): string => `"${text.replace(/^[=+\-@\t\r]/, "'$&").replaceAll('"', '""')}"`;
  return `\ufeff${rows.map((row) => row.map(cell).join(',')).join('\r\n')}\r\n`;
}
