import { once } from 'node:events';
import { lookup } from 'node:dns/promises';
import type { LookupAddress } from 'node:dns';
import { Agent as HttpAgent } from 'node:http';
import { Agent as HttpsAgent } from 'node:https';
import { connect, isIP, Socket } from 'node:net';
import { Inject, Injectable, Logger, type OnApplicationShutdown } from '@nestjs/common';
import ipaddr from 'ipaddr.js';
import { Agent, buildConnector, type Dispatcher, fetch, request, type RequestInit, type Response } from 'undici';
import { CONFIG, type Config } from './config.js';
import { Refusal } from './errors.js';
import { tunnel } from './tunnel.js';

export interface OutboundRequest {
  method: Dispatcher.HttpMethod;
  headers: Record<string, string>;
  body: string;
  signal: AbortSignal;
  /** How long the server may stay silent, before its headers or within its body. */
  silenceMs: number;
}

type Target = Pick<URL, 'hostname' | 'protocol' | 'port'>;

const IDLE_SOCKET_MS = 4000;
const CONNECT_MS = 10_000;
const NAT64 = ipaddr.IPv6.parseCIDR('64:ff9b::/96');
const GLOBAL_IPV6 = ipaddr.IPv6.parseCIDR('2000::/3');

export function isPublicAddress(address: string): boolean {
  const parsed = ipaddr.process(address);
  if (parsed instanceof ipaddr.IPv4) return parsed.range() === 'unicast';
  if (parsed.match(NAT64)) return isPublicAddress(parsed.toByteArray().slice(12).join('.'));
  return parsed.match(GLOBAL_IPV6) && parsed.range() === 'unicast';
}

