import { Inject, Injectable, Logger, type OnModuleInit } from '@nestjs/common';
import { v7 as newId } from 'uuid';
import {
  CodedError,
  CONFIG,
  type Config,
  isUniqueViolation,
  notFound,
  type Page,
  pageOf,
  type PageRequest,
  Refusal,
  slugTaken,
} from '#libs/foundation';
import { TenantDb, type TenantTx } from './tenant-db.js';
import { TenantSecrets } from './tenant-secrets.js';
import { Tenant } from './tenant.entity.js';

export type TenantChanges = Partial<
  Pick<Tenant, 'name' | 'concurrentTurns' | 'sandboxImage' | 'timeZone' | 'suspended'>
>;

const NO_WALLS =
  'With --sandbox none nothing keeps companies apart, so it serves only one. Start Workmate with Docker or bubblewrap.';
const NO_LIMITS =
  'Bubblewrap sets no limits on memory or processor, so one company can slow or stop the others. Use Docker for several companies.';

export async function currentTenant(tx: TenantTx): Promise<Tenant> {
  const tenant = await tx.findOne(Tenant, 'id', tx.tenantId);
  if (!tenant) throw notFound('tenant');
  return tenant;
}

export async function isSuspended(tx: TenantTx): Promise<boolean> {
  return (await tx.rows('select from tenant where suspended')).length > 0;
}

export async function refuseSuspended(tx: TenantTx): Promise<void> {
  if (await isSuspended(tx))
    throw new Refusal('forbidden', 'tenant_suspended', "This company is suspended. Ask the service's operator.");
}

@Injectable()
export class Tenants implements OnModuleInit {
  private readonly logger = new Logger(Tenants.name);
  private readonly furnishers: ((tx: TenantTx) => Promise<void>)[] = [];

  constructor(
    @Inject(CONFIG) private readonly config: Config,
    private readonly db: TenantDb,
    private readonly secrets: TenantSecrets,
  ) {}

  async onModuleInit(): Promise<void> {
    const { items } = await this.list({ limit: 2 });
    // A wrong master key stops the start, before anything is sealed under it.
    for (const tenant of items) this.secrets.keyOf(tenant);
    if (items.length < 2) return;
    if (this.config.sandbox.kind === 'none') throw new CodedError('sandbox_required', NO_WALLS);
    if (this.config.sandbox.kind === 'bubblewrap') this.logger.warn(NO_LIMITS);
  }

  /** For what a higher library gives every new tenant. */
  furnishEach(furnisher: (tx: TenantTx) => Promise<void>): void {
    this.furnishers.push(furnisher);
  }

  /** `furnish` runs in the same transaction, so no tenant exists without what it adds. */
  create<Extra>(
    fields: Pick<Tenant, 'slug' | 'name'> & TenantChanges,
    furnish: (tx: TenantTx) => Promise<Extra>,
  ): Promise<{ tenant: Tenant; extra: Extra; warnings: string[] }> {
    const id = newId();
    const tenant: Tenant = {
      concurrentTurns: null,
      sandboxImage: null,
      timeZone: 'UTC',
      suspended: false,
      ...fields,
      id,
      sealedKey: this.secrets.newSealedKey(id),
    };
    return this.db.run(id, async (tx) => {
      await tx.rows(`select pg_advisory_xact_lock(hashtext('workmate new tenant'))`);
      const isFirst = (await tx.rows('select from tenant_ids(null, 1)')).length === 0;
      if (!isFirst) this.requireWalls();
      await tx.manager.insert(Tenant, tenant).catch((error: unknown) => {
        throw isUniqueViolation(error) ? slugTaken('tenant', tenant.slug) : error;
      });
      const warnings = !isFirst && this.config.sandbox.kind === 'bubblewrap' ? [NO_LIMITS] : [];
      for (const warning of warnings) this.logger.warn(warning);
      for (const furnisher of this.furnishers) await furnisher(tx);
      return { tenant, extra: await furnish(tx), warnings };
    });
  }

  async requireRoomForAnother(): Promise<void> {
    if (await this.hasAny()) this.requireWalls();
  }

  async hasAny(): Promise<boolean> {
    return (await this.db.lookUp('tenant_ids', null, 1)).length > 0;
  }

  get(id: string): Promise<Tenant> {
    return this.db.run(id, currentTenant);
  }

  async findBySlug(slug: string): Promise<Tenant | undefined> {
    const [id] = await this.db.lookUp('tenant_of_slug', slug);
    return id ? this.find(id) : undefined;
  }

  async update(id: string, changes: TenantChanges): Promise<Tenant> {
    const { kind } = this.config.sandbox;
    if (changes.sandboxImage && kind !== 'docker' && kind !== 'kubernetes')
      throw new Refusal('invalid', 'invalid_input', `sandboxImage: the sandbox "${kind}" has no images.`);
    return this.db.run(id, async (tx) => {
      if (Object.keys(changes).length > 0) await tx.manager.update(Tenant, id, changes);
      return currentTenant(tx);
    });
  }

  async list({ after, limit }: PageRequest): Promise<Page<Tenant>> {
    const ids = await this.db.lookUp('tenant_ids', after ?? null, limit + 1);
    const { items, next } = pageOf(
      ids.map((id) => ({ id })),
      limit,
    );
    const tenants: Tenant[] = [];
    for (const { id } of items) {
      const tenant = await this.find(id);
      if (tenant) tenants.push(tenant);
    }
    return { items: tenants, next };
  }

  /** One that has just been looked up may have been removed since. */
  private async find(id: string): Promise<Tenant | undefined> {
    return (await this.db.run(id, (tx) => tx.manager.findOneBy(Tenant, { id }))) ?? undefined;
  }

  private requireWalls(): void {
    if (this.config.sandbox.kind === 'none') throw new Refusal('conflict', 'sandbox_required', NO_WALLS);
  }
}
