import { createServer, type IncomingMessage, type ServerResponse, STATUS_CODES } from 'node:http';
import type { Duplex } from 'node:stream';
import { Logger } from '@nestjs/common';
import { type Context, context } from '@opentelemetry/api';
import { httpStatusOf, isSameSecret, Refusal } from '#libs/foundation';
import { TOOLS_NAME, TOOLS_PATH } from '#libs/runner-protocol';
import { type ForwardProxy, TUNNEL_OPEN } from './egress/forward-proxy.js';
import { readDestination } from './egress/hosts.js';
import type { ModelProxy } from './model-proxy.js';
import { integrationAt, INTEGRATIONS_DOMAIN, proxyPassword, readProxyTarget } from './proxy-requests.js';
import type { ToolServer } from './tool-server.js';

const INTEGRATION_TOOLS = /^\/integrations\/([a-z0-9-]{1,63})\/mcp$/;

/** What lies beyond Workmate, as one turn may reach it. */
export interface Outside {
  proxy: Pick<ForwardProxy, 'tunnel' | 'forward' | 'close'>;
  integrations: {
    /** `path` holds the query, and is as the sandbox wrote it. */
    serve(slug: string, path: string, request: IncomingMessage, response: ServerResponse): Promise<void>;
    /** Cuts off what is under way. */
    close(): Promise<void>;
  };
}

const logger = new Logger('Gateway');

/** Plain text, as it is read in a shell. Git sends its proxy's password only after it has been asked for it. */
function inPlainText(refusal: Refusal): { status: number; headers: Record<string, string>; body: Buffer } {
  const body = Buffer.from(`Workmate: ${refusal.message}\n`);
  const needsPassword = refusal.kind === 'unauthenticated';
  const headers = {
    'content-type': 'text/plain; charset=utf-8',
    'content-length': String(body.length),
    'workmate-refusal': refusal.code,
    connection: 'close',
    ...(needsPassword && { 'proxy-authenticate': 'Basic realm="Workmate"' }),
  };
  return { status: needsPassword ? 407 : httpStatusOf(refusal), headers, body };
}

/** All that a sandbox can reach, for the length of one turn. It listens nowhere: connections come over the link. */
export class TurnGateway {
  /** The span that the sandbox's requests belong under. The sandbox has no say in that. */
  traceContext: Context = context.active();
  private readonly connections = new Set<Duplex>();
  private readonly requests = new Set<Promise<void>>();
  /** Apart from the requests, as one that lies open is no sign that the agent is alive. */
  private readonly tunnels = new Set<Promise<void>>();
  /** Some clients tunnel even plain HTTP. The integration that each such connection leads to. */
  private readonly tunnelledTo = new WeakMap<Duplex, string>();
  private closed = false;
  private readonly server = createServer((request, response) => {
    const handled = context
      .with(this.traceContext, () => this.handle(request, response))
      .finally(() => this.requests.delete(handled));
    this.requests.add(handled);
  }).on('connect', (request: IncomingMessage, client: Duplex, head: Buffer) => {
    if (head.length > 0) client.unshift(head);
    const handled = context
      .with(this.traceContext, () => this.connect(request, client))
      .finally(() => this.tunnels.delete(handled));
    this.tunnels.add(handled);
  });

  constructor(
    readonly token: string,
    readonly models: ModelProxy,
    private readonly tools: Pick<ToolServer, 'serve'>,
    private readonly outside: Outside,
  ) {}

  get isBusy(): boolean {
    return this.requests.size > 0;
  }

  accept(connection: Duplex): void {
    if (this.closed) return void connection.destroy();
    this.connections.add(connection.once('close', () => this.connections.delete(connection)));
    this.server.emit('connection', connection);
  }

  /** Resolves once every call has been settled, and every connection logged. */
  async close(): Promise<void> {
    this.closed = true;
    for (const connection of this.connections) connection.destroy();
    const { proxy, integrations } = this.outside;
    await Promise.all([proxy.close(), integrations.close(), ...this.requests, ...this.tunnels]);
  }

