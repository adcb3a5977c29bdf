import { performServerHandshake, type ServerHttp2Session, type ServerHttp2Stream } from 'node:http2';
import type { Readable, Writable } from 'node:stream';
import { type Args, type Result, type Route, ROUTES, RunnerError } from './routes.js';
import { decodeHeader, encodeHeader, isOpen, quiet, SESSION_OPTIONS, transport, widened } from './session.js';

/** A handler may read the stream and write Buffers to it, and leaves it open. */
export type Handlers = {
  [Name in Exclude<Route, 'accept'>]: (args: Args<Name>, stream: ServerHttp2Stream) => Promise<Result<Name>>;
} & {
  /** Owns the stream, and answers it when it has a connection. */
  accept: (args: Args<'accept'>, stream: ServerHttp2Stream) => void;
};

/** The runner's end of a link. */
export function serveLink(input: Readable, output: Writable, handlers: Handlers): ServerHttp2Session {
  const connection = transport(input, output);
  const session = widened(performServerHandshake(connection, SESSION_OPTIONS));
  connection.once('end', () => session.destroy());
  return session.on(
    'stream',
    (stream, headers) =>
      void answer(quiet(stream), String(headers[':path']).slice(1), decodeHeader(headers.args), handlers),
  );
}

async function answer(stream: ServerHttp2Stream, route: string, rawArgs: unknown, handlers: Handlers): Promise<void> {
  let trailer: object;
  try {
    const args = Object.hasOwn(ROUTES, route) ? ROUTES[route as Route].args.safeParse(rawArgs).data : undefined;
    if (!args) throw new RunnerError('bad_command', `The runner has no command "${route}" with such arguments.`);
    const handler = handlers[route as Route] as (args: unknown, stream: ServerHttp2Stream) => unknown;
    if (route === 'accept') return void handler(args, stream);
    stream.respond({ ':status': 200 }, { waitForTrailers: true });
    trailer = { value: await handler(args, stream) };
  } catch (error) {
    const code = error instanceof RunnerError ? error.code : 'command_failed';
    trailer = { error: { code, message: String(error instanceof Error ? error.message : error).slice(0, 2000) } };
  }
  if (!isOpen(stream)) return;
  if (!stream.headersSent) stream.respond({ ':status': 400 }, { waitForTrailers: true });
  stream.once('wantTrailers', () => stream.sendTrailers({ result: encodeHeader(trailer) }));
  stream.resume().end();
}
