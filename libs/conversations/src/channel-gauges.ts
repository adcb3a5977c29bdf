import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { gauge, type Readings, secondsSince } from '#libs/foundation';
import { TenantDb } from '#libs/tenancy';
import type { Health } from './channels/channel.js';
import { Platforms } from './channels/port.js';

const HEALTHS: Health['status'][] = ['ok', 'connecting', 'impaired', 'down'];

/** The whole installation's channels and outbox, as every API process sees them. */
@Injectable()
export class ChannelGauges implements OnApplicationBootstrap {
  constructor(
    private readonly db: TenantDb,
    private readonly platforms: Platforms,
  ) {}

  onApplicationBootstrap(): void {
    gauge('workmate.channels', 'Channels by their health', () => this.channels());
    gauge('workmate.deliveries.pending', 'Messages that wait to be posted', async () => [
      [(await this.db.tally('pending_deliveries')).count],
    ]);
    gauge('workmate.deliveries.pending.age', 'The age of the oldest of them', () => this.oldestDelivery(), 's');
  }

  /** One query after another, to leave the pool to the requests. */
  private async channels(): Promise<Readings> {
    const readings: Readings = [];
    for (const platform of this.platforms.names)
      for (const health of HEALTHS)
        readings.push([(await this.db.tally('channels_in_health', platform, health)).count, { platform, health }]);
    return readings;
  }

  private async oldestDelivery(): Promise<Readings> {
    const { oldest } = await this.db.tally('pending_deliveries');
    return [[oldest ? secondsSince(oldest) : 0]];
  }
}
