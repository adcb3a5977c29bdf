import { once } from 'node:events';
import { Inject, Injectable } from '@nestjs/common';
import { createWebSocketStream, WebSocket } from 'ws';
import type { Machine, Runtime, RuntimeSource } from '#libs/agents';
import { CodedError, CONFIG, type Config } from '#libs/foundation';
import { Link, quiet } from '#libs/runner-protocol';
import { type Description, profileOf, WireApi } from '#libs/runtimes';
import type { Sandbox } from '#libs/sandbox';
import { TenantDb, type TenantTx } from '#libs/tenancy';
import { type Connector, RUNTIME_PREFIX, selectConnectors } from './connector.js';
import { RELAY_PATH, relayPass } from './relay-key.js';

const DIAL_MS = 5000;

/** Connectors, as the runtimes that they are to a bot. */
@Injectable()
export class Machines implements RuntimeSource {
  constructor(
    @Inject(CONFIG) private readonly config: Config,
    private readonly db: TenantDb,
  ) {}

  claims(name: string): boolean {
    return name.startsWith(RUNTIME_PREFIX);
  }

  async of(tx: TenantTx, botId: string): Promise<Runtime[]> {
    return (await selectConnectors(tx, 'c.bot_id = $1', [botId])).flatMap((connector) =>
      connector.description ? [this.runtimeOf(tx.tenantId, connector, connector.description)] : [],
    );
  }

  private runtimeOf(tenantId: string, connector: Connector, description: Description): Runtime {
    const { id, ownerId, ownerName, isShared, socketId } = connector;
    const profile = profileOf(description, { command: '', args: [], env: {} });
    const machine: Machine = {
      ownerId,
      ownerName,
      isShared,
      tier: description.tier,
      place: { key: id, open: () => this.dial(tenantId, id) },
      async awaySince(tx) {
        const sql = 'select socket_id as "socketId", seen_at as "seenAt" from connector where id = $1 for share';
        const [now] = await tx.rows<{ socketId: string | null; seenAt: Date }>(sql, [id]);
        return now && (now.socketId ?? socketId) === socketId ? now.seenAt : undefined;
      },
    };
    return {
      ...profile,
      name: connector.runtime,
      title: `${profile.title} · ${description.machine} (${ownerName})`,
      apis: description.login === 'own' ? WireApi.options : profile.apis,
      isUnmetered: description.login === 'own',
      machine,
      launch: ({ token, tier, model, servers }) => ({
        command: '',
        args: [],
        env: {},
        remove: [],
        files: {},
        order: { token, tier, model, servers: servers.slice(1).map(({ name }) => name) },
      }),
    };
  }

  private async dial(tenantId: string, id: string): Promise<Sandbox> {
    const [connector] = await this.db.run(tenantId, (tx) => selectConnectors(tx, 'c.id = $1', [id]));
    const offline = new CodedError('connector_offline', "The bot's machine went offline just now. Ask again.");
    if (!connector?.isOnline || !connector.socketId) throw offline;
    const headers = { authorization: `Bearer ${relayPass(this.config, connector.socketId)}` };
    const socket = quiet(
      new WebSocket(`ws://${connector.relayAddress}${RELAY_PATH}`, { headers, handshakeTimeout: DIAL_MS }),
    );
    const stream = quiet(createWebSocketStream(socket));
    await once(socket, 'open').catch(() => Promise.reject(offline));
    const link = new Link(stream, stream);
    return { link, stopped: () => link.closed };
  }
}