  private async handle(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const isProxied = this.tunnelledTo.has(request.socket) || !request.url?.startsWith('/');
    try {
      await (isProxied ? this.serveAsProxy(request, response) : this.serveOwn(request, response));
    } catch (error) {
      if (!(error instanceof Refusal)) logger.warn({ err: error }, 'a request from a sandbox failed');
      if (!(error instanceof Refusal) || response.headersSent) return void response.destroy();
      if (!isProxied) return this.models.refuse(response, httpStatusOf(error), error);
      const { status, headers, body } = inPlainText(error);
      response.writeHead(status, headers).end(body);
    }
  }

  private async serveOwn(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { authorization, 'x-api-key': apiKey } = request.headers;
    this.requireToken(authorization?.replace(/^Bearer /i, ''), String(apiKey));
    const path = request.url?.replace(/\?.*/, '') ?? '';
    if (path === TOOLS_PATH) return this.tools.serve(path, request, response);
    const [, slug] = INTEGRATION_TOOLS.exec(path) ?? [];
    if (slug) {
      // What is sent to an HTTP integration passes on its headers.
      delete request.headers['x-api-key'];
      return this.outside.integrations.serve(slug, TOOLS_PATH, request, response);
    }
    if (request.method !== 'POST' || path !== this.models.path) {
      throw new Refusal(
        'not_found',
        'not_found',
        `The gateway serves this bot's model at POST ${this.models.path}, and its tools at ${TOOLS_PATH}.`,
      );
    }
    await this.models.serve(request, response);
  }

  private async serveAsProxy(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { url = '' } = request;
    const tunnelled = this.tunnelledTo.get(request.socket);
    if (tunnelled !== undefined) return this.serveNamed(tunnelled, url, request, response);
    this.requireToken(proxyPassword(request));
    const target = readProxyTarget(url);
    if (!target)
      throw new Refusal('invalid', 'bad_request', 'The proxy takes http:// addresses, and CONNECT for all others.');
    const slug = integrationAt(target.destination);
    if (slug !== undefined) return this.serveNamed(slug, target.path, request, response);
    await this.outside.proxy.forward(target.destination, target.path, request, response);
  }

  /** A script finds Workmate's own tools as it finds an integration's. */
  private serveNamed(slug: string, path: string, request: IncomingMessage, response: ServerResponse): Promise<void> {
    return slug === TOOLS_NAME
      ? this.tools.serve(path.replace(/\/?(\?.*)?$/, ''), request, response)
      : this.outside.integrations.serve(slug, path, request, response);
  }

  private async connect(request: IncomingMessage, client: Duplex): Promise<void> {
    try {
      this.requireToken(proxyPassword(request));
      const destination = readDestination(request.url ?? '');
      if (!destination) throw new Refusal('invalid', 'bad_request', 'CONNECT takes a host and a port.');
      const slug = integrationAt(destination);
      if (slug === undefined) return await this.outside.proxy.tunnel(destination, client);
      if (destination.port !== 80)
        throw new Refusal(
          'invalid',
          'bad_request',
          `Write http://${slug}.${INTEGRATIONS_DOMAIN}. TLS is added for you.`,
        );
      this.tunnelledTo.set(client, slug);
      client.write(TUNNEL_OPEN);
      this.server.emit('connection', client);
    } catch (error) {
      if (!(error instanceof Refusal)) {
        logger.warn({ err: error }, 'a tunnel from a sandbox failed');
        return void client.destroy();
      }
      const { status, headers, body } = inPlainText(error);
      const lines = Object.entries(headers).map(([name, value]) => `${name}: ${value}\r\n`);
      // Reading on lets the connection close, which frees its place on the link.
      client.resume().end(`HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\n${lines.join('')}\r\n${body.toString()}`);
    }
  }

  private requireToken(...given: (string | undefined)[]): void {
    if (!given.some((each) => isSameSecret(String(each), this.token)))
      throw new Refusal('unauthenticated', 'invalid_token', 'The token is not that of this conversation.');
  }
}
