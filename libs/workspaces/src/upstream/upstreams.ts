import { Injectable } from '@nestjs/common';
import { Outbound, Refusal } from '#libs/foundation';
import { currentTenant, KnownSecrets, TenantDb, TenantSecrets, type TenantTx } from '#libs/tenancy';
import type { Git } from '../git.js';
import { Remote } from '../remote.js';
import { accessTo, FOLLOW_EVERY_MS, settingsOf, tokenContext, type Upstream } from './upstream.js';

const NOT_FOLLOWING = new Refusal('conflict', 'no_upstream', 'This workspace follows no repository.');

/** Keeps upstreams' tokens, and is the one way to use them. */
@Injectable()
export class Upstreams {
  constructor(
    private readonly db: TenantDb,
    private readonly secrets: TenantSecrets,
    private readonly outbound: Outbound,
    known: KnownSecrets,
  ) {
    known.register(async (tx) => {
      const sql = 'select id, sealed_token as sealed from upstream where sealed_token is not null';
      const rows = await tx.rows<{ id: string; sealed: Buffer }>(sql);
      return rows.map(({ id, sealed }) => ({ sealed, context: tokenContext(id) }));
    });
  }

  remoteFor(upstream: Pick<Upstream, 'forge' | 'url'>, token: string | undefined, signal?: AbortSignal): Remote {
    const url = new URL(upstream.url);
    if (token && url.protocol === 'http:' && !this.outbound.isListed(url))
      throw new Refusal(
        'invalid',
        'https_required',
        'url: must start with https://, or the token would travel in clear.',
      );
    return new Remote(accessTo(upstream, token), this.outbound, signal);
  }

  async open(
    tenantId: string,
    workspaceId: string,
    upstream: Upstream,
    signal: AbortSignal,
  ): Promise<{ remote: Remote; token: string | undefined }> {
    const { sealedToken } = upstream;
    const tenant = await this.db.run(tenantId, currentTenant);
    const token = sealedToken ? this.secrets.unseal(tenant, sealedToken, tokenContext(workspaceId)) : undefined;
    return { remote: this.remoteFor(upstream, token, signal), token };
  }

  async add(
    tx: TenantTx,
    workspaceId: string,
    { forge, url, branch, followsDefault }: Pick<Upstream, 'forge' | 'url' | 'branch' | 'followsDefault'>,
    token: string | undefined,
  ): Promise<void> {
    await tx.rows(
      `insert into upstream (id, forge, url, branch, follows_default, sealed_token, due_at)
       values ($1, $2, $3, $4, $5, $6, now() + $7 * interval '1 millisecond')`,
      [workspaceId, forge, url, branch, followsDefault, await this.sealed(tx, workspaceId, token), FOLLOW_EVERY_MS],
    );
  }

  /** A new one is tried first. `git` is the workspace's. */
  async setToken(tenantId: string, workspaceId: string, git: Git, token: string | undefined): Promise<void> {
    const { upstream } = await this.db.run(tenantId, (tx) => settingsOf(tx, workspaceId));
    if (!upstream) throw NOT_FOLLOWING;
    if (token) await this.remoteFor(upstream, token).tipOf(git);
    await this.db.run(tenantId, async (tx) =>
      tx.rows('update upstream set sealed_token = $2, due_at = now() where id = $1', [
        workspaceId,
        await this.sealed(tx, workspaceId, token),
      ]),
    );
  }

  async syncSoon(tenantId: string, workspaceId: string): Promise<void> {
    const sql = 'update upstream set due_at = now() where id = $1 returning id';
    if ((await this.db.run(tenantId, (tx) => tx.rows(sql, [workspaceId]))).length === 0) throw NOT_FOLLOWING;
  }

  private async sealed(tx: TenantTx, workspaceId: string, token: string | undefined): Promise<Buffer | null> {
    return token ? this.secrets.seal(await currentTenant(tx), token, tokenContext(workspaceId)) : null;
  }
}
