import { LRUCache } from 'lru-cache';
import { Refusal } from '#libs/foundation';

const WINDOW_MS = 60_000;

/** Counts in this process alone, since a count in the database would cost more than most requests do. */
export class RequestRate {
  private readonly windows = new LRUCache<string, { count: number }>({ max: 50_000, ttl: WINDOW_MS });

  constructor(private readonly perMinute: number) {}

  count(memberId: string): void {
    const window = this.windows.get(memberId) ?? { count: 0 };
    if (++window.count === 1) this.windows.set(memberId, window);
    if (window.count <= this.perMinute) return;
    const seconds = Math.ceil(this.windows.getRemainingTTL(memberId) / 1000);
    throw new Refusal(
      'too_often',
      'too_many_requests',
      `A member can make ${this.perMinute} requests a minute. Try again in ${seconds} s.`,
    );
  }
}
