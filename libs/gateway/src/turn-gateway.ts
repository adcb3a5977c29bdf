import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { Duplex } from 'node:stream';
import { Logger } from '@nestjs/common';
import { httpStatusOf, isSameSecret, Refusal } from '#libs/foundation';
import type { ModelProxy } from './model-proxy.js';
import { TOOLS_PATH, type ToolServer } from './tool-server.js';

const logger = new Logger('Gateway');

/** All that a sandbox can reach, for the length of one turn. It listens nowhere: connections come over the link. */
export class TurnGateway {
  private readonly connections = new Set<Duplex>();
  private readonly requests = new Set<Promise<void>>();
  private closed = false;
  private readonly server = createServer((request, response) => {
    const handled = this.handle(request, response).finally(() => this.requests.delete(handled));
    this.requests.add(handled);
  });

  constructor(
    readonly token: string,
    readonly models: ModelProxy,
    private readonly tools: ToolServer,
  ) {}

  get isBusy(): boolean {
    return this.requests.size > 0;
  }

  accept(connection: Duplex): void {
    if (this.closed) return void connection.destroy();
    this.connections.add(connection.once('close', () => this.connections.delete(connection)));
    this.server.emit('connection', connection);
  }

  /** Resolves once every call has been settled. */
  async close(): Promise<void> {
    this.closed = true;
    for (const connection of this.connections) connection.destroy();
    await Promise.all(this.requests);
  }

  private async handle(request: IncomingMessage, response: ServerResponse): Promise<void> {
    try {
      const { authorization, 'x-api-key': apiKey } = request.headers;
      if (![authorization?.replace(/^Bearer /i, ''), apiKey].some((given) => isSameSecret(String(given), this.token))) {
        throw new Refusal('unauthenticated', 'invalid_token', 'The token is not that of this conversation.');
      }
      const path = request.url?.replace(/\?.*/, '');
      if (path === TOOLS_PATH) return await this.tools.serve(request, response);
      if (request.method !== 'POST' || path !== this.models.path) {
        throw new Refusal(
          'not_found',
          'not_found',
          `The gateway serves this bot's model at POST ${this.models.path}, and its tools at ${TOOLS_PATH}.`,
        );
      }
      await this.models.serve(request, response);
    } catch (error) {
      if (error instanceof Refusal) return this.models.refuse(response, httpStatusOf(error), error);
      logger.warn({ err: error }, 'a request from a sandbox failed');
      response.destroy();
    }
  }
}
