import type { Http2Session, Http2Stream, SessionOptions } from 'node:http2';
import { Duplex, PassThrough, pipeline, type Readable, type Writable } from 'node:stream';

// These must stay in this order: a stream's window (64 KiB), the connection's, the read buffer. With a narrow
// connection window busy streams starve newer ones; with a wide one and no buffer, two-way traffic deadlocks a pipe.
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
