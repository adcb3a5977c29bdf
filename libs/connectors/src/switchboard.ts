import type { IncomingMessage, Server } from 'node:http';
import { isIPv6 } from 'node:net';
import { type Duplex, pipeline } from 'node:stream';
import {
  type BeforeApplicationShutdown,
  Inject,
  Injectable,
  Logger,
  type OnApplicationBootstrap,
} from '@nestjs/common';
import { HttpAdapterHost } from '@nestjs/core';
import { v7 as newId } from 'uuid';
import { createWebSocketStream, type WebSocket, WebSocketServer } from 'ws';
import { CHANGES, CONFIG, type Config, isSameSecret, Notifications } from '#libs/foundation';
import { CONNECTOR_PATH, CONNECTOR_PROTOCOL, FAREWELLS, quiet, Trunk } from '#libs/runner-protocol';
import { TenantDb } from '#libs/tenancy';
import { TurnQueue, unpark } from '#libs/turns';
import { connectorTopic, hashOf, PRESENCE_MS, selectConnectors } from './connector.js';
import { RELAY_PATH, relayPass } from './relay-key.js';

const MAX_MESSAGE_BYTES = 16 * 2 ** 20;

interface Line {
  tenantId: string;
  id: string;
  socketId: string;
  socket: WebSocket;
}

/** Holds connectors' sockets in this replica of the API, and puts workers through to them. */
@Injectable()
export class Switchboard implements OnApplicationBootstrap, BeforeApplicationShutdown {
  private readonly logger = new Logger(Switchboard.name);
  private readonly server = new WebSocketServer({ noServer: true, maxPayload: MAX_MESSAGE_BYTES });
  private readonly trunks = new Map<string, Trunk>();

  constructor(
    @Inject(CONFIG) private readonly config: Config,
    private readonly http: HttpAdapterHost,
    private readonly db: TenantDb,
    private readonly notifications: Notifications,
    private readonly queue: TurnQueue,
  ) {}

  onApplicationBootstrap(): void {
    const http = this.http.httpAdapter.getHttpServer() as Server;
    // Some clients offer HTTP/2 as an upgrade with every request.
    const shouldUpgradeCallback = ({ url }: IncomingMessage): boolean => url === CONNECTOR_PATH || url === RELAY_PATH;
    Object.assign(http, { shouldUpgradeCallback }).on(
      'upgrade',
      (request: IncomingMessage, raw: Duplex, head: Buffer) => {
        const secret = request.headers.authorization?.replace(/^Bearer /i, '') ?? '';
        const [socketId = ''] = secret.split('.');
        const trunk =
          request.url === RELAY_PATH &&
          isSameSecret(secret, relayPass(this.config, socketId)) &&
          this.trunks.get(socketId);
        if (!trunk && request.url !== CONNECTOR_PATH) return void quiet(raw).end('HTTP/1.1 404 Not Found\r\n\r\n');
        this.server.handleUpgrade(request, raw, head, (socket) => {
          if (trunk) {
            const worker = createWebSocketStream(socket);
            return void pipeline(worker, trunk.open(), worker, () => socket.terminate());
          }
          this.admit(quiet(socket), secret, request).catch((err: unknown) => {
            this.logger.warn({ err }, 'a connector could not be admitted');
            socket.terminate();
          });
        });
      },
    );
  }

  beforeApplicationShutdown(): void {
    this.server.close();
    for (const socket of this.server.clients) socket.terminate();
  }

  private async admit(socket: WebSocket, secret: string, request: IncomingMessage): Promise<void> {
    if (request.headers['workmate-protocol'] !== String(CONNECTOR_PROTOCOL)) return socket.close(FAREWELLS.version);
    const [tenantId] = await this.db.lookUp('tenant_of_connector', hashOf(secret));
    const [connector] = tenantId
      ? await this.db.run(tenantId, (tx) => selectConnectors(tx, 'secret_hash = $1', [hashOf(secret)]))
      : [];
    if (!tenantId || !connector) return socket.close(FAREWELLS.revoked);
    if (socket.readyState !== socket.OPEN) return;

    const line = { tenantId, id: connector.id, socketId: newId(), socket };
    const trunk = new Trunk({ send: (message) => socket.send(message), drop: () => socket.terminate() });
    const closed = new Promise((resolve) => socket.once('close', resolve));
    socket.on('message', (message: Buffer) => trunk.receive(message));
    this.trunks.set(line.socketId, trunk);
    try {
      await this.announce(line, request);
      trunk.beat();
      const timer = setInterval(() => this.confirm(line), PRESENCE_MS);
      const stopListening = this.notifications.on(connectorTopic(line.id), () => this.confirm(line));
      await closed;
      clearInterval(timer);
      stopListening();
    } finally {
      this.trunks.delete(line.socketId);
      trunk.close();
    }
    const sql = 'update connector set socket_id = null, seen_at = now() where id = $1 and socket_id = $2';
    // If this is lost, its presence runs out.
    await this.db.run(tenantId, (tx) => tx.rows(sql, [line.id, line.socketId])).catch(() => undefined);
  }

  /** Workers reach this replica where the connector's own request has. */
  private async announce({ tenantId, id, socketId }: Line, { socket }: IncomingMessage): Promise<void> {
    const host = this.config.replicaHost ?? socket.localAddress?.replace('::ffff:', '') ?? '';
    await this.db.run(tenantId, async (tx) => {
      const [row] = await tx.rows<{ botId: string }>(
        `update connector set socket_id = $2, relay_address = $3, seen_at = now() where id = $1
         returning bot_id as "botId", pg_notify('${CHANGES}', $4)`,
        [id, socketId, `${isIPv6(host) ? `[${host}]` : host}:${socket.localPort}`, connectorTopic(id)],
      );
      if (row) await unpark(tx, row.botId);
    });
    this.queue.wake(tenantId);
  }

  private confirm({ tenantId, id, socketId, socket }: Line): void {
    this.db
      .run(tenantId, async (tx) => {
        const [connector] = await selectConnectors(tx, 'c.id = $1', [id]);
        if (connector?.socketId !== socketId) return socket.close(connector ? FAREWELLS.replaced : FAREWELLS.revoked);
        await tx.rows('update connector set seen_at = now() where id = $1 and socket_id = $2', [id, socketId]);
        // A worker may have failed to get through although the socket has held.
        if (await unpark(tx, connector.botId)) this.queue.wake(tenantId);
      })
      // The next one makes up for it.
      .catch(() => undefined);
  }
}
