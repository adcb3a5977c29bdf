import type { Http2Session, Http2Stream, SessionOptions } from 'node:http2';
import { Duplex, PassThrough, pipeline, type Readable, Writable } from 'node:stream';

// These must stay in this order: a stream's window, the connection's, the read buffer. With a narrow
// connection window busy streams starve newer ones; with a wide one and no buffer, two-way traffic deadlocks a pipe.
const STREAM_WINDOW = 2 ** 16;
const CONNECTION_WINDOW = 2 ** 23;
const READ_BUFFER = 2 ** 24;

export const SESSION_OPTIONS: SessionOptions = { settings: { enablePush: false }, maxSessionMemory: 64 };

/** For emitters whose failures are all acted on at 'close'. */
export function quiet<Emitter extends NodeJS.EventEmitter>(emitter: Emitter): Emitter {
  return emitter.on('error', () => undefined);
}

export function isOpen(stream: Http2Stream | Http2Session): boolean {
  return !stream.closed && !stream.destroyed;
}

export function widened<Session extends Http2Session>(session: Session): Session {
  return quiet(session).once('connect', () => {
    if (isOpen(session)) session.setLocalWindowSize(CONNECTION_WINDOW);
  });
}

export function transport(input: Readable, output: Writable): Duplex {
  const readable = pipeline(input, new PassThrough({ highWaterMark: READ_BUFFER }), () => undefined);
  return quiet(Duplex.from({ readable, writable: output }));
}

/**
 * Writes a window's worth at a time, as Buffers. What is queued on a stalled stream counts against the session's memory,
 * past which all new streams are refused; and a corked batch of strings, as http.Server writes, can be corrupted.
 */
export function pacedWriter(stream: Http2Stream): Writable {
  const writer = new Writable({
    write(bytes: Buffer, _encoding, done) {
      const next = (from: number): void => {
        if (from >= bytes.length) done();
        else
          stream.write(bytes.subarray(from, from + STREAM_WINDOW), (error) =>
            error ? done(error) : next(from + STREAM_WINDOW),
          );
      };
      next(0);
    },
    final: (done) => void stream.end(done),
  });
  stream.once('close', () => writer.destroy());
  return quiet(writer);
}

/** Header values are bytes, and JSON may hold anything. */
export function encodeHeader(value: unknown): string {
  return Buffer.from(JSON.stringify(value)).toString('base64url');
}

export function decodeHeader(value: unknown): unknown {
  try {
    return JSON.parse(Buffer.from(String(value), 'base64url').toString());
  } catch {
    return undefined;
  }
}
