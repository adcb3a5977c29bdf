import { Inject, Injectable } from '@nestjs/common';
import type { Request } from 'express';
import { LRUCache } from 'lru-cache';
import { CONFIG, type Config, Refusal, sha256 } from '#libs/foundation';
import { networkOf } from '#libs/identity';

const WINDOW_MS = 60_000;
const MOST_CALLERS = 50_000;

type Sender = Pick<Request, 'ip'>;

/** Counts in this process alone, since a count in the database would cost more than most requests do. */
@Injectable()
export class RequestRate {
  private readonly windows = new LRUCache<string, { count: number }>({ max: MOST_CALLERS, ttl: WINDOW_MS });
  /** Hashes. A stranger who shares a network with their owners cannot shut those out. */
  private readonly accepted = new LRUCache<string, true>({ max: MOST_CALLERS });

  constructor(@Inject(CONFIG) private readonly config: Config) {}

  countMember(memberId: string): void {
    this.count(memberId, 'A member');
  }

  countStranger({ ip = '' }: Sender): void {
    this.count(networkOf(ip), 'Without a valid token or signature, a network');
  }

  /** Counts the sender as a stranger, unless `check` has accepted the same claim before and does so again. */
  async checking<Result>(sender: Sender, claim: string, check: () => Promise<Result>): Promise<Result> {
    const key = sha256(claim);
    const wasAccepted = this.accepted.get(key);
    if (!wasAccepted) this.countStranger(sender);
    try {
      const result = await check();
      if (!wasAccepted) this.accepted.set(key, true);
      return result;
    } catch (error) {
      // The claim stays accepted, or one forged webhook would shut its channel's platform out.
      if (error instanceof Refusal && wasAccepted) this.countStranger(sender);
      throw error;
    }
  }

  private count(key: string, who: string): void {
    const perMinute = this.config.memberRequests;
    const window = this.windows.get(key) ?? { count: 0 };
    if (++window.count === 1) this.windows.set(key, window);
    if (window.count <= perMinute) return;
    const seconds = Math.ceil(this.windows.getRemainingTTL(key) / 1000);
    throw new Refusal(
      'too_often',
      'too_many_requests',
      `${who} can make ${perMinute} requests a minute. Try again in ${seconds} s.`,
    );
  }
}
