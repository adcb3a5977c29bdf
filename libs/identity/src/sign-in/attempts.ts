import { Injectable } from '@nestjs/common';
import ipaddr from 'ipaddr.js';
import { DataSource } from 'typeorm';
import { Refusal, sha256 } from '#libs/foundation';

const LIMITS = {
  /** Lower than that of an account, so that one stranger cannot lock its owner out. */
  guessesAtAccountFromAddress: { count: 10, minutes: 15 },
  guessesAtAccount: { count: 50, minutes: 15 },
  guessesFromAddress: { count: 100, minutes: 15 },
  resetMails: { count: 3, minutes: 60 },
  resetsFromAddress: { count: 20, minutes: 60 },
  signUps: { count: 5, minutes: 60 },
  linkCodes: { count: 10, minutes: 15 },
  companyExports: { count: 10, minutes: 60 },
  invitationMails: { count: 5000, minutes: 24 * 60 },
};

type Limit = keyof typeof LIMITS;

const keyOf = (limit: Limit, subject: string): string => sha256(`${limit} ${subject}`);

/** Whoever has one IPv6 address has its whole /64. */
export function networkOf(address: string): string {
  if (!ipaddr.isValid(address)) return address;
  const parsed = ipaddr.process(address);
  return parsed instanceof ipaddr.IPv6 ? parsed.parts.slice(0, 4).join(':') : parsed.toString();
}

/** Rate limits that hold across replicas and restarts. */
@Injectable()
export class Attempts {
  constructor(private readonly source: DataSource) {}

  /** Before the attempt is made, so that many at once are counted too. */
  async count(limit: Limit, subject: string): Promise<void> {
    const [row] = await this.source.query<{ count: number; minutes: number }[]>(
      `with swept as (
         delete from attempt where key in (select key from attempt where resets_at < now() and key <> $1 limit 100 for update skip locked)
       )
       insert into attempt (key, count, resets_at) values ($1, 1, now() + $2 * interval '1 minute')
       on conflict (key) do update set count = case when attempt.resets_at < now() then 1 else attempt.count + 1 end,
         resets_at = case when attempt.resets_at < now() then excluded.resets_at else attempt.resets_at end
       returning count, ceil(extract(epoch from resets_at - now()) / 60)::int as minutes`,
      [keyOf(limit, subject), LIMITS[limit].minutes],
    );
    if (row && row.count > LIMITS[limit].count)
      throw new Refusal('too_often', 'too_many_attempts', `Too many attempts. Try again in ${row.minutes} min.`);
  }

  /** Counts a guess at a password. Resolves with a way to take that back, for when it was right. */
  async countGuess(email: string, address: string): Promise<() => Promise<void>> {
    const network = networkOf(address);
    const limits: [Limit, string][] = [
      ['guessesFromAddress', network],
      ['guessesAtAccountFromAddress', `${email} ${network}`],
      ['guessesAtAccount', email],
    ];
    for (const limit of limits) await this.count(...limit);
    return async () => {
      for (const limit of limits)
        await this.source.query('update attempt set count = count - 1 where key = $1', [keyOf(...limit)]);
    };
  }
}
