import { once } from 'node:events';
import { connect, createServer, type Server, type TLSSocket } from 'node:tls';
import { quiet } from './session.js';

/** The variable that gives a runner its key, in hex. Agents have other uids, and cannot read it. */
export const LINK_KEY_VARIABLE = 'WORKMATE_LINK_KEY';

const HANDSHAKE_MS = 5000;
// No suite with certificates is on offer, so each end proves that it has the key, and neither reveals it.
const PRE_SHARED = { ciphers: 'ECDHE-PSK-CHACHA20-POLY1305', maxVersion: 'TLSv1.2' } as const;

/** For links over a network, where anyone may call, the runner's own agents included. */
export function keyedServer(key: Buffer, onLink: (socket: TLSSocket) => void): Server {
  return createServer({ ...PRE_SHARED, pskCallback: () => key, handshakeTimeout: HANDSHAKE_MS }, (socket) =>
    onLink(quiet(socket).setNoDelay()),
  ).on('tlsClientError', (_error, socket) => socket.destroy());
}

export async function dialKeyed(host: string, port: number, key: Buffer): Promise<TLSSocket> {
  const socket = quiet(
    connect({
      ...PRE_SHARED,
      host,
      port,
      pskCallback: () => ({ psk: key, identity: 'worker' }),
      checkServerIdentity: () => undefined,
    }),
  );
  await once(socket, 'secureConnect', { signal: AbortSignal.timeout(HANDSHAKE_MS) }).catch((error: unknown) => {
    socket.destroy();
    throw error;
  });
  return socket.setNoDelay();
}
