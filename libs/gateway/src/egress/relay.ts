import type { IncomingHttpHeaders, IncomingMessage, ServerResponse } from 'node:http';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import type { Dispatcher } from 'undici';
import type { Meter } from './traffic.js';

export type HeaderMap = Record<string, string | string[]>;
export type Bytes = AsyncIterable<Buffer>;

export interface Relayed {
  origin: string;
  /** With the query. It is sent as it is, and cannot change the origin. */
  path: string;
  method: string;
  headers: HeaderMap;
  body: Bytes | undefined;
  signal: AbortSignal;
}

export interface Reply {
  status: number;
  headers: HeaderMap;
  body: Bytes;
}

/** These speak of one hop. `host` is among them, so the server is always told the name that was allowed. */
const OF_ONE_HOP = /^(connection|keep-alive|proxy-.*|te|trailer|transfer-encoding|upgrade|expect|host)$/;

export function endToEnd(headers: IncomingHttpHeaders): HeaderMap {
  const named = String(headers.connection ?? '')
    .toLowerCase()
    .split(/\s*,\s*/);
  return Object.fromEntries(
    Object.entries(headers).flatMap(([name, value]) =>
      value === undefined || OF_ONE_HOP.test(name) || named.includes(name) ? [] : [[name, value]],
    ),
  );
}

export function bodyOf(request: IncomingMessage): Bytes | undefined {
  const { 'content-length': length = '0', 'transfer-encoding': encoding } = request.headers;
  // An upload that fails must leave the connection there, for the answer that says so.
  return encoding || length !== '0' ? request.iterator({ destroyOnReturn: false }) : undefined;
}

/** Aborts when the client has left, or has had its answer. */
export function whileAwaited(response: ServerResponse): AbortSignal {
  const left = new AbortController();
  response.once('close', () => left.abort());
  return left.signal;
}

async function* counted(bytes: Bytes, meter: Meter, direction: keyof Meter): Bytes {
  for await (const chunk of bytes) {
    meter[direction] += chunk.length;
    yield chunk;
  }
}

/** Holds neither body in memory, and follows no redirect. */
export async function send(dispatcher: Dispatcher, { body, ...request }: Relayed, meter: Meter): Promise<Reply> {
  const answer = await dispatcher.request({
    ...request,
    body: body ? Readable.from(counted(body, meter, 'sent'), { objectMode: false }) : null,
  });
  return {
    status: answer.statusCode,
    headers: endToEnd(answer.headers),
    body: counted(answer.body, meter, 'received'),
  };
}

export async function passBack({ status, headers, body }: Reply, response: ServerResponse): Promise<void> {
  response.writeHead(status, headers).flushHeaders();
  const clientLeft = whileAwaited(response);
  let isServersFault = false;
  const watched = async function* (): Bytes {
    try {
      yield* body;
    } catch (error) {
      isServersFault = !clientLeft.aborted;
      throw error;
    }
  };
  await pipeline(watched, response).catch((error: unknown) => {
    if (isServersFault) throw error;
  });
}
