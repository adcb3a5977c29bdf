import type { NestExpressApplication } from '@nestjs/platform-express';
import { context, SpanKind } from '@opentelemetry/api';
import type { NextFunction, Request, Response } from 'express';
import { histogram, markFailed, routeOf, startSpan, underSpan } from '#libs/foundation';

const METHODS = new Set(['GET', 'HEAD', 'POST', 'PUT', 'PATCH', 'DELETE', 'OPTIONS']);
const SECONDS = [0.005, 0.01, 0.025, 0.05, 0.075, 0.1, 0.25, 0.5, 0.75, 1, 2.5, 5, 7.5, 10];

/** A request is known by its route's pattern, as a URL can hold a file name or an invitation code. */
export function observeRequests(app: NestExpressApplication): void {
  const duration = histogram('http.server.request.duration', 'How long a request to the API took', 's', SECONDS);
  app.use('/api', (request: Request, response: Response, next: NextFunction) => {
    const started = performance.now();
    const method = METHODS.has(request.method) ? request.method : '_OTHER';
    const verb = method === '_OTHER' ? 'HTTP' : method;
    const labels = { 'http.request.method': method, 'url.scheme': request.secure ? 'https' : 'http' };
    // The caller's trace is only linked: anyone can send the header, and would otherwise decide what is sampled.
    const links = [request.get('traceparent')];
    const span = startSpan(verb, { kind: SpanKind.SERVER, attributes: labels, parent: null, links });
    response.once('close', () => {
      const route = routeOf(request);
      const status = response.headersSent ? response.statusCode : undefined;
      const ending = { ...(route && { 'http.route': route }), ...(status && { 'http.response.status_code': status }) };
      if (route) span.updateName(`${verb} ${route}`);
      if (status && status >= 500) markFailed(span, String(status));
      span.setAttributes(ending).end();
      duration.record((performance.now() - started) / 1000, { ...labels, ...ending });
    });
    underSpan(span, () => {
      // The request's line of the log is written by a listener.
      context.bind(context.active(), response);
      next();
    });
  });
}
