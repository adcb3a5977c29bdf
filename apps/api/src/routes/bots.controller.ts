import { Body, Controller, Get, Patch, Post, Query } from '@nestjs/common';
import { z } from 'zod';
import { SafeCommand, Tier } from '#libs/agents';
import { type Bot, Bots, TemplateName, TEMPLATES } from '#libs/bots';
import { displayName, mapPage, type Page, slug, storableText } from '#libs/foundation';
import { Egress, PresetName } from '#libs/gateway';
import { Actor } from '#libs/identity';
import { WireApiName } from '#libs/models';
import { CurrentActor, Needs } from '../http/access.js';
import { Answers } from '../http/openapi.js';
import { listOf, NumberedPageQuery, PageQuery, SlugOf, timestamp } from '../http/shapes.js';

const modelName = z
  .string()
  .trim()
  .regex(/^[\w-]+\/[^\s\p{C}]{1,200}$/u, 'must be written PROVIDER/MODEL');
const memberIds = z.array(z.uuid().toLowerCase()).max(10_000);

const Settings = z.object({
  name: displayName,
  role: z
    .string()
    .overwrite(storableText)
    .trim()
    .max(20_000)
    .describe('What the bot is for, in words that it is given'),
  model: modelName,
  utilityModel: modelName.nullable(),
  runtime: slug,
  resident: z.boolean().optional().describe('False starts its agent anew for each turn'),
  tier: Tier,
  safeCommands: z
    .array(SafeCommand)
    .max(500)
    .nullish()
    .describe('What runs unasked under the tier `allowlist`, in place of the default list. Null goes back to that.'),
  remembers: z.boolean().optional().describe('False switches off the review after each turn, and the tool `remember`'),
  isChief: z.boolean().optional().describe('Whether it can create, change and retire colleagues for those who may'),
  compaction: z
    .strictObject({
      share: z.number().min(0.3).max(0.95).describe("Of the model's window; 0.8 by default"),
      tokens: z.int().min(4000).max(100_000_000).describe('200,000 by default'),
      pauseMinutes: z.number().positive().max(525_600).describe('Without a turn; 360 by default'),
    })
    .partial()
    .optional()
    .describe('When a long session is compacted or handed off'),
  workspace: slug.describe("Made from the template if it is new. By default the bot's own slug."),
});

const Fields = z.strictObject({
  ...Settings.shape,
  slug,
  members: z
    .union([z.literal('all'), memberIds], 'must be "all" or a list of member ids')
    .describe('Who may talk to it and read its workspace'),
  maintainers: memberIds.describe('Members with the role maintainer who may change it'),
  isRetired: z.boolean().describe('It takes no more work, and does not count against the plan'),
});

const BotChanges = Fields.partial();
const NewBot = BotChanges.required({ slug: true, name: true, model: true })
  .extend({
    template: TemplateName.optional().describe(
      'Gives it instructions, skills, hosts and the settings that you leave out',
    ),
  })
  .refine(({ role, template }) => role !== undefined || template, {
    path: ['role'],
    error: 'is needed, unless there is a template',
  })
  .meta({
    examples: [{ slug: 'analyst', name: 'Ada', role: 'You answer questions about stock.', model: 'main/large' }],
  });
const BotView = z.object({ id: z.uuid(), revision: z.int(), ...Fields.shape }).meta({ id: 'Bot' });
type BotView = z.infer<typeof BotView>;
const RevisionView = z.object({
  revision: z.int(),
  settings: Settings,
  createdBy: z.uuid(),
  createdByName: z.string(),
  createdAt: timestamp,
});
const Rollback = z
  .strictObject({
    revision: z.int().min(1).max(1e9),
    withInstructions: z
      .boolean()
      .default(false)
      .describe('Also put back AGENTS.md, skills/ and tools/ as that revision last had them'),
  })
  .meta({ examples: [{ revision: 1 }] });

const RuntimeView = z
  .object({
    name: z.string(),
    title: z.string(),
    apis: z.array(WireApiName),
    tiers: z.array(Tier).describe('Those that it can keep to'),
    isInstalled: z.boolean(),
  })
  .meta({ id: 'Runtime' });
const inBoth = z.object({ en: z.string(), zh: z.string() });
const TemplateView = z
  .object({
    name: TemplateName,
    title: inBoth,
    about: inBoth,
    role: inBoth,
    tier: Tier,
    registries: z.array(z.string()),
  })
  .meta({ id: 'Template' });
