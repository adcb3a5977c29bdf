import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { gauge, type Readings, secondsSince } from '#libs/foundation';
import { TenantDb } from '#libs/tenancy';

const STATES = ['unattended', 'queued', 'running', 'waiting'];

/** The whole installation's open turns. The API reports them, as they matter most when no worker runs. */
@Injectable()
export class TurnGauges implements OnApplicationBootstrap {
  constructor(private readonly db: TenantDb) {}

  onApplicationBootstrap(): void {
    gauge('workmate.turns.open', 'Turns that have no outcome yet', () => this.open());
    gauge('workmate.turns.unattended.age', 'The age of the oldest turn that lacks a worker', () => this.oldest(), 's');
  }

  private async open(): Promise<Readings> {
    const readings: Readings = [];
    for (const state of STATES) readings.push([(await this.db.tally('open_turns_in_state', state)).count, { state }]);
    return readings;
  }

  private async oldest(): Promise<Readings> {
    const { oldest } = await this.db.tally('open_turns_in_state', 'unattended');
    return [[oldest ? secondsSince(oldest) : 0]];
  }
}
