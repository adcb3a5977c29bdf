import { once } from 'node:events';
import type { ServerHttp2Stream } from 'node:http2';
import { type AddressInfo, createServer, type Socket } from 'node:net';
import { pipeline } from 'node:stream';
import { isOpen, quiet } from './session.js';

const MAX_SOCKETS = 256;

/** The loopback port at which one conversation's agent finds the gateway. It turns everyone away between turns. */
export class GatewayPort {
  private readonly sockets = new Set<Socket>();
  private waiting: Socket[] = [];
  private parked: ServerHttp2Stream[] = [];
  private isOpen = false;
  private readonly server = createServer({ allowHalfOpen: true, noDelay: true }, (socket) => {
    if (!this.isOpen) return void socket.destroy();
    this.sockets.add(quiet(socket).once('close', () => this.sockets.delete(socket)));
    this.waiting.push(socket);
    this.match();
  });

  /** Resolves with the port, which stays the same until `close`. */
  async open(): Promise<number> {
    this.server.maxConnections = MAX_SOCKETS;
    if (!this.server.listening) await once(this.server.listen(0, '127.0.0.1'), 'listening');
    this.isOpen = true;
    return (this.server.address() as AddressInfo).port;
  }

  park(stream: ServerHttp2Stream): void {
    this.parked.push(stream);
    this.match();
  }

  pause(): void {
    this.isOpen = false;
    for (const connection of [...this.sockets, ...this.parked.splice(0)]) connection.destroy();
  }

  close(): void {
    this.pause();
    this.server.close();
  }

  private match(): void {
    this.waiting = this.waiting.filter((socket) => !socket.destroyed);
    this.parked = this.parked.filter(isOpen);
    const [socket, stream] = [this.waiting[0], this.parked[0]];
    if (!socket || !stream) return;
    this.waiting.shift();
    this.parked.shift();
    stream.respond({ ':status': 200 });
    pipeline(stream, socket, () => undefined);
    pipeline(socket, stream, () => undefined);
  }
}