const RuntimesQuery = z.object({
  bot: slug.optional().describe('Also the agents that people have connected to this bot'),
  all: z.stringbool().default(false).describe('Also those that the operator could install'),
});

function viewOf({ id, slug, revision, settings, openToAll, memberIds, maintainerIds, isRetired }: Bot): BotView {
  return {
    id,
    slug,
    revision,
    ...settings,
    members: openToAll ? 'all' : memberIds,
    maintainers: maintainerIds,
    isRetired,
  };
}

@Controller()
export class BotsController {
  constructor(
    private readonly bots: Bots,
    private readonly egress: Egress,
  ) {}

  @Post('bots')
  @Needs('create', 'Bot')
  @Answers('Create a bot', 201, BotView)
  async create(
    @CurrentActor() actor: Actor,
    @Body({ schema: NewBot }) fields: z.infer<typeof NewBot>,
  ): Promise<BotView> {
    const presets = z.array(PresetName).parse(fields.template ? TEMPLATES[fields.template].registries : []);
    return viewOf(
      await this.bots.create(actor, fields, async (tx, { slug }) => {
        if (presets.length > 0) await this.egress.changeIn(tx, actor, slug, { presets });
      }),
    );
  }

  @Get('templates')
  @Needs('read', 'Bot')
  @Answers('List the templates that a bot can start from', 200, listOf(TemplateView))
  templates(): Page<z.infer<typeof TemplateView>> {
    const items = TemplateName.options.map((name) => ({
      name,
      ...TEMPLATES[name],
      tier: TEMPLATES[name].settings.tier,
    }));
    return { items, next: null };
  }

  @Get('bots')
  @Needs('read', 'Bot')
  @Answers('List the bots that you may see', 200, listOf(BotView))
  async list(@CurrentActor() actor: Actor, @Query({ schema: PageQuery }) page: PageQuery): Promise<Page<BotView>> {
    return mapPage(await this.bots.list(actor, page), viewOf);
  }

  @Get('bots/:bot')
  @Needs('read', 'Bot')
  @Answers('A bot', 200, BotView)
  async get(@CurrentActor() actor: Actor, @SlugOf('bot') bot: string): Promise<BotView> {
    return viewOf(await this.bots.get(actor, bot));
  }

  @Patch('bots/:bot')
  @Needs('update', 'Bot')
  @Answers('Change a bot. A change of its settings makes a new revision.', 200, BotView)
  async update(
    @CurrentActor() actor: Actor,
    @SlugOf('bot') bot: string,
    @Body({ schema: BotChanges }) changes: z.infer<typeof BotChanges>,
  ): Promise<BotView> {
    return viewOf(await this.bots.update(actor, bot, changes));
  }

  @Get('bots/:bot/revisions')
  @Needs('read', 'Bot')
  @Answers("List a bot's revisions, oldest first", 200, listOf(RevisionView))
  revisions(
    @CurrentActor() actor: Actor,
    @SlugOf('bot') bot: string,
    @Query({ schema: NumberedPageQuery }) page: PageQuery,
  ): ReturnType<Bots['revisions']> {
    return this.bots.revisions(actor, bot, page);
  }

  @Post('bots/:bot/rollback')
  @Needs('update', 'Bot')
  @Answers("Go back to a revision's settings, by a new revision. Who may use the bot stays as it is.", 200, BotView)
  async rollBack(
    @CurrentActor() actor: Actor,
    @SlugOf('bot') bot: string,
    @Body({ schema: Rollback }) { revision, withInstructions }: z.infer<typeof Rollback>,
  ): Promise<BotView> {
    return viewOf(await this.bots.rollBack(actor, bot, revision, withInstructions));
  }

  @Get('runtimes')
  @Needs('read', 'Bot')
  @Answers('List the runtimes that are installed', 200, listOf(RuntimeView))
  async installedRuntimes(
    @CurrentActor() actor: Actor,
    @Query({ schema: RuntimesQuery }) { bot, all }: z.infer<typeof RuntimesQuery>,
  ): Promise<Page<z.infer<typeof RuntimeView>>> {
    const offers = (await this.bots.runtimeOffers(actor, bot)).filter(({ isInstalled }) => isInstalled || all);
    const items = offers.map(({ runtime: { name, title, apis, tiers }, isInstalled }) => ({
      name,
      title,
      apis: [...apis],
      tiers: [...tiers],
      isInstalled,
    }));
    return { items, next: null };
  }
}
