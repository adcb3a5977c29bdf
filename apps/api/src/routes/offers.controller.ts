import { Body, Controller, Delete, Get, Patch, Post } from '@nestjs/common';
import { z } from 'zod';
import { Currency } from '#libs/billing';
import { type Page, slug } from '#libs/foundation';
import { type Offer, OfferedModel, Offers, WireApiName } from '#libs/models';
import { ForOperator } from '../http/access.js';
import { Answers } from '../http/openapi.js';
import { listOf, SlugOf } from '../http/shapes.js';
import { modelList, ProviderFields } from './providers.controller.js';

const Fields = ProviderFields.extend({ models: modelList(OfferedModel) });
const NewOffer = Fields.extend({
  slug,
  currency: Currency.describe('Companies whose plan is in it may use these models'),
}).meta({
  examples: [
    {
      slug: 'house',
      currency: 'USD',
      api: 'openai-chat',
      baseUrl: 'https://models.example/v1',
      apiKey: 'sk-example',
      models: [
        {
          id: 'large',
          contextTokens: 200_000,
          maxOutputTokens: 8192,
          price: { input: '3', output: '12' },
          cost: { input: '2.50', output: '10' },
        },
      ],
    },
  ],
});
const OfferChanges = Fields.partial();
const OfferView = z
  .object({
    id: z.uuid(),
    slug: z.string(),
    currency: z.string(),
    api: WireApiName,
    baseUrl: z.string(),
    models: z.array(OfferedModel),
  })
  .meta({ id: 'Offer' });

@Controller('operator/providers')
@ForOperator()
export class OffersController {
  constructor(private readonly offers: Offers) {}

  @Get()
  @Answers("List the operator's own providers", 200, listOf(OfferView))
  async list(): Promise<Page<Offer>> {
    return { items: await this.offers.list(), next: null };
  }

  @Post()
  @Answers("Offer a provider's models to companies", 201, OfferView)
  create(@Body({ schema: NewOffer }) offer: z.infer<typeof NewOffer>): Promise<Offer> {
    return this.offers.create(offer);
  }

  @Patch(':provider')
  @Answers('Change its key, address, models or prices, from the next turn on', 200, OfferView)
  update(
    @SlugOf('provider') provider: string,
    @Body({ schema: OfferChanges }) changes: z.infer<typeof OfferChanges>,
  ): Promise<Offer> {
    return this.offers.update(provider, changes);
  }

  @Delete(':provider')
  @Answers('Withdraw it. Bots that use it fail until they are given another model.', 204)
  remove(@SlugOf('provider') provider: string): Promise<void> {
    return this.offers.remove(provider);
  }
}
