import pg from 'pg';
import { Refusal } from '#libs/foundation';
import { type Connect, MOST_ROWS, QUERY_SECONDS } from './session.js';

/** Of every role that the account is or can become. Temporary tables are left out: everyone may make them, but not read-only. */
const RIGHTS = `
  with mine as (select * from pg_roles where pg_has_role(session_user, oid, 'member')),
    schemas as (select oid, nspname from pg_namespace where nspname !~ '^pg_' and nspname <> 'information_schema')
  select 'the powers of the role ' || rolname as "right" from mine
    where rolsuper or rolcreaterole or rolcreatedb or rolreplication
      or rolname ~ '^pg_(write_|execute_|read_server_files|signal_|create_|maintain|checkpoint)'
  union select 'CREATE on the database' from mine where has_database_privilege(oid, current_database(), 'create')
  union select 'CREATE on the schema ' || nspname from mine, schemas s where has_schema_privilege(mine.oid, s.oid, 'create')
  union select 'writing to ' || c.oid::regclass from mine, pg_class c join schemas s on s.oid = relnamespace
    where case when relkind = 'S' then has_sequence_privilege(mine.oid, c.oid, 'usage, update')
      when relkind in ('r', 'p', 'v', 'm', 'f') then relowner = mine.oid
        or has_table_privilege(mine.oid, c.oid, 'delete, truncate, trigger')
        or has_any_column_privilege(mine.oid, c.oid, 'insert, update') end
  union select 'EXECUTE on ' || proname from mine, pg_proc p
    where proname in ('dblink', 'dblink_exec', 'dblink_connect', 'lo_export', 'pg_file_write')
      and has_function_privilege(mine.oid, p.oid, 'execute')
  order by 1 limit 5`;

export const connectToPostgres: Connect = async (socket, { host, user, password, database, tls }) => {
  const client = new pg.Client({
    // The driver connects a socket itself, and this one has been connected past the guard.
    stream: () => Object.assign(socket, { connect: () => process.nextTick(() => socket.emit('connect')) }),
    host,
    user,
    // As a function, or an empty one would be looked for in the worker's own environment.
    password: () => password,
    database,
    ssl: tls !== 'disable' && { rejectUnauthorized: tls === 'verify-full', host },
    application_name: 'Workmate',
    types: { getTypeParser: () => String },
  });
  await client.on('error', () => undefined).connect();
  await client.query(`begin read only; set local statement_timeout = '${QUERY_SECONDS}s'`);
  return {
    rightsToWrite: async () => (await client.query<{ right: string }>(RIGHTS)).rows.map(({ right }) => right),
    async read(sql) {
      // The server's own grammar lets only a query follow, and the extended protocol only one statement.
      const declaration = { text: `declare result no scroll cursor for\n${sql}`, queryMode: 'extended' };
      await client.query(declaration);
      const { fields, rows } = await client.query<(string | null)[]>({
        text: `fetch ${MOST_ROWS + 1} from result`,
        rowMode: 'array',
      });
      // Some of its functions, such as those for large objects, write even in a read-only transaction.
      if ((await client.query('select where pg_catalog.txid_current_if_assigned() is not null')).rowCount)
        throw new Refusal('forbidden', 'read_only', 'The query tried to write, and was rolled back.');
      return { columns: fields.map(({ name }) => name), rows };
    },
  };
};
