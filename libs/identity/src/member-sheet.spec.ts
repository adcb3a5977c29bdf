import { readMemberSheet, type SheetEncoding } from './member-sheet.js';

const read = (file: string | Buffer, encoding: SheetEncoding = 'utf-8') => readMemberSheet(Buffer.from(file), encoding);
const hex = (bytes: string) => Buffer.from(bytes, 'hex');

const PLAIN = 'name,email,role\nZoë,zoe@firm.example,admin\n,sam@firm.example,\n';
const PEOPLE = [
  { name: 'Zoë', email: 'zoe@firm.example', role: 'admin' },
  { name: undefined, email: 'sam@firm.example', role: 'member' },
];
const separated = (delimiter: string) => PLAIN.replaceAll(',', delimiter);
const headed = (header: string, delimiter = ',') => separated(delimiter).replace(/^.*/, header);
const unicodeText = Buffer.from(`\ufeff${separated('\t').replaceAll('\n', '\r\n')}`, 'utf16le');

describe('a sheet of members', () => {
  it.each<[string, string | Buffer, SheetEncoding?]>([
    ['plain', PLAIN],
    ['with a BOM and CRLF', `\ufeff${PLAIN.replaceAll('\n', '\r\n')}`],
    ['with CR and no last line end', PLAIN.trim().replaceAll('\n', '\r')],
    ['with semicolons', separated(';')],
    ['with tabs', separated('\t')],
    ['with spaces around its cells', separated(' , ')],
    ['with `sep=;`', `sep=;\r\n${separated(';')}`],
    ['under a title', `"Staff, 2026",,\nExported by "HR"; 5" margin\n,,\n${PLAIN}`],
    ['with empty rows', `\n${PLAIN.replaceAll('\n', '\n\n,,\n , ,\n')}`],
    ['with empty columns', PLAIN.replace(/^.+$/gm, ',$&,,')],
    ['with other columns', PLAIN.replace(/^.+$/gm, 'other,$&')],
    ['with empty cells between tabs', 'role\tname\temail\nadmin\tZoë\tzoe@firm.example\n\t\tsam@firm.example'],
    ['above thousands of empty rows', PLAIN + ',,\r\n'.repeat(9000)],
    ['in capitals', 'NAME,E-Mail Address,ROLE\nZoë,Zoe@Firm.Example,Admin\n,SAM@FIRM.EXAMPLE,MEMBER'],
    ['with remarks in its headings', headed('Name (optional);Email* (required);Role (optional)', ';')],
    [
      'with remarks after the first heading',
      'Email (work);Name;Role (any)\nzoe@firm.example;Zoë;admin\nsam@firm.example',
    ],
    ['in Chinese', headed('姓名,邮箱（必填）,角色').replace('admin', '管理员').replace('sam@', 'ｓａｍ＠')],
    ['with every cell quoted', PLAIN.replace(/^.+$/gm, (line) => `"${line.replaceAll(',', '","')}"`)],
    ['with spaces before its quotes', PLAIN.replace(/^.+$/gm, (line) => `"${line.replaceAll(',', '", "')}"`)],
    ['with addresses from a mail program', PLAIN.replace('zoe@', 'mailto:zoe@').replace(/sam@[^,]+/, 'Sam <$&>')],
    ['padded with NUL', PLAIN.replace('Zoë', 'Zoë\0\0')],
    ["as Excel's Unicode text", unicodeText, 'utf-16le'],
    ['in big-endian UTF-16', Buffer.from(unicodeText).swap16(), 'utf-16be'],
    ['in Windows-1252', Buffer.from(separated(';'), 'latin1'), 'windows-1252'],
  ])('is read %s', (_name, file, encoding = 'utf-8') => {
    expect(read(file, encoding)).toEqual(PEOPLE.map((person) => ({ ...person, line: expect.any(Number) })));
  });

  const gbk = Buffer.concat([hex('d0d5c3fb2cd3cacfe40d0ad0a1c1d6'), Buffer.from(',a@b')]);

  it.each<[string, string | Buffer, string, SheetEncoding?]>([
    ['GBK', gbk, '小林', 'gb18030'],
    ['a separator and quotes', 'name,email\n"Lee, ""Sam""",a@b', 'Lee, "Sam"'],
    ['quotes that are not escaped', 'name,email\nSam "Red" Lee,a@b', 'Sam "Red" Lee'],
    ['commas between semicolons', 'name;email\nLee, Sam;a@b', 'Lee, Sam'],
    ['a line break', 'name,email\n"Sam\r\nLee",a@b', 'Sam Lee'],
    ['two columns', 'Last Name,First Name,Email\nLee,Sam,a@b', 'Sam Lee'],
    ['two Chinese columns', '名,姓,邮箱\n小明,王,a@b', '王小明'],
  ])('gives a name from %s', (_name, file, name, encoding = 'utf-8') => {
    expect(read(file, encoding)).toEqual([{ line: 2, name, email: 'a@b', role: 'member' }]);
  });

  it('finds its separator where only the addresses have a heading', () => {
    expect(read('\tEmail\n1\ta@b')).toEqual([{ line: 2, email: 'a@b', role: 'member' }]);
  });

  it('says what is wrong with each row, by its number in the spreadsheet', () => {
    const rows = ['Title', '', 'name,email,role', '"Two\r\nlines",a@b', 'A,A@B', '', 'B,', 'C,c.example', 'D,d@b;e@b'];
    rows.push('E,e@b,chief', 'F,f@b,constructor', 'Lee, Sam,g@b,admin', `${'x'.repeat(201)},h@b`);
    expect(read(rows.join('\r\n')).map(({ line, problem }) => [line, problem])).toEqual([
      [4, undefined],
      [5, 'repeated'],
      [7, 'no_email'],
      [8, 'bad_email'],
      [9, 'bad_email'],
      [10, 'bad_role'],
      [11, 'bad_role'],
      [12, 'extra_cells'],
      [13, 'bad_name'],
    ]);
  });

  const many = (count: number) => `email\n${Array.from({ length: count }, (_, index) => `${index}@b\n`).join('')}`;

  it('takes 5,000 rows, or none', () => {
    expect([read(many(5000)).length, read(many(0))]).toEqual([5000, []]);
  });

  it.each<[string, string | Buffer, RegExp]>([
    ['is empty', '\ufeff\r\n', /is empty/],
    ['has no header', 'Sam,a@b', /No column is headed "email"/],
    ['has two columns of addresses', 'Email,Work email\na@b,c@d', /"Email" and "Work email" mean the same/],
    ['is GBK and read as UTF-8', gbk, /not text in utf-8/],
    ['is UTF-16 and read as UTF-8', unicodeText, /not text in utf-8/],
    ['leaves a quotation mark open', 'name,email\nA,a@b\n"B,b@b\nC,c@b', /quotation mark in row 3/],
    ['has 5,001 rows', many(5001), /more than 5000 rows/],
    ['is mostly empty rows', `name,email\n${'\n'.repeat(100_000)}A,a@b`, /more than 5000 rows/],
  ])('is refused if it %s', (_name, file, cause) => {
    expect(() => read(file)).toThrow(cause);
  });
});
