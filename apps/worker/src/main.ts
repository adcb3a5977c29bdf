import { NestFactory } from '@nestjs/core';
import { Logger } from 'nestjs-pino';
import { runApp } from '#libs/foundation';
import { WorkerModule } from './worker.module.js';

await runApp('worker', async (config) => {
  const app = await NestFactory.createApplicationContext(WorkerModule.with(config), {
    logger: false,
    abortOnError: false,
  });
  app.useLogger(app.get(Logger));
  return { app };
});
