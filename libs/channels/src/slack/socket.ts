import { SocketModeClient } from '@slack/socket-mode';
import { type Outbound, Refusal } from '#libs/foundation';
import type { SlackCredentials } from '../credentials.js';
import { CALL_TIMEOUT_MS } from '../wire.js';
import { clientOptions, SLACK_LOGGER, slackError } from './api.js';

/** The client pings three times in this, and hangs up when none is answered. */
const MUTE_AFTER_MS = 9000;

/** Bolt acknowledges an event before its listeners have run, so the client beneath it is used directly. */
export async function connectToSlack(
  credentials: SlackCredentials,
  outbound: Outbound,
  take: (payload: unknown) => Promise<void>,
  signal: AbortSignal,
): Promise<{ closed: Promise<void> }> {
  signal.throwIfAborted();
  const ended = new AbortController();
  const end = (): void => ended.abort();
  const client = new SocketModeClient({
    appToken: credentials.appToken ?? '',
    // Its own reconnecting ends the process when a token is revoked, and fetches nothing that was missed.
    autoReconnectEnabled: false,
    clientPingTimeout: MUTE_AFTER_MS,
    clientOptions: clientOptions(credentials, outbound),
    dispatcher: outbound.dispatcher(ended.signal),
    logger: SLACK_LOGGER,
  });
  const closed = new Promise<void>((resolve) => ended.signal.addEventListener('abort', () => resolve()));
  void closed.then(() => client.disconnect());
  signal.addEventListener('abort', end, { signal: ended.signal });
  client.on('disconnected', end);
  // The SDK's reader rejects on a frame that it does not expect, which would end the process.
  const readers = client.listeners('ws_message') as ((...frame: unknown[]) => Promise<void>)[];
  client.removeAllListeners('ws_message').on('ws_message', (...frame: unknown[]) => {
    for (const read of readers) read(...frame).catch(() => undefined);
  });

  client.on('slack_event', ({ ack, body }: { ack: () => Promise<void>; body: unknown }) => {
    // A malformed event would be no better the next time. Any other failure brings it again.
    take(body)
      .then(ack, (error: unknown) => (error instanceof Refusal ? ack() : undefined))
      .catch(() => undefined);
  });

  const deadline = setTimeout(end, 2 * CALL_TIMEOUT_MS);
  try {
    await Promise.race([client.start(), closed]);
    ended.signal.throwIfAborted();
    return { closed };
  } catch (error) {
    end();
    throw slackError(error);
  } finally {
    clearTimeout(deadline);
  }
}
