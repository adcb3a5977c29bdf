import { StandardSchemaValidationPipe } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import type { NestExpressApplication } from '@nestjs/platform-express';
import { Logger } from 'nestjs-pino';
import { CodedError, runApp, PublicUrl } from '#libs/foundation';
import { ApiModule } from './api.module.js';
import { serveConsole } from './http/console.js';
import { serveOpenApi } from './http/openapi.js';
import { invalidInput } from './http/problems.js';
import { observeRequests } from './http/request-telemetry.js';
import { serveGitOverHttp } from './routes/git.js';
import { serveWebhooks, WEBHOOK_PATHS } from './routes/webhooks.js';

await runApp('api', async (config, telemetry) => {
  const app = await NestFactory.create<NestExpressApplication>(ApiModule.with(config), {
    logger: false,
    abortOnError: false,
    bodyParser: false,
    // Those who wait for a turn would hold up a shutdown, and can ask again.
    forceCloseConnections: true,
  });
  app.disable('x-powered-by').disable('etag');
  app.setGlobalPrefix('api/v1', { exclude: ['healthz', 'readyz', 'invite/:code'] });
  app.useGlobalPipes(new StandardSchemaValidationPipe({ exceptionFactory: invalidInput }));
  app.set('trust proxy', config.trustedProxies);
  if (telemetry.isOn) observeRequests(app);
  serveWebhooks(app);
  serveConsole(app, config.publicUrl?.startsWith('https:') ?? false);
  serveGitOverHttp(app);
  serveOpenApi(app, WEBHOOK_PATHS);
  await app.init();
  await app.listen(config.port, config.host).catch((cause: Error) => {
    throw new CodedError(
      'cannot_listen',
      `Could not listen on port ${config.port} of ${config.host} (${cause.message}). Choose another with --port.`,
      { cause },
    );
  });
  app.useLogger(app.get(Logger));
  return { app, url: app.get(PublicUrl).listening };
});
