import pg from 'pg';
import { to as copyTo } from 'pg-copy-streams';
import { CodedError } from '#libs/foundation';
import { column, enterTenant } from '../database.js';
import type { ArchiveWriter } from './archive-writer.js';
import { TABLES } from './format.js';

const PART_BYTES = 4 * 2 ** 20;
const LINE_FEED = 10;

export interface Table {
  name: string;
  columns: string[];
  /** The column that holds the tenant's id. Null for a table of the whole installation. */
  tenantColumn: string | null;
}

/** SQL: the object is in Workmate's schema, is the login's own, and did not come with an extension. */
export function isOwn(oid: string, schema: string, owner: string): string {
  return `${schema} = 'public'::regnamespace and pg_has_role(${owner}, 'usage')
    and not exists (select from pg_depend where objid = ${oid} and deptype = 'e')`;
}

/** From the catalog, so that a table is in the backup whoever adds it. The manifest stands for the table of migrations. */
export async function ownTables(db: pg.Client): Promise<Table[]> {
  const { rows } = await db.query<Table & { isGuarded: boolean }>(
    `select relname as name, relrowsecurity as "isGuarded", array_agg(attname::text order by attnum) as columns,
       case when relname = 'tenant' then 'id' when relrowsecurity and bool_or(attname = 'tenant_id') then 'tenant_id' end as "tenantColumn"
     from pg_class c join pg_attribute on attrelid = c.oid and attnum > 0 and not attisdropped and attgenerated = ''
     where relkind = 'r' and relname <> 'migration' and ${isOwn('c.oid', 'relnamespace', 'relowner')}
     group by relname, relrowsecurity order by relname`,
  );
  const hidden = rows.find(({ isGuarded, tenantColumn }) => isGuarded && !tenantColumn);
  if (hidden)
    throw new CodedError(
      'table_unreadable',
      `The table "${hidden.name}" has row-level security but no tenant_id, so its rows cannot all be read.`,
    );
  return rows;
}

/** They stand outside the snapshot, and so are at or past what its rows hold. */
export async function sequenceValues(db: pg.Client): Promise<Record<string, string>> {
  const { rows } = await db.query<[string, string]>({
    text: `select sequencename, last_value::text from pg_sequences
      where schemaname = 'public' and last_value is not null and sequencename <> 'migration_id_seq'`,
    rowMode: 'array',
  });
  return Object.fromEntries(rows);
}

/** Those that have a row, of all or of one tenant. */
export async function filledAmong(db: pg.Client, tables: Table[], tenantId?: string): Promise<Table[]> {
  const tests = tables.map(
    (table) => `select ${pg.escapeLiteral(table.name)} where exists (select ${sourceOf(table, tenantId)})`,
  );
  const filled = tests.length > 0 ? await column(db, tests.join(' union all ')) : [];
  return tables.filter(({ name }) => filled.includes(name));
}

function sourceOf({ name, tenantColumn }: Table, tenantId: string | undefined): string {
  const from = `from ${pg.escapeIdentifier(name)}`;
  return tenantId ? `${from} where ${tenantColumn} = ${pg.escapeLiteral(tenantId)}` : from;
}

/** Resolves with the count of rows. */
export async function writeTables(
  db: pg.Client,
  archive: ArchiveWriter,
  tables: Table[],
  tenantIds: string[],
): Promise<number> {
  let [rows, parts] = [0, 0];
  for (const tenantId of [undefined, ...tenantIds]) {
    if (tenantId) await enterTenant(db, tenantId);
    const wanted = tables.filter(({ tenantColumn }) => Boolean(tenantColumn) === Boolean(tenantId));
    for (const table of await filledAmong(db, wanted, tenantId)) {
      const columns = table.columns.map(pg.escapeIdentifier).join(', ');
      const lines = db.query(copyTo(`copy (select ${columns} ${sourceOf(table, tenantId)}) to stdout`));
      lines.on('error', () => undefined);
      for await (const part of inParts(lines as AsyncIterable<Buffer>)) {
        for (let at = 0; (at = part.indexOf(LINE_FEED, at) + 1);) rows++;
        await archive.addChecked(`${TABLES}${encodeURIComponent(table.name)}/${++parts}`, part);
      }
    }
  }
  return rows;
}

/** COPY escapes a line feed in a value, so each that is left ends a row. */
async function* inParts(lines: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  let [chunks, size] = [[] as Buffer[], 0];
  for await (const chunk of lines) {
    const end = (size += chunk.length) < PART_BYTES ? 0 : chunk.lastIndexOf(LINE_FEED) + 1;
    if (end > 0) {
      yield Buffer.concat([...chunks, chunk.subarray(0, end)]);
      [chunks, size] = [[], chunk.length - end];
    }
    chunks.push(chunk.subarray(end));
  }
  if (size > 0) yield Buffer.concat(chunks);
}
