import type { Socket } from 'node:net';
import { type Outbound, Refusal, shorten } from '#libs/foundation';
import { type Meter, unreachable } from '#libs/gateway';
import { withoutEchoes } from '../echoes.js';
import { type Login, MOST_MB, QUERY_SECONDS, type Rows, type Session } from './session.js';

/** For logging in, and for the server's own limit to speak first. */
const GRACE_SECONDS = 5;
const MEASURE_EVERY_MS = 10;

// MySQL runs a comment that begins with "/*!" or "/*M!". An account may always SET its own password.
const QUERY =
  /^(?:[\s(]|--[^\n\r]*\r?\n|\/\*(?!!|M!)(?:(?!\*\/|\/\*)[^])*\*\/)*(select|with|values|table|show|describe|desc|explain)\b/i;

const TLS_ADVICE: [sign: RegExp, advice: string][] = [
  [/not support (ssl|secure)/i, ' Turn TLS on there or, for a private host, end the address with ?sslmode=disable.'],
  [/certificate/i, ' End the address with ?sslmode=require to accept any certificate.'],
];

const TOO_SLOW = new Refusal(
  'too_large',
  'query_too_slow',
  `A query can take ${QUERY_SECONDS} seconds, and this one needs more.`,
);
const TOO_LARGE = new Refusal(
  'too_large',
  'result_too_large',
  `A result can have ${MOST_MB} MB, and this one has more. Ask for fewer columns or rows.`,
);

/** A company's PostgreSQL or MySQL database, which is only ever read. Each method throws a Refusal. */
export class Database {
  constructor(
    private readonly login: Login,
    private readonly outbound: Outbound,
  ) {}

  /** Logs in, and sees that the account has no right to write. */
  check(): Promise<void> {
    return this.inSession(() => Promise.resolve());
  }

  async query(sql: string, callerLeft: AbortSignal, meter: Meter): Promise<Rows> {
    if (!QUERY.test(sql))
      throw new Refusal('forbidden', 'read_only', 'This database can only be read, with one query such as a SELECT.');
    return this.inSession((session) => session.read(sql.replace(/;\s*$/, '')), callerLeft, meter);
  }

  private async inSession<Result>(
    work: (session: Session) => Promise<Result>,
    callerLeft?: AbortSignal,
    meter?: Meter,
  ): Promise<Result> {
    const { login } = this;
    const connect =
      login.dialect === 'mysql'
        ? (await import('./mysql.js')).connectToMysql
        : (await import('./postgres.js')).connectToPostgres;
    const over = new AbortController();
    const signal = callerLeft ? AbortSignal.any([over.signal, callerLeft]) : over.signal;
    const socket = await this.dial(signal);
    const deadline = setTimeout(() => over.abort(TOO_SLOW), (QUERY_SECONDS + GRACE_SECONDS) * 1000);
    // By the bytes on the wire, as the drivers hold a row whole, however long it is.
    const measure = (): unknown => socket.bytesRead > MOST_MB * 2 ** 20 && over.abort(TOO_LARGE);
    const watch = setInterval(measure, MEASURE_EVERY_MS);
    const aborted = new Promise<never>((_, reject) =>
      signal.addEventListener('abort', () => reject(signal.reason as Error)),
    );
    let session: Session | undefined;
    const run = async (): Promise<Result> => {
      session = await connect(socket, login);
      // Each time, since rights can be granted after the saving.
      refuseWriter(await session.rightsToWrite());
      const result = await work(session);
      measure();
      signal.throwIfAborted();
      return result;
    };
    try {
      return await Promise.race([run(), aborted]);
    } catch (error) {
      if (!signal.aborted) throw this.refusalFor(error, session !== undefined);
      await this.cancel(session);
      throw signal.reason;
    } finally {
      clearTimeout(deadline);
      clearInterval(watch);
      if (meter) [meter.sent, meter.received] = [socket.bytesWritten, socket.bytesRead];
      over.abort();
    }
  }

  private async dial(signal: AbortSignal): Promise<Socket> {
    const socket = await this.outbound
      .open(this.login.host, this.login.port, signal)
      .catch((error: unknown) => Promise.reject(unreachable(this.login, error)));
    return Object.assign(
      socket.on('error', () => undefined),
      { allowHalfOpen: false },
    );
  }

  private async cancel(session: Session | undefined): Promise<void> {
    if (!session?.cancel) return;
    const socket = await this.dial(AbortSignal.timeout(GRACE_SECONDS * 1000)).catch(() => undefined);
    if (socket) await session.cancel(socket).catch(() => undefined);
    socket?.destroy();
  }

  private refusalFor(error: unknown, isLoggedIn: boolean): unknown {
    if (error instanceof Refusal || !(error instanceof Error)) return error;
    const said = shorten(withoutEchoes(error.message, [this.login.password]), 500);
    if (isLoggedIn) return new Refusal('invalid', 'query_failed', `The database refused the query: ${said}`);
    const advice = TLS_ADVICE.find(([sign]) => sign.test(said))?.[1] ?? '';
    return new Refusal(
      'upstream',
      'database_refused',
      `Logging in to the database failed: ${said.replace(/\.?$/, '.')}${advice}`,
    );
  }
}

function refuseWriter(rights: string[]): void {
  if (rights.length > 0)
    throw new Refusal(
      'invalid',
      'account_can_write',
      `The account may do more than read. It has: ${shorten(rights.join('; '), 500)}. Take that away, or use one that can only SELECT.`,
    );
}
