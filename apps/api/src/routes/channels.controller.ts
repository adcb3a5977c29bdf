import { Body, Controller, Delete, Get, Patch, Post, Query } from '@nestjs/common';
import { z } from 'zod';
import {
  DiscordCredentials,
  DiscordSecrets,
  FeishuCredentials,
  FeishuSecrets,
  SlackCredentials,
  SlackSecrets,
} from '#libs/channels';
import { type Channel, Channels, healthOf, RoomSettings, SettingChanges } from '#libs/conversations';
import { mapPage, type Page, PublicUrl } from '#libs/foundation';
import { Actor } from '#libs/identity';
import { CurrentActor, Needs } from '../http/access.js';
import { Answers } from '../http/openapi.js';
import { IdOf, listOf, PageQuery, ProblemView, SlugOf } from '../http/shapes.js';

const withSettings = {
  settings: SettingChanges.optional().describe('For all its rooms, where they set nothing themselves'),
};

const NewChannel = z.discriminatedUnion('platform', [
  SlackCredentials.extend(withSettings),
  FeishuCredentials.extend(withSettings),
  DiscordCredentials.extend(withSettings),
]);
/** The changed credentials are then held, as a whole, to the rules of the channel's own platform. */
const ChannelChanges = z
  .strictObject({ ...SlackSecrets.shape, ...FeishuSecrets.shape, ...DiscordSecrets.shape, ...withSettings })
  .partial();

export const HealthView = z.object({
  status: z.enum(['ok', 'connecting', 'impaired', 'down']),
  problems: z.array(ProblemView),
});
const ChannelView = z
  .object({
    id: z.uuid(),
    platform: z.string(),
    transport: z.enum(['webhook', 'socket']),
    appName: z.string(),
    webhookUrl: z.string().optional().describe('Where the platform has to send its events'),
    settings: RoomSettings.partial(),
    health: HealthView,
  })
  .meta({ id: 'Channel' });
type ChannelView = z.infer<typeof ChannelView>;

@Controller('bots/:bot/channels')
@Needs('administer', 'Bot')
export class ChannelsController {
  constructor(
    private readonly channels: Channels,
    private readonly url: PublicUrl,
  ) {}

  @Post()
  @Answers(
    'Connect a bot to its app on a platform. The credentials are checked, and never shown again.',
    201,
    ChannelView,
  )
  async create(
    @CurrentActor() actor: Actor,
    @SlugOf('bot') bot: string,
    @Body({ schema: NewChannel }) { settings, ...credentials }: z.infer<typeof NewChannel>,
  ): Promise<ChannelView> {
    return this.viewOf(await this.channels.create(actor, bot, credentials, settings));
  }

  @Get()
  @Answers("A bot's channels, with their health", 200, listOf(ChannelView))
  async list(
    @CurrentActor() actor: Actor,
    @SlugOf('bot') bot: string,
    @Query({ schema: PageQuery }) page: PageQuery,
  ): Promise<Page<ChannelView>> {
    return mapPage(await this.channels.list(actor, bot, page), (channel) => this.viewOf(channel));
  }

  @Get(':id')
  @Answers('A channel, with its health', 200, ChannelView)
  async get(
    @CurrentActor() actor: Actor,
    @SlugOf('bot') bot: string,
    @IdOf('channel') id: string,
  ): Promise<ChannelView> {
    return this.viewOf(await this.channels.get(actor, bot, id));
  }

  @Get(':id/traffic')
  @Answers(
    'Whether a message has come in by a channel, and whether one has gone out',
    200,
    z.object({ hasHeard: z.boolean(), hasAnswered: z.boolean() }),
  )
  traffic(
    @CurrentActor() actor: Actor,
    @SlugOf('bot') bot: string,
    @IdOf('channel') id: string,
  ): ReturnType<Channels['traffic']> {
    return this.channels.traffic(actor, bot, id);
  }

  @Patch(':id')
  @Answers("Change a channel's secrets, transport or settings", 200, ChannelView)
  async update(
    @CurrentActor() actor: Actor,
    @SlugOf('bot') bot: string,
    @IdOf('channel') id: string,
    @Body({ schema: ChannelChanges }) { settings, ...credentials }: z.infer<typeof ChannelChanges>,
  ): Promise<ChannelView> {
    return this.viewOf(await this.channels.update(actor, bot, id, credentials, settings));
  }

  @Post(':id/check')
  @Answers('Ask the platform again about the credentials and scopes', 200, ChannelView)
  async check(
    @CurrentActor() actor: Actor,
    @SlugOf('bot') bot: string,
    @IdOf('channel') id: string,
  ): Promise<ChannelView> {
    await this.channels.check(actor.tenantId, (await this.channels.get(actor, bot, id)).id);
    return this.get(actor, bot, id);
  }

  @Delete(':id')
  @Answers('Disconnect a channel and erase its credentials. Adding the same app again brings its rooms back.', 204)
  remove(@CurrentActor() actor: Actor, @SlugOf('bot') bot: string, @IdOf('channel') id: string): Promise<void> {
    return this.channels.remove(actor, bot, id);
  }

  private viewOf(channel: Channel): ChannelView {
    const { id, platform, transport, app, settings } = channel;
    const webhookUrl = transport === 'webhook' ? this.url.webhook(id) : undefined;
    return { id, platform, transport, appName: app.name, webhookUrl, settings, health: healthOf(channel) };
  }
}
