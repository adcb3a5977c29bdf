import { Injectable } from '@nestjs/common';
import { v7 as newId } from 'uuid';
import type { Price } from '#libs/billing';
import {
  findPage,
  isUniqueViolation,
  notFound,
  Outbound,
  type Page,
  type PageRequest,
  Refusal,
  slugTaken,
} from '#libs/foundation';
import { currentTenant, TenantDb, TenantSecrets, type TenantTx } from '#libs/tenancy';
import { type OfferedModel, offersTo } from './offers.js';
import { type Model, Provider, requireSameServer } from './provider.entity.js';

export type NewProvider = Omit<Provider, 'id' | 'sealedKey'> & { apiKey: string };

export interface ProvidedModel extends Model {
  provider: Provider;
  /** Set where the provider is the operator's: what the operator pays. */
  operatorPrice?: Price | undefined;
}

/** `name` is `PROVIDER/MODEL`; the model's own id may hold further slashes. */
export async function findModel(tx: TenantTx, name: string): Promise<ProvidedModel> {
  const slash = name.indexOf('/');
  const [slug, id] = [name.slice(0, slash).toLowerCase(), name.slice(slash + 1)];
  const own = await tx.findOne(Provider, 'slug', slug);
  const provider = own ?? (await offersTo(tx)).find((offer) => offer.slug === slug);
  if (!provider)
    throw new Refusal('invalid', 'model_unknown', `There is no provider "${slug}" for the model "${name}".`);
  const model: OfferedModel | undefined = provider.models.find((candidate) => candidate.id === id);
  if (model) return { ...model, provider, operatorPrice: own ? undefined : (model.cost ?? model.price) };
  const known = provider.models.map((candidate) => candidate.id).join(', ');
  throw new Refusal('invalid', 'model_unknown', `The provider "${slug}" has no model "${id}". It has: ${known}.`);
}

/** A turn can outlast a price. A model that has been withdrawn meanwhile keeps the one that its work began with. */
export async function currentPrices(
  tx: TenantTx,
  model: ProvidedModel,
): Promise<Pick<ProvidedModel, 'price' | 'operatorPrice'>> {
  const [provider] = await tx.rows<{ models: OfferedModel[] }>(
    'select models from provider where id = $1 union all select models from offered_provider where id = $1',
    [model.provider.id],
  );
  const now = provider?.models.find(({ id }) => id === model.id);
  if (!now) return { price: model.price, operatorPrice: model.operatorPrice };
  return { price: now.price, operatorPrice: model.operatorPrice && (now.cost ?? now.price) };
}

/** By the names that a bot gives them. */
export async function modelsOpenTo(tx: TenantTx): Promise<(Model & { name: string })[]> {
  const providers = [...(await tx.manager.find(Provider)), ...(await offersTo(tx))];
  return providers.flatMap(({ slug, models }) => models.map((model) => ({ ...model, name: `${slug}/${model.id}` })));
}

export function keyContext(providerId: string): string {
  return `provider ${providerId}`;
}

@Injectable()
export class Providers {
  constructor(
    private readonly db: TenantDb,
    private readonly secrets: TenantSecrets,
    private readonly outbound: Outbound,
  ) {}

  async create(tenantId: string, { apiKey, ...fields }: NewProvider): Promise<Provider> {
    await this.outbound.refusePrivate(fields.baseUrl);
    return this.db.run(tenantId, async (tx) => {
      const id = newId();
      const provider: Provider = {
        ...fields,
        id,
        sealedKey: this.secrets.seal(await currentTenant(tx), apiKey, keyContext(id)),
      };
      await tx.manager.insert(Provider, provider).catch((error: unknown) => {
        throw isUniqueViolation(error) ? slugTaken('provider', fields.slug) : error;
      });
      return provider;
    });
  }

  async update(
    tenantId: string,
    slug: string,
    { apiKey, ...changes }: Partial<Omit<NewProvider, 'slug'>>,
  ): Promise<Provider> {
    if (changes.baseUrl) await this.outbound.refusePrivate(changes.baseUrl);
    return this.db.run(tenantId, async (tx) => {
      await tx.rows('select from provider where slug = $1 for no key update', [slug]);
      const provider = await tx.manager.findOneBy(Provider, { slug });
      if (!provider) throw notFound('provider');
      if (!apiKey && changes.baseUrl) requireSameServer(provider, changes.baseUrl);
      Object.assign(provider, changes);
      if (apiKey) provider.sealedKey = this.secrets.seal(await currentTenant(tx), apiKey, keyContext(provider.id));
      await tx.manager.update(Provider, provider.id, provider);
      return provider;
    });
  }

  list(tenantId: string, page: PageRequest): Promise<Page<Provider>> {
    return this.db.run(tenantId, (tx) => findPage(tx.manager, Provider, page));
  }
}
