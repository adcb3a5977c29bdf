import type { INestApplicationContext } from '@nestjs/common';
import { Logger } from 'nestjs-pino';
import { DataSource } from 'typeorm';
import { type Config, readConfig } from './config.js';
import { readTelemetrySettings } from './telemetry/settings.js';
import { startTelemetry, type Telemetry } from './telemetry/start.js';
import { reportVitalSigns } from './telemetry/vital-signs.js';

export interface StartedApp {
  app: INestApplicationContext;
  /** Where the app listens, if it does. */
  url?: string;
}

/** The life of an app's process: it tells a supervising parent when it is ready, and closes cleanly on a signal or when that parent dies. */
export async function runApp(
  name: 'api' | 'worker',
  start: (config: Config, telemetry: Telemetry) => Promise<StartedApp>,
): Promise<void> {
  const stop = Promise.withResolvers<void>();
  for (const event of ['SIGINT', 'SIGTERM', 'disconnect']) process.on(event, () => stop.resolve());
  try {
    const config = readConfig(process.env);
    const telemetry = await startTelemetry(name, config.host, readTelemetrySettings(process.env));
    const { app, url } = await start(config, telemetry);
    reportVitalSigns(name, app.get(DataSource));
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
    await telemetry.stop();
    process.exit(0);
  } catch (error) {
    console.error(`workmate: ${error instanceof Error ? error.message : String(error)}`);
    process.exit(1);
  }
}
