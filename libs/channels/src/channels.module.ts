import { Global, Injectable, Module } from '@nestjs/common';
import { type Adapter, type App, type Credentials, Platforms, type Problem } from '#libs/conversations';
import { Outbound, Refusal } from '#libs/foundation';
import { ChannelCredentials } from './credentials.js';
import { FeishuRegistrations } from './feishu/registration.js';
import { linkTo } from './links.js';
import { refuseUnknownServer } from './servers.js';

/** A platform's SDK takes tens of megabytes, so it is loaded only once a channel needs it. */
@Injectable()
class KnownPlatforms extends Platforms {
  readonly names = ChannelCredentials.options.map(({ shape }) => shape.platform.value);
  readonly linkTo = linkTo;

  constructor(private readonly outbound: Outbound) {
    super();
  }

  parse(given: object): ChannelCredentials {
    const { data, error } = ChannelCredentials.safeParse(given);
    if (data) return data;
    const lines = error.issues.map(({ path, message }) =>
      path.length > 0 ? `${path.join('.')}: ${message}` : message,
    );
    throw new Refusal('invalid', 'invalid_input', lines.join('; '));
  }

  async check(given: Credentials): Promise<{ app: App; problems: Problem[] }> {
    const credentials = this.parse(given);
    refuseUnknownServer(credentials, this.outbound);
    if (credentials.platform === 'discord')
      return (await import('./discord/check.js')).checkDiscord(credentials, this.outbound);
    return credentials.platform === 'slack'
      ? (await import('./slack/check.js')).checkSlack(credentials, this.outbound)
      : (await import('./feishu/check.js')).checkFeishu(credentials, this.outbound);
  }

  async open(given: Credentials, app: App): Promise<Adapter> {
    const credentials = this.parse(given);
    if (credentials.platform === 'discord')
      return new (await import('./discord/adapter.js')).DiscordAdapter(credentials, app, this.outbound);
    return credentials.platform === 'slack'
      ? new (await import('./slack/adapter.js')).SlackAdapter(credentials, app, this.outbound)
      : new (await import('./feishu/adapter.js')).FeishuAdapter(credentials, app, this.outbound);
  }
}

@Global()
@Module({
  providers: [{ provide: Platforms, useClass: KnownPlatforms }, FeishuRegistrations],
  exports: [Platforms, FeishuRegistrations],
})
export class ChannelsModule {}
