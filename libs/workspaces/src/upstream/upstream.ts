import { z } from 'zod';
import { notFound, Refusal } from '#libs/foundation';
import type { TenantTx } from '#libs/tenancy';
import type { RemoteAccess } from '../remote.js';

export const Forge = z.enum(['github', 'gitlab']);
export type Forge = z.infer<typeof Forge>;

export const FOLLOW_EVERY_MS = 5 * 60_000;

/** The repository that a workspace follows. */
export interface Upstream {
  forge: Forge;
  /** Ends in `.git`. */
  url: string;
  branch: string;
  /** False where the branch was named at the import. */
  followsDefault: boolean;
  sealedToken: Buffer | null;
  /** Why it could not be followed last time. */
  problem: string | null;
  syncedAt: string;
  isSyncing: boolean;
}

/** What a workspace has beside its files. */
export interface WorkspaceSettings {
  /** A shell command that makes a checkout ready for work. */
  setUp: string | null;
  upstream: Upstream | null;
}

export const tokenContext = (workspaceId: string): string => `upstream ${workspaceId}`;

export async function settingsOf(tx: TenantTx, workspaceId: string): Promise<WorkspaceSettings> {
  const [row] = await tx.rows<{ setUp: string | null } & (Upstream | { forge: null })>(
    `select set_up as "setUp", forge, url, branch, follows_default as "followsDefault", sealed_token as "sealedToken",
       problem, to_json(synced_at) as "syncedAt", due_at <= now() as "isSyncing"
     from workspace left join upstream using (tenant_id, id) where id = $1`,
    [workspaceId],
  );
  if (!row) throw notFound('workspace');
  const { setUp, ...upstream } = row;
  return { setUp, upstream: upstream.forge ? upstream : null };
}

export function accessTo({ forge, url }: Pick<Upstream, 'forge' | 'url'>, token: string | undefined): RemoteAccess {
  return { url, username: forge === 'github' ? 'x-access-token' : 'oauth2', password: token };
}

/** People paste the address of whichever page of the repository they are on. */
export function cloneUrlOf(forge: Forge, typed: string): string {
  const { origin, pathname } = new URL(typed);
  const names = pathname.split('/-/')[0]?.split('/').filter(Boolean) ?? [];
  if (names.length < 2)
    throw new Refusal(
      'invalid',
      'invalid_input',
      `url: must name an owner and a repository, as in ${origin}/acme/shop`,
    );
  return `${origin}/${(forge === 'github' ? names.slice(0, 2) : names).join('/').replace(/\.git$/, '')}.git`;
}
