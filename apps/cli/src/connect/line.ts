import type { Duplex } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { getGlobalDispatcher, WebSocket } from 'undici';
import { CONNECTOR_PATH, CONNECTOR_PROTOCOL, FAREWELLS, Trunk } from '#libs/runner-protocol';
import type { Saved } from './saved.js';

const PAUSE_MS = { first: 500, longest: 30_000 };

const LAST_WORDS: Record<number, string> = {
  [FAREWELLS.revoked]:
    'This connection has been revoked. Remove it with "workmate connect --forget"; a new code connects again.',
  [FAREWELLS.replaced]: 'Another "workmate connect" has taken this connection over, so this one stops.',
  [FAREWELLS.version]:
    "This connector and the server are of different versions. Install the server's version of Workmate here.",
};

/** Resolves with the socket's closing code. */
function dial(
  { url, secret }: Saved,
  onLine: (line: Duplex) => void,
  onOnline: () => void,
  stop: AbortSignal,
): Promise<number> {
  return new Promise((resolve) => {
    const headers = { authorization: `Bearer ${secret}`, 'workmate-protocol': String(CONNECTOR_PROTOCOL) };
    const socket = new WebSocket(url.replace(/^http/, 'ws') + CONNECTOR_PATH, {
      headers,
      dispatcher: getGlobalDispatcher(),
    });
    socket.binaryType = 'arraybuffer';
    // A dead socket would never finish closing, so nothing waits for that.
    const end = (code: number): void => {
      stop.removeEventListener('abort', drop);
      trunk.close();
      socket.close();
      resolve(code);
    };
    const drop = (): void => end(0);
    const trunk = new Trunk(
      { send: (message) => socket.readyState === socket.OPEN && socket.send(message), drop },
      onLine,
    );
    stop.addEventListener('abort', drop);
    socket.addEventListener('message', onOnline, { once: true });
    socket.addEventListener('message', ({ data }) => trunk.receive(Buffer.from(data as ArrayBuffer)));
    socket.addEventListener('close', ({ code }) => end(code));
  });
}

/** Dials again and again until `stop` aborts. Resolves with why, if the server has ended it for good. */
export async function stayOnline(
  saved: Saved,
  onLine: (line: Duplex) => void,
  stop: AbortSignal,
): Promise<string | undefined> {
  for (let failures = 0; ; failures++) {
    const online = (): void => {
      failures = 0;
      console.log(`Online at ${saved.url}.`);
    };
    const lastWords = LAST_WORDS[await dial(saved, onLine, online, stop)];
    if (lastWords ?? stop.aborted) return lastWords;
    if (failures === 0)
      console.log(`Offline: ${saved.url} does not answer, or lets no WebSocket through. Trying again.`);
    // By chance, so that a server that comes back is not called by all at once.
    const pause = Math.min(PAUSE_MS.longest, PAUSE_MS.first * 2 ** failures) * (0.5 + Math.random() / 2);
    if (await sleep(pause, false, { signal: stop }).catch(() => true)) return undefined;
  }
}
