import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer, type IncomingHttpHeaders, type IncomingMessage, type ServerResponse } from 'node:http';
import { createServer as createTlsServer } from 'node:https';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';

/** Loopback, but not the address that a sandbox takes for its own, so programs in there go through their proxy. */
export const OUTSIDE = '127.0.0.2';

export interface Certificate {
  file: string;
  cert: string;
  key: string;
}

export interface Visit {
  method: string;
  url: string;
  headers: IncomingHttpHeaders;
  body: Buffer;
}

export type Handler = (visit: Visit, response: ServerResponse, request: IncomingMessage) => unknown;

export function makeCertificate(folder: string): Certificate {
  const [file, keyFile] = [join(folder, 'site.pem'), join(folder, 'site.key')];
  // Through a proxy, npm checks the certificate of a bare address against the name `localhost`.
  const request = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -subj /CN=site -addext subjectAltName=IP:${OUTSIDE},DNS:localhost,DNS:site.invalid`;
  execFileSync('openssl', [...request.split(' '), '-out', file, '-keyout', keyFile], { stdio: 'pipe' });
  return { file, cert: readFileSync(file, 'utf8'), key: readFileSync(keyFile, 'utf8') };
}

/** A web server of the test's own, which keeps all that it is sent. */
export class Site {
  readonly visits: Visit[] = [];
  connections = 0;
  port = 0;
  /** As a list of hosts names it. */
  host = '';
  url = '';
  private readonly server;

  private constructor(handle: Handler, certificate: Certificate | undefined) {
    const serve = async (request: IncomingMessage, response: ServerResponse) => {
      const { method = '', url = '', headers } = request;
      const visit = { method, url, headers, body: await buffer(request) };
      this.visits.push(visit);
      await handle(visit, response, request);
    };
    const listener = (request, response) => void serve(request, response).catch(() => response.destroy());
    this.server = certificate ? createTlsServer(certificate, listener) : createServer(listener);
    this.server.on('connection', () => this.connections++);
  }

  static async start(
    handle: Handler,
    { certificate, address = OUTSIDE }: { certificate?: Certificate; address?: string } = {},
  ) {
    const site = new Site(handle, certificate);
    await once(site.server.listen(0, address), 'listening');
    site.port = (site.server.address() as AddressInfo).port;
    site.host = `${address}:${site.port}`;
    site.url = `${certificate ? 'https' : 'http'}://${site.host}`;
    return site;
  }

  /** All of it as one text, to be searched. */
  get heard() {
    return JSON.stringify(this.visits.map((visit) => ({ ...visit, body: visit.body.toString() })));
  }

  stop() {
    this.server.close().closeAllConnections();
  }
}

/** Sites that last for one test. */
export function useSites(): typeof Site.start {
  const sites: Site[] = [];
  afterEach(() => sites.splice(0).forEach((site) => site.stop()));
  return async (...given) => {
    const site = await Site.start(...given);
    sites.push(site);
    return site;
  };
}

export const hello: Handler = (_visit, response) => response.end('hello');
