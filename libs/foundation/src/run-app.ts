import type { INestApplicationContext } from '@nestjs/common';
import { Logger } from 'nestjs-pino';
import { type Config, readConfig } from './config.js';

export interface StartedApp {
  app: INestApplicationContext;
  /** Where the app listens, if it does. */
  url?: string;
}

/** The life of an app's process: it tells a supervising parent when it is ready, and closes cleanly on a signal or when that parent dies. */
export async function runApp(start: (config: Config) => Promise<StartedApp>): Promise<void> {
  const stop = Promise.withResolvers<void>();
  for (const event of ['SIGINT', 'SIGTERM', 'disconnect']) process.on(event, () => stop.resolve());
  try {
    const { app, url } = await start(readConfig(process.env));
    const logger = app.get(Logger);
    process.on('uncaughtException', (err) => {
      logger.fatal({ err }, 'crashed', 'Process');
      process.exit(1);
    });
    logger.log({ url }, 'ready', 'Process');
    if (process.connected) process.send?.({ url });
    await stop.promise;
    logger.log('stopping', 'Process');
    await app.close();
    process.exit(0);
  } catch (error) {
    console.error(`workmate: ${error instanceof Error ? error.message : String(error)}`);
    process.exit(1);
  }
}
