import { Body, Controller, Get, Post } from '@nestjs/common';
import { z } from 'zod';
import { Bots } from '#libs/bots';
import { FEISHU_GUIDE, FeishuRegistrations, slackAppUrl } from '#libs/channels';
import { Channels } from '#libs/conversations';
import { httpUrl } from '#libs/foundation';
import { Actor } from '#libs/identity';
import { CurrentActor, Needs } from '../http/access.js';
import { Answers } from '../http/openapi.js';
import { SlugOf } from '../http/shapes.js';

const names = z.array(z.string());
const Guides = z.object({
  slack: z.object({ url: z.string().describe("Slack's page for a new app, with the manifest filled in") }),
  feishu: z.object({ scopes: names, events: names, callbacks: names }),
});

const NewRegistration = z.strictObject({ apiUrl: httpUrl.optional() });
const Registration = z.object({
  url: z.string().describe('To be shown as a QR code'),
  ticket: z.string(),
  seconds: z.number().describe('How long to wait before each question about it'),
});
const Question = z.strictObject({ ticket: z.string().max(4000) });
const Progress = z.object({
  channelId: z.uuid().nullable().describe('Null until the code has been scanned and confirmed'),
});

@Controller('bots/:bot')
@Needs('administer', 'Bot')
export class ChannelSetUpController {
  constructor(
    private readonly bots: Bots,
    private readonly channels: Channels,
    private readonly registrations: FeishuRegistrations,
  ) {}

  @Get('channel-guides')
  @Answers("What a bot's app needs on Slack and on Feishu", 200, Guides)
  async guides(@CurrentActor() actor: Actor, @SlugOf('bot') slug: string): Promise<z.infer<typeof Guides>> {
    const { settings } = await this.bots.get(actor, slug);
    return { slack: { url: slackAppUrl(settings.name, slug) }, feishu: FEISHU_GUIDE };
  }

  @Post('feishu-registrations')
  @Answers('Begin to have Feishu make an app for the bot, by a QR code', 201, Registration)
  async begin(
    @CurrentActor() actor: Actor,
    @SlugOf('bot') slug: string,
    @Body({ schema: NewRegistration }) { apiUrl }: z.infer<typeof NewRegistration>,
  ): Promise<z.infer<typeof Registration>> {
    const { id, settings } = await this.bots.get(actor, slug);
    return this.registrations.begin({ id, name: settings.name }, apiUrl);
  }

  @Post('feishu-registrations/finish')
  @Answers('Ask whether the app is there. If it is, it becomes a channel.', 200, Progress)
  async finish(
    @CurrentActor() actor: Actor,
    @SlugOf('bot') slug: string,
    @Body({ schema: Question }) { ticket }: z.infer<typeof Question>,
  ): Promise<z.infer<typeof Progress>> {
    const credentials = await this.registrations.poll((await this.bots.get(actor, slug)).id, ticket);
    return { channelId: credentials ? (await this.channels.create(actor, slug, credentials)).id : null };
  }
}
