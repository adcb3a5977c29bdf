import { escapeIdentifier } from 'pg';
import type { TenantTx } from '#libs/tenancy';

/** Every other table of a tenant is exported, whoever adds it. */
export const EXCLUDED_TABLES: Record<string, string> = {
  credential: 'Hashes of passwords, tokens and sign-ins',
  chore: 'Work in progress, which can hold words that are being erased',
  reservation: 'Calls in progress, which come into the ledger when they end',
  seen_event: 'Marks against repeated deliveries',
  knowledge_passage: 'The search index, which is made from the files in knowledge/',
  posting: 'The search index, which is made from the messages',
  search_document: 'The search index, which is made from the messages',
  search_page: 'The search index, which is made from the messages',
};

const ROWS_AT_ONCE = 200;

export interface Table {
  name: string;
  columns: { name: string; type: string }[];
  excludedColumns: string[];
}

/** Every secret is stored sealed, as bytes. What the operator pays for a model is not the tenant's to know. */
const isWithheld = ({ name, type }: Table['columns'][number]): boolean =>
  type.startsWith('bytea') || name.startsWith('sealed_') || name === 'operator_cost';

export async function exportedTables(tx: TenantTx): Promise<Table[]> {
  const tables = await tx.rows<Omit<Table, 'excludedColumns'>>(
    `select relname as name, json_agg(json_build_object('name', attname, 'type', format_type(atttypid, null)) order by attnum) as columns
     from pg_class c join pg_attribute on attrelid = c.oid and attnum > 0 and not attisdropped
     where relnamespace = 'public'::regnamespace and relkind = 'r' and relrowsecurity and relname <> all($1)
     group by relname having relname = 'tenant' or bool_or(attname = 'tenant_id') order by relname`,
    [Object.keys(EXCLUDED_TABLES)],
  );
  return tables.map(({ name, columns }) => ({
    name,
    columns: columns.filter((column) => !isWithheld(column)),
    excludedColumns: columns.filter(isWithheld).map((column) => column.name),
  }));
}

/** As JSON, some at a time. A `numeric` is a string, as JSON's readers would round it. */
export async function* rowsOf(tx: TenantTx, { name, columns }: Table): AsyncGenerator<string[]> {
  const list = columns.map((column) => escapeIdentifier(column.name) + (column.type === 'numeric' ? '::text' : ''));
  await tx.rows(
    `declare exported no scroll cursor for
     select row_to_json(exported_row)::text as json from (select ${list.join(', ')} from ${escapeIdentifier(name)}) exported_row`,
  );
  for (;;) {
    const rows = await tx.rows<{ json: string }>(`fetch ${ROWS_AT_ONCE} from exported`);
    if (rows.length === 0) break;
    yield rows.map(({ json }) => json);
  }
  await tx.rows('close exported');
}
