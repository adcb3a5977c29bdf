import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import { PlatformError } from '#libs/conversations';
import { CALL_TIMEOUT_MS } from '../wire.js';
import type { DiscordApi } from './api.js';
import { closeError } from './errors.js';
import { type Dispatch, type Session, type ShardOwner, startShard } from './shard.js';

const BETWEEN_IDENTIFIES_MS = 5000;
/** Of the day's 1,000 new sessions. Past the last of them, Discord resets the token. */
const SESSIONS_IN_RESERVE = 50;

const GatewayInfo = z.object({
  url: z.string(),
  session_start_limit: z.object({ remaining: z.number(), reset_after: z.number() }),
});

/** Rejects if an event is lost. The connection then ends, so that the history is read. */
export type Listener = (dispatch: Dispatch) => Promise<void>;

/** A bot's connections, one after the other. Each takes up the session of the last, if Discord still has it. */
export class DiscordGateway {
  private last: ShardOwner | undefined;
  private identifiedAt = 0;

  constructor(
    private readonly api: DiscordApi,
    private readonly token: string,
  ) {}

  async connect(listener: Listener, signal: AbortSignal): Promise<{ closed: Promise<void> }> {
    const session = this.takeSession();
    const url = session?.resumeURL ?? (await this.addressForNewSession(signal));
    if (signal.aborted) throw closeError(undefined);

    const ended = new AbortController();
    const [opened, closed] = [Promise.withResolvers<boolean>(), Promise.withResolvers<void>()];
    let closeCode: number | undefined;
    const owner: ShardOwner = {
      url,
      token: this.token,
      session,
      onDispatch: (dispatch) => {
        if (dispatch.t === 'READY' || dispatch.t === 'RESUMED') opened.resolve(true);
        listener(dispatch).catch(() => owner.onEnd());
      },
      onEnd: (code) => {
        closeCode ??= code;
        // Whoever holds the channel next takes the events from here on.
        if (signal.aborted && this.last === owner) this.last = undefined;
        ended.abort();
        opened.resolve(false);
        closed.resolve();
      },
    };
    signal.addEventListener('abort', () => owner.onEnd(), { signal: ended.signal });
    const deadline = setTimeout(() => owner.onEnd(), 2 * CALL_TIMEOUT_MS);
    await startShard(owner, ended.signal);
    const isOpen = await opened.promise;
    clearTimeout(deadline);
    if (!session) this.identifiedAt = Date.now();
    if (!isOpen) throw closeError(closeCode);
    if (!signal.aborted) this.last = owner;
    return { closed: closed.promise };
  }

  /** A session gets one try, so that an address that has died is not asked for ever. */
  private takeSession(): Session | null {
    const session = this.last?.session;
    this.last = undefined;
    const resumeURL = session && this.trusted(session.resumeURL);
    return resumeURL ? { ...session, resumeURL } : null;
  }

  private async addressForNewSession(signal: AbortSignal): Promise<string> {
    const { url, session_start_limit: budget } = await this.api.get(GatewayInfo, '/gateway/bot');
    if (budget.remaining <= SESSIONS_IN_RESERVE)
      throw new PlatformError(
        'limited',
        'too_many_connections',
        "The bot has nearly used up Discord's connections for a day, so Workmate waits. See that no other program uses its token.",
        Math.min(budget.reset_after, 3600_000),
      );
    const address = this.trusted(url);
    if (!address)
      throw new PlatformError('credentials', 'unknown_gateway', "The gateway's address is not one of Discord's.");
    const pauseMs = this.identifiedAt + BETWEEN_IDENTIFIES_MS - Date.now();
    if (pauseMs > 0) await sleep(pauseMs, undefined, { signal }).catch(() => undefined);
    return address;
  }

  /** The SDK opens its socket unguarded, and sends the token over it. */
  private trusted(address: string): string | undefined {
    const url = URL.parse(address);
    if (!url || !/^wss?:$/.test(url.protocol)) return undefined;
    const isDiscords = url.protocol === 'wss:' && url.host.endsWith('.discord.gg');
    return isDiscords || this.api.isOnConfiguredHost(url) ? url.origin + url.pathname : undefined;
  }
}
