import lark from '@larksuiteoapi/node-sdk';
import { PlatformError } from '#libs/conversations';
import { type Outbound, Refusal } from '#libs/foundation';
import type { FeishuCredentials } from '../credentials.js';
import { FEISHU_EVENTS } from '../scopes.js';
import { CALL_TIMEOUT_MS, SILENT_LOGGER, unanswered } from '../wire.js';
import type { FeishuApi } from './api.js';
import type { MergedEvent } from './events.js';

/** How long a ping may go unanswered. It has to be shorter than the time between pings, which Feishu sets at two minutes. */
const MUTE_AFTER_SECONDS = 8;
const LOOK_EVERY_MS = 250;

/** The SDK's own reconnecting waits for minutes, gives up when Feishu is busy, and fetches nothing; so each client connects once. */
export async function connectToFeishu(
  { appId, appSecret }: FeishuCredentials,
  api: FeishuApi,
  outbound: Outbound,
  take: (event: MergedEvent) => Promise<object | undefined>,
  signal: AbortSignal,
): Promise<{ closed: Promise<void> }> {
  signal.throwIfAborted();
  const [opened, closed] = [Promise.withResolvers<void>(), Promise.withResolvers<void>()];
  // The SDK swallows the error of its handshake.
  let refusal: PlatformError | undefined;
  const request: lark.HttpInstance['request'] = (options) =>
    api.http.request<unknown, never>(options).catch((error: unknown) => {
      if (error instanceof PlatformError) refusal = error;
      throw error;
    });
  const client = new lark.WSClient({
    appId,
    appSecret,
    domain: api.domain,
    httpInstance: { ...api.http, request },
    agent: outbound.httpAgent(api.domain),
    logger: SILENT_LOGGER,
    autoReconnect: false,
    handshakeTimeoutMs: CALL_TIMEOUT_MS,
    wsConfig: { pingTimeout: MUTE_AFTER_SECONDS },
    onReady: () => opened.resolve(),
    onError: () => end(),
  });
  let watch: NodeJS.Timeout | undefined;
  const end = (): void => {
    clearInterval(watch);
    signal.removeEventListener('abort', end);
    client.close({ force: true });
    opened.reject(refusal ?? unanswered('Feishu', undefined));
    closed.resolve();
  };
  signal.addEventListener('abort', end);

  // A malformed event would be no better the next time. Any other failure is answered with 500, which brings it again.
  const handle = (event: MergedEvent): Promise<object | undefined> =>
    take(event).catch((error: unknown) => {
      if (!(error instanceof Refusal)) throw error;
      return undefined;
    });
  const eventDispatcher = new lark.EventDispatcher({ logger: SILENT_LOGGER, cache: new lark.DefaultCache() });
  eventDispatcher.register(Object.fromEntries(FEISHU_EVENTS.map((type) => [type, handle])));
  client.start({ eventDispatcher }).catch(end);
  await opened.promise;

  // With reconnecting off, the SDK tells nobody that its socket has closed.
  watch = setInterval(() => client.getConnectionStatus().state !== 'connected' && end(), LOOK_EVERY_MS);
  return { closed: closed.promise };
}
