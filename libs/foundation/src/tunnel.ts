import { once } from 'node:events';
import { type IncomingMessage, request as plainRequest } from 'node:http';
import { request as secureRequest } from 'node:https';
import { isIP, isIPv6, type Socket } from 'node:net';
import { addAbortSignal } from 'node:stream';
import { urlToHttpOptions } from 'node:url';
import { CodedError } from './errors.js';

const ANSWER_MS = 20_000;

/** A connection to `host` by way of an HTTP proxy's CONNECT. `signal` ends it. */
export async function tunnel(proxyUrl: string, host: string, port: number, signal?: AbortSignal): Promise<Socket> {
  const { protocol, hostname, port: proxyPort, auth } = urlToHttpOptions(new URL(proxyUrl));
  const path = `${isIPv6(host) ? `[${host}]` : host}:${port}`;
  const request = (protocol === 'https:' ? secureRequest : plainRequest)({
    hostname,
    port: proxyPort,
    // It would otherwise be taken from the Host header, which names the far end.
    servername: hostname && !isIP(hostname) ? hostname : '',
    method: 'CONNECT',
    path,
    agent: false,
    headers: { host: path, ...(auth && { 'proxy-authorization': `Basic ${Buffer.from(auth).toString('base64')}` }) },
  });
  const patience = AbortSignal.any([AbortSignal.timeout(ANSWER_MS), ...(signal ? [signal] : [])]);
  const [answer, socket, early] = (await once(request.end(), 'connect', { signal: patience }).catch(
    (cause: unknown) => {
      request.on('error', () => undefined).destroy();
      throw new CodedError('proxy_unreachable', "The operator's outbound proxy does not answer.", { cause });
    },
  )) as [IncomingMessage, Socket, Buffer];
  if (answer.statusCode !== 200) {
    socket.destroy();
    throw new CodedError('proxy_refused', `The operator's outbound proxy answered ${answer.statusCode} for ${path}.`);
  }
  if (early.length > 0) socket.unshift(early);
  return (signal ? addAbortSignal(signal, socket) : socket).setNoDelay().setKeepAlive(true);
}
