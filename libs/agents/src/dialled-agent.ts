import { connect } from 'node:net';
import { PassThrough } from 'node:stream';
import { CodedError } from '#libs/foundation';
import { type Command, quiet } from '#libs/runner-protocol';

/** An agent that listens at an address of the operator's. The connection lasts until `over` aborts. */
export function dialAgent({ host, port }: { host: string; port: number }, over: AbortSignal): Command<'agent'> {
  const socket = quiet(connect({ host, port, signal: over, noDelay: true }));
  const output = socket.pipe(new PassThrough());
  const result = new Promise<never>((_resolve, reject) =>
    socket.once('close', () => {
      output.end();
      reject(
        new CodedError(
          'agent_unreachable',
          "The bot's agent does not answer at its address. The operator needs to check that it runs.",
        ),
      );
    }),
  );
  result.catch(() => undefined);
  return { input: socket, output, result };
}
