import { z } from 'zod';
import { type Cell, toCsv } from '#libs/foundation';
import { PlatformId } from '../../wire.js';
import { dataOf } from '../api.js';
import type { Drive } from './drive.js';

/** In all the sheets or tables of one document. */
const MOST_ROWS = 20_000;
/** An answer can have 10 MB, and 100 columns. */
const ROWS_AT_ONCE = 2000;
const MOST_COLUMNS = 100;
/** A date, and the times when a record was made and changed. */
const DATE_FIELDS = [5, 1001, 1002];

const Sheets = dataOf({
  sheets: z.array(
    z.object({
      sheet_id: PlatformId,
      title: z.string(),
      hidden: z.boolean().default(false),
      grid_properties: z.object({ row_count: z.int(), column_count: z.int() }).optional(),
    }),
  ),
});
const Values = dataOf({ valueRange: z.object({ values: z.array(z.array(z.unknown())).nullish() }) });
const Base = dataOf({
  app: z.object({ is_advanced: z.boolean().default(false), time_zone: z.string().default('UTC') }),
});
const Table = z.object({ table_id: PlatformId, name: z.string() });
const Field = z.object({ field_name: z.string(), type: z.number() });
const Row = z.object({ fields: z.record(z.string(), z.unknown()) });

/** A cell can be a list of pieces of text, people, files or links, or the result of a formula. */
function textOf(value: unknown): string {
  if (typeof value === 'string' || typeof value === 'number' || typeof value === 'boolean') return String(value);
  if (Array.isArray(value)) return value.map(textOf).join(value.every((piece) => fieldsOf(piece).text) ? '' : ', ');
  const { text, link, name, full_address, value: result, link_record_ids } = fieldsOf(value);
  const shown = text ?? name ?? full_address ?? result ?? link_record_ids;
  if (shown === undefined) return '';
  return typeof link === 'string' && link !== shown ? `${textOf(shown)} (${link})` : textOf(shown);
}

const fieldsOf = (value: unknown): Record<string, unknown> =>
  typeof value === 'object' && value !== null ? { ...value } : {};

const columnName = (number: number): string =>
  (number > 26 ? columnName(Math.floor((number - 1) / 26)) : '') + String.fromCharCode(65 + ((number - 1) % 26));

function section(title: string, rows: string[][], isCut: boolean): string {
  const filled = rows.filter((row) => row.some(Boolean));
  const width = filled.reduce((widest, row) => Math.max(widest, row.findLastIndex(Boolean) + 1), 0);
  const cells = filled.map((row) =>
    row.slice(0, width).map((cell): Cell => (String(Number(cell)) === cell ? Number(cell) : cell || null)),
  );
  const cut = isCut ? `\n(There may be more: ${MOST_ROWS} rows and ${MOST_COLUMNS} columns are read.)\n` : '';
  return `## ${title}\n\n\`\`\`csv\n${toCsv(cells, { continues: true }).replaceAll('\r\n', '\n')}\`\`\`\n${cut}`;
}

export async function spreadsheetText(drive: Drive, spreadsheet_token: string): Promise<string> {
  const { sheets } = await drive.call(Sheets, (client) =>
    client.sheets.spreadsheetSheet.query({ path: { spreadsheet_token } }),
  );
  const sections: string[] = [];
  let left = MOST_ROWS;
  for (const { sheet_id, title, hidden, grid_properties: grid } of sheets) {
    if (hidden || !grid) continue;
    const [last, lastColumn] = [Math.min(grid.row_count, left), columnName(Math.min(grid.column_count, MOST_COLUMNS))];
    const rows: string[][] = [];
    for (let first = 1; first <= last; first += ROWS_AT_ONCE) {
      const range = `${sheet_id}!A${first}:${lastColumn}${Math.min(first + ROWS_AT_ONCE - 1, last)}`;
      // The SDK has no method for cells.
      const { valueRange } = await drive.call(Values, (client) =>
        client.request({
          method: 'GET',
          url: `/open-apis/sheets/v2/spreadsheets/${spreadsheet_token}/values/${encodeURIComponent(range)}`,
          params: { valueRenderOption: 'FormattedValue', dateTimeRenderOption: 'FormattedString' },
        }),
      );
      rows.push(...(valueRange.values ?? []).map((row) => row.map(textOf)));
    }
    left -= last;
    sections.push(section(title, rows, last < grid.row_count || grid.column_count > MOST_COLUMNS));
  }
  return sections.join('\n');
}

export async function baseSettings(drive: Drive, app_token: string): Promise<z.infer<typeof Base>['app']> {
  return (await drive.call(Base, (client) => client.bitable.app.get({ path: { app_token } }))).app;
}

export async function baseText(drive: Drive, app_token: string): Promise<string> {
  const { time_zone: timeZone } = await baseSettings(drive, app_token);
  const dates = new Intl.DateTimeFormat('sv', { timeZone: timeZone || 'UTC', dateStyle: 'short', timeStyle: 'short' });
  const tables = drive.each('items', Table, (client, page_token) =>
    client.bitable.appTable.list({ path: { app_token }, params: { page_size: 100, page_token } }),
  );
  const sections: string[] = [];
  let left = MOST_ROWS;
  for await (const { table_id, name } of tables) {
    const path = { app_token, table_id };
    const fields = await Array.fromAsync(
      drive.each('items', Field, (client, page_token) =>
        client.bitable.appTableField.list({ path, params: { page_size: 100, page_token } }),
      ),
    );
    const records = drive.each('items', Row, (client, page_token) =>
      client.bitable.appTableRecord.search({ path, params: { page_size: 500, page_token }, data: {} }),
    );
    const rows = [fields.map(({ field_name }) => field_name)];
    for await (const record of records) {
      if (--left < 0) break;
      rows.push(
        fields.map(({ field_name, type }) => {
          const value = record.fields[field_name];
          return DATE_FIELDS.includes(type) && typeof value === 'number'
            ? dates.format(value).replace(' 00:00', '')
            : textOf(value);
        }),
      );
    }
    sections.push(section(name, rows, left < 0));
  }
  return sections.join('\n');
}
