import { Injectable } from '@nestjs/common';
import { v7 as newId } from 'uuid';
import { record, recordOncePerHour } from '#libs/audit';
import { isUniqueViolation, notFound, Outbound, type Page, pageOf, type PageRequest, Refusal } from '#libs/foundation';
import type { Actor } from '#libs/identity';
import { currentTenant, TenantDb, TenantSecrets, type TenantTx } from '#libs/tenancy';
import { changed, differences, forKind, type IntegrationChanges, withPolicies } from './changes.js';
import { type Credential, credentialOf, secretContext, secretOf } from './credential.js';
import { addressOf } from './databases/address.js';
import { Database } from './databases/database.js';
import { bareSecret } from './fields.js';
import { setGrants } from './grants.js';
import {
  type GrantedIntegration,
  type Integration,
  type RemoteTool,
  selectIntegrations,
  storeIntegration,
} from './integration.js';
import { fetchTools, knock } from './probe.js';

const MAX_INTEGRATIONS = 200;

export type NewIntegration = IntegrationChanges & Pick<Integration, 'slug' | 'kind' | 'url'>;

/** What was learnt from a server, and from which. */
interface Found {
  url: string;
  tools: Omit<RemoteTool, 'policy'>[];
}

async function findIntegration(tx: TenantTx, slug: string): Promise<GrantedIntegration> {
  const [integration] = await selectIntegrations(tx, 'slug = $1', [slug]);
  if (!integration) throw notFound('integration');
  return integration;
}

async function lockIntegration(tx: TenantTx, slug: string): Promise<GrantedIntegration> {
  await tx.rows('select from integration where slug = $1 for update', [slug]);
  return findIntegration(tx, slug);
}

/** What admins do with integrations. Nothing here gives a secret back. */
@Injectable()
export class Integrations {
  constructor(
    private readonly db: TenantDb,
    private readonly secrets: TenantSecrets,
    private readonly outbound: Outbound,
  ) {}

  list({ tenantId }: Actor, { after, limit }: PageRequest): Promise<Page<GrantedIntegration>> {
    return this.db.run(tenantId, async (tx) =>
      pageOf(
        await selectIntegrations(tx, '$1::uuid is null or id > $1 order by id limit $2', [after, limit + 1]),
        limit,
      ),
    );
  }

  get({ tenantId }: Actor, slug: string): Promise<GrantedIntegration> {
    return this.db.run(tenantId, (tx) => findIntegration(tx, slug));
  }

  async create(actor: Actor, { slug, kind, ...given }: NewIntegration): Promise<GrantedIntegration> {
    const fields = forKind(kind, given);
    const usual =
      kind === 'database'
        ? ({ auth: 'basic', policy: 'allow' } as const)
        : ({ auth: 'bearer', policy: 'ask' } as const);
    const defaults = { ...usual, description: '', authName: null, sealedSecret: null, tools: [] };
    const blank: Integration = { ...defaults, id: newId(), slug, kind, url: fields.url ?? given.url };
    const found = await this.examine(actor, blank, fields);
    return this.db.run(actor.tenantId, async (tx) => {
      await tx.rows(`select pg_advisory_xact_lock(hashtextextended('integrations of ' || $1, 0))`, [tx.tenantId]);
      if ((await tx.rows('select from integration')).length >= MAX_INTEGRATIONS)
        throw new Refusal('conflict', 'too_many_integrations', `A company can have ${MAX_INTEGRATIONS} integrations.`);
      const added = await this.store(tx, blank, fields, found).catch((error: unknown) => {
        throw isUniqueViolation(error)
          ? new Refusal('conflict', 'slug_taken', `There is already an integration "${slug}".`)
          : error;
      });
      const data = {
        ...differences(blank, added),
        integration: slug,
        kind,
        url: added.url,
        auth: added.auth,
        policy: added.policy,
      };
      await record(tx, { action: 'integration_added', actorId: actor.member.id, data });
      await setGrants(tx, actor.member.id, { ...added, bots: [] }, fields.bots ?? []);
      return findIntegration(tx, slug);
    });
  }

  async update(actor: Actor, slug: string, given: IntegrationChanges): Promise<GrantedIntegration> {
    const saved = await this.get(actor, slug);
    const changes = forKind(saved.kind, given);
    const next = changed(saved, changes);
    // A server that is down must not keep an admin from taking it away from a bot.
    const isRouteNew = next.url !== saved.url || next.auth !== saved.auth || changes.secret !== undefined;
    return this.revise(actor, slug, changes, isRouteNew ? await this.examine(actor, saved, changes) : undefined);
  }