/** Reads the ways in which people write a host: any letter case, with a port, a scheme or a trailing dot, IPv6 with or without brackets. */
export function isListedHost(hostname: string, port: number, list: readonly string[]): boolean {
  return list.some((entry) => {
    const host = ipaddr.IPv6.isValid(entry) ? `[${entry}]` : entry.replace(/^\w+:\/\//, '');
    // Not http:, whose default port the parser would drop.
    const listed = URL.parse(`host://${host.toLowerCase()}`);
    const isSame = listed && withoutDot(withoutBrackets(listed.hostname)) === withoutDot(hostname);
    return isSame && ['', String(port)].includes(listed.port);
  });
}

function portOf({ protocol, port }: Omit<Target, 'hostname'>): number {
  return Number(port || (protocol === 'https:' ? 443 : 80));
}

function withoutBrackets(hostname: string): string {
  return hostname.replace(/^\[|\]$/g, '');
}

function withoutDot(hostname: string): string {
  return hostname.replace(/\.$/, '');
}

function onlyWhile(isStillWanted: () => boolean): Dispatcher.DispatcherComposeInterceptor {
  return (dispatch) => (options, handler) => {
    const start = handler.onRequestStart?.bind(handler);
    handler.onRequestStart = (controller, context): void => {
      if (!isStillWanted()) throw new Error('The request was withdrawn before it left.');
      start?.(controller, context);
    };
    return dispatch(options, handler);
  };
}

/** HTTP to an address that a tenant chose. It reaches no private address, and follows no redirect. */
@Injectable()
export class Outbound implements OnApplicationShutdown {
  private readonly logger = new Logger(Outbound.name);
  private readonly agent = this.dispatcher();

  constructor(@Inject(CONFIG) private readonly config: Config) {}

  request(url: string, { silenceMs, ...options }: OutboundRequest): Promise<Dispatcher.ResponseData> {
    return request(url, { ...options, dispatcher: this.agent, headersTimeout: silenceMs, bodyTimeout: silenceMs });
  }

  /** `isStillWanted` is asked at the last moment: with the connection made, and nothing written yet. */
  fetch(url: string | URL, init?: RequestInit, isStillWanted?: () => boolean): Promise<Response> {
    const dispatcher = isStillWanted ? this.agent.compose(onlyWhile(isStillWanted)) : this.agent;
    return fetch(url, { ...init, dispatcher, redirect: 'manual' });
  }

  /** For SDKs built on undici. `signal` ends its connections, WebSockets too. */
  dispatcher(signal?: AbortSignal): Dispatcher {
    return new Agent({
      connect: (options, done) =>
        void this.connect(options, signal).then(
          (socket) => done(null, socket),
          (error: Error) => done(error, null),
        ),
    });
  }

  /** For SDKs built on node:http. It serves only the protocol of `url`. */
  httpAgent(url: string): HttpAgent {
    const { protocol } = new URL(url);
    const agent = new (protocol === 'https:' ? HttpsAgent : HttpAgent)({ keepAlive: true, timeout: IDLE_SOCKET_MS });
    agent.createConnection = ({ host, port }, done): undefined =>
      void this.connect({ hostname: `${host}`, host: `${host}`, port: `${port}`, protocol }).then(
        (socket) => done?.(null, socket),
        (error: Error) => done?.(error, new Socket()),
      );
    return agent;
  }

  /** A bare connection, whose two directions end separately. `signal` ends it. */
  async open(host: string, port: number, signal: AbortSignal): Promise<Socket> {
    signal.throwIfAborted();
    const tunnelled = await this.throughProxy({ hostname: host, protocol: 'tcp:', port: String(port) }, signal);
    if (tunnelled) return Object.assign(tunnelled, { allowHalfOpen: true });
    const addresses = await this.resolve(host, 'tcp:', String(port));
    const socket = connect({
      host: withoutBrackets(host),
      port,
      allowHalfOpen: true,
      noDelay: true,
      keepAlive: true,
      autoSelectFamily: true,
      lookup: (_host, _options, found) => found(null, addresses),
      signal,
    });
    const overdue = Object.assign(new Error('The server did not answer.'), { code: 'ETIMEDOUT' });
    const timer = setTimeout(() => socket.destroy(overdue), CONNECT_MS);
    await once(socket, 'connect').finally(() => clearTimeout(timer));
    return socket;
  }

  /** Whether `host` is itself a private address that the operator has not named. No name is looked up. */
  isBarredAddress(host: string, port: number): boolean {
    const address = withoutBrackets(host);
    return isIP(address) !== 0 && !isPublicAddress(address) && !isListedHost(address, port, this.config.privateHosts);
  }

  /** Tells people early. A name that does not resolve passes here, as every connection is checked again. */
  async refusePrivate(url: string): Promise<void> {
    await this.refuseIfResolved(new URL(url));
  }

  /** For a program that connects by itself, and has to be held to these. */
  async addressesOf({ hostname, protocol, port }: URL): Promise<string[]> {
    return (await this.resolve(hostname, protocol, port)).map(({ address }) => address);
  }

  /** The operator's proxy, which everything takes but the private hosts that they have named. */
  proxyFor(target: Target): string | undefined {
    return this.isListed(target) ? undefined : this.config.proxyUrl;
  }

  /** Whether the operator has named its host. */
  isListed({ hostname, protocol, port }: Target): boolean {
    return isListedHost(withoutBrackets(hostname), portOf({ protocol, port }), this.config.privateHosts);
  }

  async onApplicationShutdown(): Promise<void> {
    await this.agent.destroy();
  }

  private async connect(options: buildConnector.Options, signal?: AbortSignal): Promise<Socket> {
    const httpSocket = await this.throughProxy(options, signal);
    if (httpSocket && options.protocol !== 'https:') return httpSocket;
    const addresses = httpSocket ? [] : await this.resolve(options.hostname, options.protocol, options.port);
    // Connecting to the very addresses that were checked leaves DNS no second answer.
    const connector = buildConnector({
      allowH2: false,
      autoSelectFamily: true,
      lookup: (_host, _options, found) => found(null, addresses),
      signal,
    });
    return new Promise((resolve, reject) =>
      connector({ ...options, httpSocket }, (error, socket) => (error ? reject(error) : resolve(socket))),
    );
  }

  /** Behind a proxy, outside names often do not resolve. The proxy is given the name, and has the last word on where it leads. */
  private async throughProxy(target: Target, signal?: AbortSignal): Promise<Socket | undefined> {
    const proxy = this.proxyFor(target);
    if (!proxy) return undefined;
    await this.refuseIfResolved(target);
    return tunnel(proxy, withoutBrackets(target.hostname), portOf(target), signal).catch((error: Error) => {
      if (!signal?.aborted) this.logger.warn({ reason: error.message }, 'the outbound proxy gave no connection');
      throw error;
    });
  }

  private async refuseIfResolved({ hostname, protocol, port }: Target): Promise<void> {
    await this.resolve(hostname, protocol, port).catch((error: unknown) => {
      if (error instanceof Refusal) throw error;
    });
  }

  private async resolve(host: string, protocol: string, port: string): Promise<LookupAddress[]> {
    const hostname = withoutBrackets(host);
    const addresses = await lookup(hostname, { all: true });
    if (this.isListed({ hostname, protocol, port }) || addresses.every(({ address }) => isPublicAddress(address)))
      return addresses;
    throw new Refusal(
      'invalid',
      'private_address',
      `${hostname} leads to a private address. The operator can allow it in WORKMATE_PRIVATE_HOSTS.`,
    );
  }
}
