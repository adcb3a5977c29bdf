import { setTimeout as sleep } from 'node:timers/promises';
import { until } from '../support/waiting.js';
import { SLOW_MS } from './release.js';

/** As any careful client does, while the replica that it talks to goes away. */
export const insist = <Answer>(what: string, ask: () => Promise<Answer>) =>
  until(what, () => ask().catch(() => sleep(200).then(() => undefined)), SLOW_MS);

/** Conversations in which each request follows the last one's reply, until they are stopped. */
export class Traffic {
  readonly counts: number[];
  private readonly stopped = new AbortController();
  private readonly flows: Promise<unknown>;

  /** A lane sends its request of this number, and resolves when that is answered. */
  constructor(lanes: ((number: number) => Promise<unknown>)[]) {
    this.counts = lanes.map(() => 0);
    this.flows = Promise.all(
      lanes.map(async (lane, index) => {
        for (let number = 0; !this.stopped.signal.aborted; this.counts[index] = ++number) await lane(number);
      }),
    );
    this.flows.catch(() => undefined);
  }

  /** Until each lane has had a whole request answered from now on. */
  async untilGoingOn() {
    const before = [...this.counts];
    const hasGoneOn = () => this.counts.every((count, index) => count >= (before[index] ?? 0) + 2);
    await Promise.race([this.flows, until('the traffic to go on', hasGoneOn, SLOW_MS)]);
  }

  async stop() {
    this.stopped.abort();
    await this.flows;
  }
}
