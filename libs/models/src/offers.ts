import { Injectable } from '@nestjs/common';
import { DataSource } from 'typeorm';
import { v7 as newId } from 'uuid';
import { z } from 'zod';
import { Price } from '#libs/billing';
import { isUniqueViolation, notFound, Outbound, slugTaken } from '#libs/foundation';
import { InstallationSecrets, type TenantTx } from '#libs/tenancy';
import { Model, type Provider, requireSameServer } from './provider.entity.js';

export const OfferedModel = Model.extend({
  cost: Price.optional().describe('What the operator pays. No company sees it. Without it, the same as `price`.'),
});
export type OfferedModel = z.infer<typeof OfferedModel>;

/** A provider of the operator's, for the companies whose plan is in its currency. */
export interface Offer extends Provider {
  currency: string;
  models: OfferedModel[];
}

export type NewOffer = Omit<Offer, 'id' | 'sealedKey'> & { apiKey: string };

const COLUMNS = 'id, slug, currency, api, base_url as "baseUrl", sealed_key as "sealedKey", models';

export const offerKeyContext = (id: string): string => `offered provider ${id}`;

/** A company's own provider hides an offer with the same slug. */
export function offersTo(tx: TenantTx): Promise<Offer[]> {
  return tx.rows<Offer>(
    `select ${COLUMNS} from offered_provider o where currency = (select currency from account where plan is not null)
       and not exists (select from provider where slug = o.slug) order by slug`,
  );
}

@Injectable()
export class Offers {
  constructor(
    private readonly source: DataSource,
    private readonly secrets: InstallationSecrets,
    private readonly outbound: Outbound,
  ) {}

  list(): Promise<Offer[]> {
    return this.source.query(`select ${COLUMNS} from offered_provider order by slug`);
  }

  async create({ apiKey, ...fields }: NewOffer): Promise<Offer> {
    await this.outbound.refusePrivate(fields.baseUrl);
    const id = newId();
    const offer = { ...fields, id, sealedKey: this.secrets.seal(apiKey, offerKeyContext(id)) };
    await this.source
      .query(
        'insert into offered_provider (id, slug, currency, api, base_url, sealed_key, models) values ($1, $2, $3, $4, $5, $6, $7)',
        [id, offer.slug, offer.currency, offer.api, offer.baseUrl, offer.sealedKey, JSON.stringify(offer.models)],
      )
      .catch((error: unknown) => {
        throw isUniqueViolation(error) ? slugTaken('provider', offer.slug) : error;
      });
    return offer;
  }

  async update(slug: string, { apiKey, ...changes }: Partial<Omit<NewOffer, 'slug' | 'currency'>>): Promise<Offer> {
    if (changes.baseUrl) await this.outbound.refusePrivate(changes.baseUrl);
    return this.source.transaction(async (manager) => {
      const [before] = await manager.query<Offer[]>(
        `select ${COLUMNS} from offered_provider where slug = $1 for update`,
        [slug],
      );
      if (!before) throw notFound('provider');
      if (!apiKey && changes.baseUrl) requireSameServer(before, changes.baseUrl);
      const offer = { ...before, ...changes };
      if (apiKey) offer.sealedKey = this.secrets.seal(apiKey, offerKeyContext(offer.id));
      await manager.query(
        'update offered_provider set api = $2, base_url = $3, sealed_key = $4, models = $5 where id = $1',
        [offer.id, offer.api, offer.baseUrl, offer.sealedKey, JSON.stringify(offer.models)],
      );
      return offer;
    });
  }

  async remove(slug: string): Promise<void> {
    const [, removed] = await this.source.query<[unknown, number]>('delete from offered_provider where slug = $1', [
      slug,
    ]);
    if (removed === 0) throw notFound('provider');
  }
}
