import { randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import type { NestExpressApplication } from '@nestjs/platform-express';
import type { NextFunction, Request, Response } from 'express';
import helmet from 'helmet';
import sirv from 'sirv';
import { packageFile } from '#libs/foundation';

/** The build leaves this wherever a nonce belongs. */
const NONCE = '__NONCE__';

const NOT_PAGES = /^\/(api|git|assets|healthz|readyz)(\/|$)/i;

/** Memory's sources link to these routes. A person who follows one is shown its page. */
const LINKED_ROUTES = /^\/api\/v1(\/messages\/[\w-]+|\/bots\/[\w-]+\/memory)$/;

/** Scripts come only from the build. Styles may also carry the page's nonce, as the components write some at run time. */
const policyFor = (nonce: string): string =>
  [
    "default-src 'none'",
    "script-src 'self'",
    `style-src 'self' 'nonce-${nonce}'`,
    "img-src 'self' data: blob:",
    "font-src 'self'",
    "connect-src 'self'",
    "base-uri 'none'",
    "form-action 'self'",
    "frame-ancestors 'none'",
  ].join('; ');

/** Serves the console's page at every path that is not the API's, and gives all other answers headers under which nothing in them runs. */
export function serveConsole(app: NestExpressApplication, isHttps: boolean): void {
  const page = readFileSync(packageFile('dist/console/index.html'), 'utf8');
  app.use(
    helmet({
      contentSecurityPolicy: {
        useDefaults: false,
        directives: { defaultSrc: "'none'", frameAncestors: "'none'", sandbox: [] },
      },
      strictTransportSecurity: isHttps && { includeSubDomains: false },
    }),
  );
  app.use(
    '/assets',
    sirv(packageFile('dist/console/assets'), { brotli: true, gzip: true, immutable: true, maxAge: 365 * 24 * 3600 }),
  );
  app.use(({ method, path, headers }: Request, response: Response, next: NextFunction) => {
    response.set('cache-control', 'no-store');
    if (method !== 'GET' && method !== 'HEAD') return next();
    const isBrowser = headers.accept?.includes('text/html') && !headers.authorization;
    const linked = isBrowser && LINKED_ROUTES.exec(path)?.[1];
    if (linked) return response.redirect(linked);
    if (NOT_PAGES.test(path) || (!isBrowser && path !== '/')) return next();
    const nonce = randomBytes(16).toString('base64');
    response.set('content-security-policy', policyFor(nonce)).type('html').send(page.replaceAll(NONCE, nonce));
  });
}
