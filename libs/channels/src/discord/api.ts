import { REST, type ResponseLike, type RESTOptions } from 'discord.js';
import { FormData, type RequestInit } from 'undici';
import { z } from 'zod';
import type { Outbound } from '#libs/foundation';
import type { DiscordCredentials } from '../credentials.js';
import { CALL_TIMEOUT_MS, FILE_TIMEOUT_MS, rateLimited, unanswered } from '../wire.js';
import { badToken, cannotEdit, discordError, TOO_MANY_EDITS } from './errors.js';
import { InvalidRequests } from './invalid-requests.js';

const DISCORD_API = 'https://discord.com/api';
const REFUSED_PAUSE_MS = 60_000;
const MOST_BUCKETS = 500;

/** Leaves room for four processes behind one address. */
const invalidOfProcess = new InvalidRequests(2000);

const Coded = z.object({ code: z.number() });

/** Discord's REST API under one token. Nothing is repeated or waited out here. */
export class DiscordApi {
  readonly url: string;
  private readonly rest: REST;
  private readonly invalid = new InvalidRequests(200);
  private refusedUntil = 0;

  constructor(
    private readonly credentials: DiscordCredentials,
    private readonly outbound: Outbound,
  ) {
    this.url = credentials.apiUrl ?? DISCORD_API;
    this.rest = new REST({
      api: this.url,
      makeRequest: (url, init) => this.send(url, init),
      timeout: FILE_TIMEOUT_MS,
      retries: 0,
      rejectOnRateLimit: () => true,
      // Their timers would keep a client alive for good.
      hashSweepInterval: 0,
      handlerSweepInterval: 0,
    });
  }

  async call<Answer>(schema: z.ZodType<Answer>, call: (rest: REST) => Promise<unknown>): Promise<Answer> {
    if (Date.now() < this.refusedUntil) throw badToken();
    const waitMs = Math.max(this.invalid.waitMs, invalidOfProcess.waitMs);
    if (waitMs > 0) throw rateLimited('Discord', waitMs / 1000);
    if (this.rest.handlers.size > MOST_BUCKETS) this.rest.handlers.sweep(({ inactive }) => inactive);
    try {
      // The SDK forgets its token at the first 401.
      return schema.parse(await call(this.rest.setToken(this.credentials.botToken)));
    } catch (error) {
      throw discordError(error);
    }
  }

  get<Answer>(schema: z.ZodType<Answer>, route: `/${string}`, query: Record<string, string> = {}): Promise<Answer> {
    return this.call(schema, (rest) => rest.get(route, { query: new URLSearchParams(query) }));
  }

  /** Whether an address is on the server that an operator has put in Discord's place. */
  isOnConfiguredHost({ hostname, port, protocol }: URL): boolean {
    const api = new URL(this.url);
    return (
      this.url !== DISCORD_API &&
      hostname === api.hostname &&
      this.outbound.isListed({ hostname, port, protocol: protocol.replace('ws', 'http') })
    );
  }

  private async send(url: string, init: Parameters<RESTOptions['makeRequest']>[1]): Promise<ResponseLike> {
    const { method, headers, body } = init as Pick<RequestInit, 'method' | 'headers' | 'body'>;
    // The SDK's own timeout ends with the headers.
    const signal = AbortSignal.timeout(body instanceof FormData ? FILE_TIMEOUT_MS : CALL_TIMEOUT_MS);
    const response = await this.outbound.fetch(url, { method, headers, body, signal } as RequestInit);
    const { status } = response;
    for (const count of [this.invalid, invalidOfProcess]) count.note(status);
    if (status === 401 && headers && 'Authorization' in headers) this.refusedUntil = Date.now() + REFUSED_PAUSE_MS;
    if (status === 429) {
      // The SDK reads only a 429's headers, and this one is no limit to wait out.
      const said = Coded.safeParse(await response.json().catch(() => undefined));
      if (said.data?.code === TOO_MANY_EDITS) throw cannotEdit();
    } else if (!response.ok && (status < 400 || status >= 500)) {
      await response.body?.cancel();
      throw unanswered('Discord', undefined);
    }
    return response as ResponseLike;
  }
}
