import {
  type ClientHttp2Session,
  type ClientHttp2Stream,
  connect,
  constants,
  type IncomingHttpHeaders,
} from 'node:http2';
import { Duplex, PassThrough, type Readable, type Writable } from 'node:stream';
import { z } from 'zod';
import { type Args, type Result, type Route, ROUTES, RunnerError, RunnerErrorCode } from './routes.js';
import {
  decodeHeader,
  encodeHeader,
  isOpen,
  pacedWriter,
  quiet,
  SESSION_OPTIONS,
  transport,
  widened,
} from './session.js';

const PING_EVERY_MS = 10_000;
const UNANSWERED_PINGS = 3;
/** Each stalled connection can hold megabytes of buffers. */
const MAX_CONNECTIONS = 128;

const Failed = z.object({ error: z.object({ code: RunnerErrorCode, message: z.string() }) });
const Succeeded = z.object({ value: z.unknown() });

export interface Command<Name extends Route> {
  input: Writable;
  output: Readable;
  result: Promise<Result<Name>>;
}

const lost = (): RunnerError => new RunnerError('link_lost', 'The link to the sandbox ended before it answered.');

/** The worker's end of the one byte stream to a runner. Only this end opens streams, and it trusts nothing that comes back. */
export class Link {
  readonly closed: Promise<void>;
  private readonly session: ClientHttp2Session;

  constructor(input: Readable, output: Writable) {
    const connection = transport(input, output);
    this.session = widened(connect('http://runner', { ...SESSION_OPTIONS, createConnection: () => connection }));
    let unanswered = 0;
    const pings = setInterval(() => {
      if (++unanswered > UNANSWERED_PINGS) this.close();
      else if (this.isOpen) this.session.ping((error) => (unanswered = error ? unanswered : 0));
    }, PING_EVERY_MS).unref();
    connection.once('end', () => this.close());
    this.closed = new Promise((resolve) => {
      this.session.once('close', () => {
        clearInterval(pings);
        connection.destroy();
        resolve();
      });
    });
  }

  get isOpen(): boolean {
    return isOpen(this.session);
  }

  /** A dropped link can look like a clean end of stream, so only the trailer counts as an answer. */
  start<Name extends Route>(route: Name, args: Args<Name>, signal: AbortSignal): Command<Name> {
    const stream = this.request(route, args, signal);
    const result = new Promise<unknown>((resolve, reject) => {
      stream.once('trailers', (trailers: IncomingHttpHeaders) => resolve(decodeHeader(trailers.result)));
      stream.once('close', () => reject(signal.aborted ? (signal.reason as Error) : lost()));
    }).then((trailer) => {
      const error = Failed.safeParse(trailer).data?.error;
      if (error) throw new RunnerError(error.code, error.message);
      return ROUTES[route].result.parse(Succeeded.parse(trailer).value) as Result<Name>;
    });
    result.catch(() => undefined);
    const output = stream.pipe(new PassThrough());
    stream.once('close', () => output.end());
    output.once('close', () => stream.close(constants.NGHTTP2_CANCEL));
    return { input: pacedWriter(stream), output, result };
  }

  /** Runs a command whose only answer is its result. */
  async call<Name extends Route>(
    route: Name,
    args: Args<Name>,
    signal: AbortSignal,
    bytes?: Readable,
  ): Promise<Result<Name>> {
    const { input, output, result } = this.start(route, args, signal);
    output.resume();
    if (bytes) bytes.on('error', () => output.destroy()).pipe(input);
    else input.end();
    if (bytes?.errored) output.destroy();
    try {
      return await result;
    } finally {
      bytes?.destroy();
    }
  }

  /** The way back: keeps one stream parked, which the runner answers with the next connection to the gateway's port. */
  accept(args: Args<'accept'>, signal: AbortSignal, onConnection: (connection: Duplex) => void): void {
    let open = 0;
    const park = (): void => {
      if (signal.aborted || !this.isOpen) return;
      const stream = this.park(args, signal, (connection) => {
        if (++open < MAX_CONNECTIONS) park();
        stream.once('close', () => {
          if (open-- === MAX_CONNECTIONS) park();
        });
        onConnection(connection);
      });
    };
    park();
  }

  /** For one connection. */
  park(args: Args<'accept'>, signal: AbortSignal, onConnection: (connection: Duplex) => void): ClientHttp2Stream {
    const stream = this.request('accept', args, signal).once('response', (headers) => {
      if (headers[':status'] !== 200) return stream.close();
      onConnection(quiet(Duplex.from({ readable: stream, writable: pacedWriter(stream) })));
    });
    return stream;
  }

  /** Rejects once the link counts as lost. */
  ping(): Promise<void> {
    return new Promise((resolve, reject) => {
      void this.closed.then(() => reject(lost()));
      // A ping that is sent while the session connects is cancelled.
      const send = (): unknown =>
        this.isOpen && this.session.ping((error) => (error && !this.isOpen ? reject(lost()) : resolve()));
      if (this.session.connecting) this.session.once('connect', send);
      else send();
    });
  }

  close(): void {
    this.session.destroy();
  }

  private request(route: Route, args: unknown, signal: AbortSignal): ClientHttp2Stream {
    signal.throwIfAborted();
    if (!this.isOpen) throw lost();
    return quiet(
      this.session.request({ ':method': 'POST', ':path': `/${route}`, args: encodeHeader(args) }, { signal }),
    );
  }
}
