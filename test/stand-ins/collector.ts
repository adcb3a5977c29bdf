import { once } from 'node:events';
import { createServer } from 'node:http';
import { createServer as createHttp2Server } from 'node:http2';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { until } from '../support/waiting.js';

const flat = (attributes = []): Record<string, unknown> =>
  Object.fromEntries(attributes.map(({ key, value }) => [key, Object.values(value)[0]]));

/** An OTLP endpoint on loopback, over HTTP and over gRPC. It keeps every request, and can read those in JSON. */
export class Collector {
  url = '';
  grpcUrl = '';
  /** While it is set, requests get no answer. */
  hangs = false;
  readonly requests: { path: string; headers: NodeJS.Dict<string | string[]>; body: Buffer }[] = [];
  private readonly http = createServer((request, response) => {
    void this.keep(request).then(() => this.hangs || response.end());
  });
  private readonly grpc = createHttp2Server((request, response) => {
    void this.keep(request).then(() => {
      response.setHeader('content-type', 'application/grpc');
      response.addTrailers({ 'grpc-status': '0' });
      // The frame of an empty message.
      response.end(Buffer.alloc(5));
    });
  });

  async start() {
    const listening = [this.http, this.grpc].map(async (server) => {
      await once(server.listen(0, '127.0.0.1').unref(), 'listening');
      return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
    });
    [this.url, this.grpcUrl] = await Promise.all(listening);
  }

  stop() {
    this.http.close().closeAllConnections();
    this.grpc.close();
  }

  /** All that has arrived. */
  get text() {
    return this.requests.map(({ body }) => body.toString()).join('\n');
  }

  get spans() {
    return this.read('/v1/traces', 'resourceSpans').flatMap(({ resource, scopeSpans }) =>
      scopeSpans
        .flatMap(({ spans }) => spans)
        .map((span) => ({ ...span, attributes: flat(span.attributes), resource: flat(resource.attributes) })),
    );
  }

  get metrics() {
    return this.read('/v1/metrics', 'resourceMetrics').flatMap(({ scopeMetrics }) =>
      scopeMetrics.flatMap(({ metrics }) => metrics),
    );
  }

  /** Resolves with a turn's trace in the order of starting, once its first span and its last attempt are there. */
  traceOf(turnId: string, isWhole: (spans) => unknown = () => true) {
    return until(`the trace of ${turnId}`, () => {
      const all = this.spans;
      const end = all.find(({ attributes: a }) => a['workmate.turn.id'] === turnId && a['workmate.turn.status']);
      const spans = all.filter(({ traceId }) => traceId === end?.traceId);
      spans.sort((a, b) => Number(BigInt(a.startTimeUnixNano) - BigInt(b.startTimeUnixNano)));
      for (const span of spans) span.parent = spans.find(({ spanId }) => spanId === span.parentSpanId);
      return spans.some(({ parentSpanId }) => !parentSpanId) && isWhole(spans) ? spans : undefined;
    });
  }

  private async keep(request) {
    const body = await buffer(request).catch(() => undefined);
    if (body) this.requests.push({ path: request.url, headers: request.headers, body });
  }

  private read(path: string, field: string) {
    return this.requests.filter((each) => each.path === path).flatMap(({ body }) => JSON.parse(String(body))[field]);
  }
}
