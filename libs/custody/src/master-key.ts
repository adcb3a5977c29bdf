import type pg from 'pg';
import { type Config, deriveKey } from '#libs/foundation';
import { offerKeyContext } from '#libs/models';
import { InstallationSecrets, TenantSecrets } from '#libs/tenancy';
import { enterTenant, hasTable, tenantIds } from './database.js';

export type Key = Config['masterKey'];

/** Tells keys apart, and gives nothing of one away. */
export function fingerprintOf(masterKey: Key): string {
  return deriveKey(masterKey, 'fingerprint').toString('hex', 0, 8);
}

/** Tries it on all that is sealed under the master key. `closed` names what it does not open. */
export async function tryMasterKey(db: pg.Client, masterKey: Key): Promise<{ opened: number; closed: string[] }> {
  const result = { opened: 0, closed: [] as string[] };
  const attempt = (what: string, open: () => unknown): void => {
    try {
      open();
      result.opened++;
    } catch {
      result.closed.push(what);
    }
  };
  const [tenants, installation] = [new TenantSecrets({ masterKey }), new InstallationSecrets({ masterKey })];
  for (const id of await tenantIds(db)) {
    await enterTenant(db, id);
    const sql = 'select slug, sealed_key as "sealedKey" from tenant where id = $1';
    for (const { slug, sealedKey } of (await db.query<{ slug: string; sealedKey: Buffer }>(sql, [id])).rows)
      attempt(`the company "${slug}"`, () => tenants.keyOf({ id, sealedKey }));
  }
  if (!(await hasTable(db, 'offered_provider'))) return result;
  const sql = 'select id, slug, sealed_key as sealed from offered_provider';
  for (const { id, slug, sealed } of (await db.query<{ id: string; slug: string; sealed: Buffer }>(sql)).rows)
    attempt(`the offered provider "${slug}"`, () => installation.unseal(sealed, offerKeyContext(id)));
  return result;
}
