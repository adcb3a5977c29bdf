import { once } from 'node:events';
import pg from 'pg';
import { from as copyFrom } from 'pg-copy-streams';
import type { Manifest } from '../backup/format.js';
import { isOwn, ownTables } from '../backup/tables.js';

/**
 * Lifts what would refuse or repeat stored rows: row-level security, which COPY cannot write under; foreign keys, some of
 * which form cycles; and triggers, such as the one that chains the audit trail. Putting the keys back checks every row.
 */
const GUARDS = `
  with own as (select oid, oid::regclass as name, relforcerowsecurity from pg_class c
    where relkind = 'r' and ${isOwn('c.oid', 'relnamespace', 'relowner')})
  select 1 as rank, format('alter table %s drop constraint %I', name, conname) as lift,
    format('alter table %s add constraint %I %s', name, conname, pg_get_constraintdef(k.oid)) as restore
  from own join pg_constraint k on conrelid = own.oid and contype = 'f'
  union all select 2, format('alter table %s disable trigger %I', name, tgname), format('alter table %s enable trigger %I', name, tgname)
  from own join pg_trigger on tgrelid = own.oid and not tgisinternal and tgenabled = 'O'
  union all select 3, format('alter table %s no force row level security', name), format('alter table %s force row level security', name)
  from own where relforcerowsecurity
  order by rank`;

/** Fills the tables of a backup's own schema, inside the owner's transaction, so that nobody sees them unguarded. */
export class Loading {
  /** Tables of the backup that no migration makes: someone has added them by hand. */
  readonly skipped = new Set<string>();

  private constructor(
    private readonly db: pg.Client,
    private readonly manifest: Manifest,
    private readonly tables: string[],
    private readonly guards: { restore: string }[],
  ) {}

  static async begin(db: pg.Client, manifest: Manifest): Promise<Loading> {
    const tables = (await ownTables(db)).map(({ name }) => name);
    const { rows: guards } = await db.query<{ lift: string; restore: string }>(GUARDS);
    for (const { lift } of guards) await db.query(lift);
    await db.query(`truncate ${tables.map(pg.escapeIdentifier).join(', ')}`);
    return new Loading(db, manifest, tables, guards);
  }

  async add(table: string, rows: Buffer): Promise<void> {
    if (!this.tables.includes(table)) return void this.skipped.add(table);
    const columns = (this.manifest.tables[table] ?? []).map(pg.escapeIdentifier).join(', ');
    const copy = this.db.query(copyFrom(`copy ${pg.escapeIdentifier(table)} (${columns}) from stdin`));
    await once(copy.on('error', () => undefined).end(rows), 'finish');
  }

  async finish(): Promise<void> {
    await this.db.query(`analyze ${this.tables.map(pg.escapeIdentifier).join(', ')}`);
    for (const { restore } of this.guards) await this.db.query(restore);
    for (const [name, value] of Object.entries(this.manifest.sequences))
      await this.db.query('select setval(to_regclass($1), $2)', [pg.escapeIdentifier(name), value]);
  }
}