  /** Tries the secret. Of an MCP server, it takes in the tools as they are now. */
  async check(actor: Actor, slug: string): Promise<GrantedIntegration & { status: number | null }> {
    const saved = await this.get(actor, slug);
    const credential = await this.savedCredential(actor, saved);
    if (saved.kind === 'http') return { ...saved, status: await knock(saved, credential, this.outbound) };
    if (saved.kind === 'database') return this.checkAccount(saved, credential).then(() => ({ ...saved, status: null }));
    const found = { url: saved.url, tools: await fetchTools(saved, credential, this.outbound) };
    return { ...(await this.revise(actor, slug, {}, found)), status: null };
  }

  remove(actor: Actor, slug: string): Promise<void> {
    return this.db.run(actor.tenantId, async (tx) => {
      const integration = await lockIntegration(tx, slug);
      await setGrants(tx, actor.member.id, integration, []);
      await tx.rows('delete from integration where id = $1', [integration.id]);
      await record(tx, { action: 'integration_removed', actorId: actor.member.id, data: { integration: slug } });
    });
  }

  private revise(actor: Actor, slug: string, changes: IntegrationChanges, found?: Found): Promise<GrantedIntegration> {
    return this.db.run(actor.tenantId, async (tx) => {
      const before = await lockIntegration(tx, slug);
      const data = differences(before, await this.store(tx, before, changes, found));
      if (Object.keys(data).length > 0)
        await record(tx, {
          action: 'integration_changed',
          actorId: actor.member.id,
          data: { integration: slug, ...data },
        });
      if (changes.bots) await setGrants(tx, actor.member.id, before, changes.bots);
      return findIntegration(tx, slug);
    });
  }

  private async store(
    tx: TenantTx,
    before: Integration,
    changes: IntegrationChanges,
    found?: Found,
  ): Promise<Integration> {
    const next = changed(before, changes);
    if (next.url !== (found ?? before).url)
      throw new Refusal('conflict', 'integration_changed', 'Someone has changed its address meanwhile. Try again.');
    next.tools = withPolicies((found ?? before).tools, before.tools, changes.toolPolicies);
    if (changes.secret !== undefined)
      next.sealedSecret = this.secrets.seal(
        await currentTenant(tx),
        bareSecret(next.auth, changes.secret),
        secretContext(next.id),
      );
    await storeIntegration(tx, next);
    return next;
  }

  /** All that needs the network, which no transaction waits for. */
  private async examine(actor: Actor, before: Integration, changes: IntegrationChanges): Promise<Found> {
    const next = changed(before, changes);
    const secret = changes.secret === undefined ? undefined : bareSecret(next.auth, changes.secret);
    const url = new URL(next.url);
    await this.outbound.refusePrivate(next.url);
    if (url.search === '?sslmode=disable' && !this.outbound.isListed(url))
      throw new Refusal(
        'invalid',
        'https_required',
        'url: without TLS the data would travel in clear. The operator can exempt a host in WORKMATE_PRIVATE_HOSTS.',
      );
    if (url.protocol === 'http:' && next.auth !== 'none' && !this.outbound.isListed(url))
      throw new Refusal(
        'invalid',
        'https_required',
        'url: must start with https://, or the secret would travel in clear. The operator can exempt a host in WORKMATE_PRIVATE_HOSTS.',
      );
    if (next.kind === 'http') return { url: next.url, tools: [] };
    const credential = secret ? credentialOf(next, secret) : await this.savedCredential(actor, next);
    if (next.kind === 'database') return this.checkAccount(next, credential).then(() => ({ url: next.url, tools: [] }));
    return { url: next.url, tools: await fetchTools(next, credential, this.outbound) };
  }

  private checkAccount({ url, authName }: Integration, { password = '' }: Credential): Promise<void> {
    return new Database({ ...addressOf(url), user: authName ?? '', password }, this.outbound).check();
  }

  private savedCredential({ tenantId, member }: Actor, integration: Integration): Promise<Credential> {
    return this.db.run(tenantId, async (tx) => {
      if (integration.sealedSecret)
        await recordOncePerHour(tx, {
          action: 'secret_used',
          actorId: member.id,
          data: { integration: integration.slug },
        });
      return credentialOf(integration, await secretOf(tx, this.secrets, integration));
    });
  }
}
