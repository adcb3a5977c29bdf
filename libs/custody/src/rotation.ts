import pg from 'pg';
import { CodedError, type Config, servingUrl } from '#libs/foundation';
import { offerKeyContext } from '#libs/models';
import { InstallationSecrets, TenantSecrets } from '#libs/tenancy';
import { connectedApps, MIGRATIONS_LOCK } from './database.js';

export interface Keys {
  from: Config['masterKey'];
  to: Config['masterKey'];
}

/**
 * Seals under `to` all that is sealed under `from`, in one transaction of the database's owner. What `to` opens already is
 * left, so it can be run again. `beforeCommit` has to put the new key where it cannot be lost.
 */
export async function rotateMasterKey(
  maintenanceUrl: string,
  keys: Keys,
  beforeCommit: () => void,
): Promise<{ tenants: number; providers: number }> {
  const owner = new pg.Client({ connectionString: maintenanceUrl, connectionTimeoutMillis: 10_000 });
  await owner.connect();
  try {
    await owner.query(`begin; select pg_advisory_xact_lock(${MIGRATIONS_LOCK})`);
    await refuseRunningApps(owner);
    const counts = { tenants: await resealTenants(owner, keys), providers: await resealProviders(owner, keys) };
    await renameServingLogin(owner, maintenanceUrl, keys);
    beforeCommit();
    await owner.query('commit');
    return counts;
  } finally {
    await owner.end();
  }
}

/** One on another machine would go on sealing under the old key. */
async function refuseRunningApps(owner: pg.Client): Promise<void> {
  if ((await connectedApps(owner)).length > 0)
    throw new CodedError(
      'still_running',
      'An API or a worker is still connected to the database. Stop them all first.',
    );
}

/** `open` tries one key. Undefined if it is sealed under the new one already. */
function openedByOld<Secrets, Plain>(
  what: string,
  [from, to]: [Secrets, Secrets],
  open: (secrets: Secrets) => Plain,
): Plain | undefined {
  try {
    return open(from);
  } catch {
    try {
      open(to);
      return undefined;
    } catch (cause) {
      const message = `The current master key does not open the key of ${what}. Nothing was changed.`;
      throw new CodedError('wrong_master_key', message, { cause });
    }
  }
}

async function resealTenants(owner: pg.Client, keys: Keys): Promise<number> {
  const [from, to] = [new TenantSecrets({ masterKey: keys.from }), new TenantSecrets({ masterKey: keys.to })];
  const { rows: ids } = await owner.query<{ id: string }>('select id from tenant_ids(null, null) as id');
  for (const { id } of ids) {
    // Row-level security holds for the owner too.
    await owner.query(`select set_config('app.tenant_id', $1, true)`, [id]);
    const { rows } = await owner.query<{ id: string; slug: string; sealedKey: Buffer }>(
      'select id, slug, sealed_key as "sealedKey" from tenant where id = $1 for update',
      [id],
    );
    for (const tenant of rows) {
      const key = openedByOld(`the company "${tenant.slug}"`, [from, to], (secrets) => secrets.keyOf(tenant));
      if (key) await owner.query('update tenant set sealed_key = $2 where id = $1', [id, to.newSealedKey(id, key)]);
    }
  }
  return ids.length;
}

async function resealProviders(owner: pg.Client, keys: Keys): Promise<number> {
  const from = new InstallationSecrets({ masterKey: keys.from });
  const to = new InstallationSecrets({ masterKey: keys.to });
  const { rows } = await owner.query<{ id: string; sealed: Buffer }>(
    'select id, sealed_key as sealed from offered_provider for update',
  );
  for (const { id, sealed } of rows) {
    const context = offerKeyContext(id);
    const key = openedByOld(`the ${context}`, [from, to], (secrets) => secrets.unseal(sealed, context));
    if (key !== undefined)
      await owner.query('update offered_provider set sealed_key = $2 where id = $1', [id, to.seal(key, context)]);
  }
  return rows.length;
}

/** Its name and password come from the master key. It is renamed and not replaced, because it owns the queue's sequences. */
async function renameServingLogin(owner: pg.Client, maintenanceUrl: string, keys: Keys): Promise<void> {
  const loginOf = (key: Buffer): Record<string, string> =>
    Object.fromEntries(new URL(servingUrl(maintenanceUrl, key)).searchParams);
  const [{ user: old = '' }, { user = '', password = '' }] = [loginOf(keys.from), loginOf(keys.to)];
  const exists = async (role: string): Promise<boolean> =>
    (await owner.query('select from pg_roles where rolname = $1', [role])).rowCount === 1;
  if (!(await exists(old))) return;
  const [before, after, database] = [old, user, owner.database ?? ''].map(pg.escapeIdentifier);
  // A start with the new key that came too early has made it, and was then refused.
  if (await exists(user)) await owner.query(`revoke connect on database ${database} from ${after}; drop role ${after}`);
  await owner.query(
    `alter role ${before} rename to ${after}; alter role ${after} password ${pg.escapeLiteral(password)}`,
  );
}
