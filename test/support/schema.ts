import type { Installation } from './installation.js';

export async function tenantTables(installation: Installation): Promise<string[]> {
  const rows = await installation.sql(
    `select table_name from information_schema.columns where table_schema = 'public' and column_name = 'tenant_id' order by 1`,
  );
  return ['tenant', ...rows.map(({ table_name }) => table_name)];
}

/** How many rows a tenant has in each table, of those that hold `text`. Tables with none are left out. */
export async function rowCounts(installation: Installation, tenantId: string, text = '') {
  const counts: Record<string, number> = {};
  for (const table of await tenantTables(installation)) {
    const [{ count }] = await installation.sql(
      `select count(*)::int from "${table}" stored where ${table === 'tenant' ? 'id' : 'tenant_id'} = $1 and strpos(stored::text, $2) > 0`,
      [tenantId, text],
    );
    if (count > 0) counts[table] = count;
  }
  return counts;
}

/** Runs `query` as the apps' role, inside a tenant. */
export function asApps(installation: Installation, tenantId: string, query: string) {
  return installation.sql(`set local role workmate_app; set local app.tenant_id = '${tenantId}'; ${query}`);
}
