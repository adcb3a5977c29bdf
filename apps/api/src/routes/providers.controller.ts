import { Body, Controller, Get, Patch, Post, Query } from '@nestjs/common';
import { z } from 'zod';
import { httpUrl, type Page, slug } from '#libs/foundation';
import { Actor } from '#libs/identity';
import {
  Model,
  type Offer,
  offersTo,
  Preset,
  PRESETS,
  type Provider,
  Providers,
  Trials,
  WireApiName,
} from '#libs/models';
import { TenantDb } from '#libs/tenancy';
import { CurrentActor, Needs } from '../http/access.js';
import { Answers } from '../http/openapi.js';
import { listOf, PageQuery, SlugOf } from '../http/shapes.js';

export const modelList = <Item extends z.ZodType<Model>>(item: Item): z.ZodArray<Item> =>
  z
    .array(item)
    .min(1)
    .max(500)
    .refine((models) => new Set(models.map(({ id }) => id)).size === models.length, 'must not hold the same id twice');

export const ProviderFields = z.strictObject({
  api: WireApiName,
  baseUrl: httpUrl
    .refine(
      (url) => !/\/(chat\/completions|responses|messages)$/.test(url),
      'must end with the version, as in …/v1, and not with the path of a call',
    )
    .describe('Ends with the version, as in `…/v1`'),
  apiKey: z
    .string()
    .trim()
    .regex(/^[\x21-\x7e]{1,4000}$/, 'must be the key alone: visible ASCII characters, with no spaces')
    .describe('Never shown again'),
  models: modelList(Model),
});

const NewProvider = ProviderFields.extend({ slug }).meta({
  examples: [
    {
      slug: 'main',
      api: 'openai-chat',
      baseUrl: 'https://models.example/v1',
      apiKey: 'sk-example',
      models: [
        { id: 'large', contextTokens: 200_000, maxOutputTokens: 8192, price: { input: '2.50', output: '10.00' } },
      ],
    },
  ],
});
const ProviderChanges = ProviderFields.partial();
const Trial = ProviderFields.omit({ models: true })
  .partial({ apiKey: true })
  .extend({
    model: Model,
    provider: slug.optional().describe('A saved provider, whose key serves where none is given'),
  });
const ProviderView = z
  .object({
    id: z.uuid(),
    slug: z.string(),
    api: WireApiName,
    baseUrl: z.string(),
    models: z.array(Model),
  })
  .meta({ id: 'Provider' });

// Not strict, so that what a model costs the operator is left out.
const OfferedView = z.object({
  slug: z.string(),
  currency: z.string(),
  api: WireApiName,
  models: z.array(z.object(Model.shape)),
});

@Controller('providers')
export class ProvidersController {
  constructor(
    private readonly providers: Providers,
    private readonly trials: Trials,
    private readonly db: TenantDb,
  ) {}

  @Get('presets')
  @Needs('read', 'Provider')
  @Answers("Well-known providers' addresses, with a model or two at list prices in US dollars", 200, listOf(Preset))
  presets(): Page<Preset> {
    return { items: PRESETS, next: null };
  }

  @Get('offered')
  @Needs('read', 'Provider')
  @Answers("The operator's models that the company may use, and is invoiced for", 200, listOf(OfferedView))
  async offered(@CurrentActor() actor: Actor): Promise<Page<Offer>> {
    return { items: await this.db.run(actor.tenantId, offersTo), next: null };
  }

  @Post('test')
  @Needs('update', 'Provider')
  @Answers(
    'Ask a model for one word, before or after saving its provider. The call is metered.',
    200,
    z.object({ answer: z.string(), ms: z.int() }),
  )
  test(@CurrentActor() actor: Actor, @Body({ schema: Trial }) trial: z.infer<typeof Trial>): ReturnType<Trials['run']> {
    return this.trials.run(actor.tenantId, actor.member.id, trial);
  }

  @Post()
  @Needs('create', 'Provider')
  @Answers('Add a model provider', 201, ProviderView)
  create(
    @CurrentActor() actor: Actor,
    @Body({ schema: NewProvider }) fields: z.infer<typeof NewProvider>,
  ): Promise<Provider> {
    return this.providers.create(actor.tenantId, fields);
  }

  @Get()
  @Needs('read', 'Provider')
  @Answers('List the providers', 200, listOf(ProviderView))
  list(@CurrentActor() actor: Actor, @Query({ schema: PageQuery }) page: PageQuery): Promise<Page<Provider>> {
    return this.providers.list(actor.tenantId, page);
  }

  @Patch(':provider')
  @Needs('update', 'Provider')
  @Answers("Change a provider's key, address or models", 200, ProviderView)
  update(
    @CurrentActor() actor: Actor,
    @SlugOf('provider') provider: string,
    @Body({ schema: ProviderChanges }) changes: z.infer<typeof ProviderChanges>,
  ): Promise<Provider> {
    return this.providers.update(actor.tenantId, provider, changes);
  }
}
