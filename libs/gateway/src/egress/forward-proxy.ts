import type { IncomingMessage, ServerResponse } from 'node:http';
import type { Duplex } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import type { Dispatcher } from 'undici';
import type { Outbound } from '#libs/foundation';
import type { HostGate } from './host-gate.js';
import type { Destination } from './hosts.js';
import { bodyOf, endToEnd, passBack, send, whileAwaited } from './relay.js';
import type { Traffic } from './traffic.js';

export const TUNNEL_OPEN = Buffer.from('HTTP/1.1 200 Connection established\r\n\r\n');

/** One turn's way to the hosts that it may reach. It does not look into TLS. */
export class ForwardProxy {
  /** The turn's own, so that no server takes two companies' requests for one client's. */
  private pool: Dispatcher | undefined;

  constructor(
    private readonly gate: HostGate,
    private readonly traffic: Traffic,
    private readonly outbound: Outbound,
  ) {}

  /** Resolves when the tunnel has closed. It rejects only before it has opened. */
  async tunnel(destination: Destination, client: Duplex): Promise<void> {
    const clientLeft = new AbortController();
    client.once('close', () => clientLeft.abort());
    const permit = await this.gate.admit(destination);
    await this.traffic.carry(destination, permit, async (meter) => {
      const server = await this.outbound.open(destination.host, destination.port, clientLeft.signal);
      client.write(TUNNEL_OPEN);
      // Each direction ends by itself, since a program may finish sending long before it has its answer.
      await Promise.allSettled([pipeline(client, server), pipeline(server, client)]);
      [meter.sent, meter.received] = [server.bytesWritten, server.bytesRead];
      server.destroy();
      client.destroy();
    });
  }

  /** For plain HTTP. Each request is judged, as those on one connection may name different hosts. */
  async forward(
    destination: Destination,
    path: string,
    request: IncomingMessage,
    response: ServerResponse,
  ): Promise<void> {
    const signal = whileAwaited(response);
    const permit = await this.gate.admit(destination);
    await this.traffic.carry(destination, permit, async (meter) => {
      signal.throwIfAborted();
      this.pool ??= this.outbound.dispatcher();
      const relayed = {
        origin: `http://${destination.host}:${destination.port}`,
        path,
        method: request.method ?? 'GET',
        headers: endToEnd(request.headers),
        body: bodyOf(request),
        signal,
      };
      await passBack(await send(this.pool, relayed, meter), response);
    });
  }

  async close(): Promise<void> {
    await this.pool?.destroy();
  }
}
