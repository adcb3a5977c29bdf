import type { Socket } from 'node:net';
import { type Connection, createConnection, type RowDataPacket } from 'mysql2/promise';
import { type Connect, type Login, MOST_ROWS, QUERY_SECONDS } from './session.js';

const READING = new Set(['SELECT', 'USAGE', 'SHOW VIEW', 'SHOW DATABASES']);

/** The privileges in the lines of SHOW GRANTS that go beyond reading. The lines themselves can hold a password's hash. */
export function writingGrants(lines: string[]): string[] {
  return lines.flatMap((line) => {
    const bare = line.replace(/`(?:[^`]|``)*`|'(?:[^']|'')*'/g, '_').replace(/\([^)]*\)/g, '');
    const [, privileges] = /^GRANT (.+?) ON /.exec(bare) ?? [];
    const names = privileges?.split(',').map((name) => name.trim()) ?? [];
    return [
      ...names.filter((name) => !READING.has(name)),
      ...(/WITH (GRANT|ADMIN) OPTION/.exec(bare) ? ['GRANT OPTION'] : []),
    ];
  });
}

async function logIn(stream: Socket, { host, user, password, database, tls }: Login): Promise<Connection> {
  const connection = await createConnection({
    // The driver gives Node no name for a bare address. Node then checks the certificate against this one, or "localhost".
    stream: Object.assign(stream, { _host: host }),
    host,
    user,
    password,
    database,
    ssl:
      tls === 'disable'
        ? undefined
        : { rejectUnauthorized: tls === 'verify-full', verifyIdentity: tls === 'verify-full' },
    // MySQL's usual login needs the server's key where there is no TLS, which only a private host may go without.
    allowPublicKeyRetrieval: true,
    // With this, the server could ask for the worker's files.
    flags: ['-LOCAL_FILES'],
    multipleStatements: false,
    // Its parsers are otherwise code that it writes from what the server says of the columns.
    disableEval: true,
    rowsAsArray: true,
    typeCast: (field) => field.string('utf8'),
  });
  return connection.on('error', () => undefined);
}

export const connectToMysql: Connect = async (socket, login) => {
  const connection = await logIn(socket, login);
  const firstColumn = async (sql: string): Promise<string[]> =>
    (await connection.query<RowDataPacket[]>(sql))[0].map((row) => String(row[0]));
  const isMariaDb = (await firstColumn('select version()')).join().includes('MariaDB');
  const timeLimit = isMariaDb
    ? `max_statement_time = ${QUERY_SECONDS}`
    : `max_execution_time = ${QUERY_SECONDS * 1000}`;
  await connection.query(`set session ${timeLimit}, sql_select_limit = ${MOST_ROWS + 1}`);
  await connection.query('set session transaction read only');
  await connection.query('start transaction read only');
  return {
    rightsToWrite: async () => [...new Set(writingGrants(await firstColumn('show grants')))].slice(0, 5),
    async read(sql) {
      const [rows, fields] = await connection.query<RowDataPacket[]>(sql);
      if (!Array.isArray(rows)) return { columns: [], rows: [] };
      return { columns: fields.map(({ name }) => name), rows: rows as (string | null)[][] };
    },
    async cancel(other) {
      await (await logIn(other, login)).query(`kill ${connection.threadId}`);
    },
  };
};
