import { CsvError, type Options, parse } from 'csv-parse/sync';
import { z } from 'zod';
import { displayName, email, Refusal, shorten, storableText } from '#libs/foundation';
import { Role } from './member.entity.js';

const MOST_ROWS = 5000;
const DELIMITERS = [',', ';', '\t', '|'];
/** Titles and notes may stand above the header. */
const HEADER_WITHIN = { rows: 30, characters: 50_000 };
/** Of what is read at all, empty or not. All companies wait while one file is parsed. */
const MOST_READ = { rows: 3 * MOST_ROWS, columns: 500, cellLength: 500 };

/** `gb18030` includes GBK and GB 2312. */
export const SheetEncoding = z.enum(['utf-8', 'gb18030', 'big5', 'windows-1252', 'utf-16le', 'utf-16be']);
export type SheetEncoding = z.infer<typeof SheetEncoding>;

export const RowProblem = z.enum([
  'no_email',
  'bad_email',
  'bad_name',
  'bad_role',
  'extra_cells',
  'repeated',
  'already_member',
  'role_not_allowed',
]);

export type SheetRow = { line: number; email: string; name: string | undefined } & (
  { role: Role; problem?: undefined } | { role: string; problem: z.infer<typeof RowProblem> }
);

const HEADINGS = {
  email: /^((work|business|company|primary)?e?mail(address)?|(电子|企业|工作)?(邮箱|邮件)(地址)?|電子郵件|信箱)$/,
  name: /^((full|display|employee|member)?name|(员工|成员)?(姓名|名字|名称))$/,
  firstName: /^((first|given)name|名)$/,
  lastName: /^((last|family|sur)name|姓)$/,
  role: /^(role|角色)$/,
};

type Columns = Partial<Record<keyof typeof HEADINGS, number>>;

const CHINESE_ROLES: Record<string, Role> = {
  所有者: 'owner',
  管理员: 'admin',
  维护者: 'maintainer',
  财务: 'billing',
  审计员: 'auditor',
  成员: 'member',
  访客: 'guest',
};

interface Line {
  /** As a spreadsheet numbers its rows, so a line break in a cell does not count. */
  line: number;
  cells: string[];
}

const refusal = (code: string, message: string): Refusal => new Refusal('invalid', code, message);
const tooManyRows = (): Refusal =>
  new Refusal(
    'too_large',
    'too_many_rows',
    `The file has more than ${MOST_ROWS} rows. Split it, and remove empty rows.`,
  );

/** The people in a CSV file, each with what is wrong with their row, if anything is. */
export function readMemberSheet(bytes: Uint8Array, encoding: SheetEncoding): SheetRow[] {
  const { header, body } = tableIn(decoded(bytes, encoding));
  if (body.length > MOST_ROWS) throw tooManyRows();
  const columns = columnsOf(header);
  const seen = new Set<string>();
  return body.map(({ line, cells }) => {
    const row = rowOf(line, cells, columns);
    // A separator inside a name that was not quoted has moved the cells after it.
    if (cells.slice(header.length).some(Boolean)) return { ...row, problem: 'extra_cells' };
    if (row.problem) return row;
    return seen.size === seen.add(row.email).size ? { ...row, problem: 'repeated' } : row;
  });
}

function decoded(bytes: Uint8Array, encoding: SheetEncoding): string {
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    throw refusal(
      'wrong_encoding',
      `The file is not text in ${encoding}. Choose the encoding that it was saved in, or save it as CSV again.`,
    );
  }
}

const isHeading = (cell: string, column: keyof typeof HEADINGS): boolean =>
  HEADINGS[column].test(
    cell
      .normalize('NFKC')
      .toLowerCase()
      .replace(/\([^()]*\)|[\s_\-*:]/g, ''),
  );

/** The separator is the one that gives the widest header with a column of addresses. */
function tableIn(text: string): { header: string[]; body: Line[] } {
  if (!text.trim()) throw refusal('no_email_column', 'The file is empty.');
  const [best] = DELIMITERS.flatMap((delimiter) => {
    const top = rowsOf(text.slice(0, HEADER_WITHIN.characters), {
      delimiter,
      to: HEADER_WITHIN.rows,
      skip_records_with_error: true,
    });
    const header = top.find(({ cells }) => cells.some((cell) => isHeading(cell, 'email')));
    return header ? [{ delimiter, ...header }] : [];
  }).sort((one, other) => other.cells.length - one.cells.length);
  if (!best)
    throw refusal(
      'no_email_column',
      'No column is headed "email" or "邮箱". Add such a heading, or choose another encoding.',
    );
  const rows = rowsOf(text, { delimiter: best.delimiter, to: MOST_READ.rows + 1 });
  if (rows.length > MOST_READ.rows) throw tooManyRows();
  return { header: best.cells, body: rows.slice(best.line).filter(({ cells }) => cells.some(Boolean)) };
}

const tidied = (cell: string): string =>
  shorten(
    cell
      .replaceAll('\0', '')
      .replace(/[\u200b\ufeff]/g, '')
      .trim(),
    MOST_READ.cellLength,
  );

function rowsOf(text: string, options: Pick<Options, 'delimiter' | 'to' | 'skip_records_with_error'>): Line[] {
  try {
    return parse(text, {
      ...options,
      record_delimiter: ['\r\n', '\n', '\r'],
      relax_column_count: true,
      relax_quotes: true,
      ltrim: true,
    }).map((cells, index) => ({ line: index + 1, cells: cells.slice(0, MOST_READ.columns).map(tidied) }));
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    throw refusal('unreadable_csv', `A quotation mark in row ${Number(error.records) + 1} is never closed.`);
  }
}

function columnsOf(header: string[]): Columns {
  const columns: Columns = {};
  for (const column of Object.keys(HEADINGS) as (keyof Columns)[]) {
    const found = header.filter((cell) => isHeading(cell, column));
    if (found.length > 1)
      throw refusal('ambiguous_columns', `The columns "${found.join('" and "')}" mean the same. Remove all but one.`);
    if (found[0]) columns[column] = header.indexOf(found[0]);
  }
  return columns;
}

function rowOf(line: number, cells: string[], columns: Columns): SheetRow {
  const cell = (column: keyof Columns): string => storableText(cells[columns[column] ?? -1] ?? '');
  const [first, last] = [cell('firstName'), cell('lastName')];
  const typedName = cell('name') || (/^\p{sc=Han}+$/u.test(last + first) ? last + first : `${first} ${last}`.trim());
  const typedAddress = cell('email')
    .normalize('NFKC')
    .replace(/^mailto:|^.*<([^<]*)>$/i, '$1');
  const typedRole = cell('role').normalize('NFKC').toLowerCase() || 'member';

  const address = /[,;<>"]/.test(typedAddress) ? undefined : email.safeParse(typedAddress).data;
  const name = displayName.safeParse(typedName).data;
  const role = Role.safeParse(CHINESE_ROLES[typedRole] ?? typedRole).data;
  const row = { line, email: address ?? shorten(typedAddress, 254), name };
  if (!address) return { ...row, role: role ?? '', problem: typedAddress ? 'bad_email' : 'no_email' };
  if (!role) return { ...row, role: shorten(cell('role'), 100), problem: 'bad_role' };
  return typedName && !name ? { ...row, role, problem: 'bad_name' } : { ...row, role };
}
